//! Functions, with the blocks and the inlined calls in them.

use std::collections::BTreeMap;
use std::ops::Range;

use gimli::write::{AttributeValue, Expression, LocationList, UnitEntryId};

use super::locals::Locations;
use super::{Rows, Writer};
use crate::source::{Place, ScopeId, ScopeKind};

/// A scope as it is at one place where its function was inlined, or in that function's own code.
type Instance = (ScopeId, Place);

impl Writer<'_> {
    pub fn function(&mut self, start: Place, rows: &Rows, mut locations: Locations) {
        let Some(own) = self.sources.position(start) else { return };
        let mut spans: BTreeMap<Instance, Vec<Range<u32>>> = BTreeMap::new();
        let mut order = Vec::new();
        for (span, mark) in rows {
            let known = order.len();
            for instance in
                self.instances_around(mark.place).take_while(|instance| *instance != (own.scope, own.caller))
            {
                let covered = spans.entry(instance).or_default();
                order.extend(covered.is_empty().then_some(instance));
                match covered.last_mut() {
                    Some(last) if last.end == span.start => last.end = span.end,
                    _ => covered.push(span.clone()),
                }
            }
            order[known..].reverse();
        }
        let function = self.declare(own.scope);
        self.cover(function, std::iter::once(rows[0].0.start..rows[rows.len() - 1].0.end).collect());
        let mut base = Expression::new();
        base.op(gimli::DW_OP_call_frame_cfa);
        self.set(function, gimli::DW_AT_frame_base, AttributeValue::Exprloc(base));
        self.locals(function, (own.scope, own.caller), &mut locations);
        let mut entries = BTreeMap::new();
        for instance in order {
            let parent = self.outer(instance).and_then(|outer| entries.get(&outer).copied()).unwrap_or(function);
            let entry = self.inner_entry(parent, instance);
            self.cover(entry, spans.remove(&instance).unwrap_or_default());
            self.locals(entry, instance, &mut locations);
            entries.insert(instance, entry);
        }
    }

    /// One without a location is optimised out.
    fn locals(&mut self, parent: UnitEntryId, (scope, caller): Instance, locations: &mut Locations) {
        for &id in &self.sources.scopes[scope].locals {
            let local = &self.sources.locals[id];
            let entry = self
                .dwarf
                .unit
                .add(parent, if local.is_parameter { gimli::DW_TAG_formal_parameter } else { gimli::DW_TAG_variable });
            self.set_text(entry, gimli::DW_AT_name, &local.name);
            self.set_file(entry, gimli::DW_AT_decl_file, local.file);
            self.set_number(entry, gimli::DW_AT_decl_line, local.line);
            self.set_type(entry, local.of);
            if let Some(list) = locations.remove(&(id, caller)) {
                let list = self.dwarf.unit.locations.add(LocationList(list));
                self.set(entry, gimli::DW_AT_location, AttributeValue::LocationListRef(list));
            }
        }
    }

    fn outer(&self, (scope, caller): Instance) -> Option<Instance> {
        match self.sources.scopes[scope].kind {
            ScopeKind::Block { parent } => Some((parent, caller)),
            ScopeKind::Function { .. } => self.sources.position(caller).map(|call| (call.scope, call.caller)),
        }
    }

    /// From the inside out.
    fn instances_around(&self, place: Place) -> impl Iterator<Item = Instance> {
        let innermost = self.sources.position(place).map(|position| (position.scope, position.caller));
        std::iter::successors(innermost, |&instance| self.outer(instance))
    }

    fn inner_entry(&mut self, parent: UnitEntryId, (scope, caller): Instance) -> UnitEntryId {
        let call = self.sources.position(caller);
        let (ScopeKind::Function { .. }, Some(call)) = (&self.sources.scopes[scope].kind, call) else {
            return self.dwarf.unit.add(parent, gimli::DW_TAG_lexical_block);
        };
        let origin = self.origins.get(&scope).copied().unwrap_or_else(|| {
            let origin = self.declare(scope);
            self.set(origin, gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
            self.origins.insert(scope, origin);
            origin
        });
        let entry = self.dwarf.unit.add(parent, gimli::DW_TAG_inlined_subroutine);
        self.set(entry, gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
        self.set_file(entry, gimli::DW_AT_call_file, self.sources.scopes[call.scope].file);
        self.set_number(entry, gimli::DW_AT_call_line, call.line);
        self.set_number(entry, gimli::DW_AT_call_column, call.column);
        entry
    }

    fn declare(&mut self, scope: ScopeId) -> UnitEntryId {
        let scope = &self.sources.scopes[scope];
        let ScopeKind::Function { path, symbol, line } = &scope.kind else {
            return self.add_at(&[], gimli::DW_TAG_subprogram);
        };
        let entry = self.add_at(path, gimli::DW_TAG_subprogram);
        if !symbol.is_empty() {
            self.set_text(entry, gimli::DW_AT_linkage_name, symbol);
        }
        self.set_file(entry, gimli::DW_AT_decl_file, scope.file);
        self.set_number(entry, gimli::DW_AT_decl_line, *line);
        entry
    }
}
