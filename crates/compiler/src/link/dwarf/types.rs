//! Types, in the forms that rustc gives them.

use gimli::write::{AttributeValue, UnitEntryId};

use super::Writer;
use crate::source::{Member, Shape, TypeId};

impl Writer<'_> {
    pub fn set_type(&mut self, entry: UnitEntryId, of: TypeId) {
        let known = self.types.get(&of).copied().unwrap_or_else(|| {
            let described = &self.sources.types[of];
            let tag = match described.shape {
                Shape::Plain(_) => gimli::DW_TAG_base_type,
                Shape::Pointer(_) => gimli::DW_TAG_pointer_type,
                Shape::Array(..) => gimli::DW_TAG_array_type,
                Shape::Union(_) => gimli::DW_TAG_union_type,
                Shape::Names(..) => gimli::DW_TAG_enumeration_type,
                Shape::Opaque | Shape::Struct(_) | Shape::Variants { .. } => gimli::DW_TAG_structure_type,
            };
            let new = self.add_at(&described.path, tag);
            self.types.insert(of, new);
            self.unwritten_types.push(of);
            new
        });
        self.set(entry, gimli::DW_AT_type, AttributeValue::UnitRef(known));
    }

    /// Types may refer to each other in circles, so they are filled in after they have their entries.
    pub fn finish_types(&mut self) {
        while let Some(id) = self.unwritten_types.pop() {
            let (entry, described) = (self.types[&id], &self.sources.types[id]);
            self.set_number(entry, gimli::DW_AT_byte_size, described.size);
            match &described.shape {
                Shape::Opaque => {}
                Shape::Plain(encoding) => self.set(entry, gimli::DW_AT_encoding, AttributeValue::Encoding(*encoding)),
                Shape::Pointer(target) => self.set_type(entry, *target),
                Shape::Array(element, count) => {
                    self.set_type(entry, *element);
                    let range = self.dwarf.unit.add(entry, gimli::DW_TAG_subrange_type);
                    self.set_number(range, gimli::DW_AT_count, *count);
                }
                Shape::Struct(members) | Shape::Union(members) => {
                    members.iter().for_each(|it| _ = self.member(entry, it))
                }
                Shape::Names(base, names) => {
                    self.set_type(entry, *base);
                    self.set(entry, gimli::DW_AT_enum_class, AttributeValue::Flag(true));
                    for (name, value) in names {
                        let named = self.dwarf.unit.add(entry, gimli::DW_TAG_enumerator);
                        self.set_text(named, gimli::DW_AT_name, name);
                        self.set(named, gimli::DW_AT_const_value, AttributeValue::Sdata(*value as i64));
                    }
                }
                Shape::Variants { tag, variants } => {
                    let part = self.dwarf.unit.add(entry, gimli::DW_TAG_variant_part);
                    if let Some(tag) = tag {
                        let tag = self.member(part, tag);
                        self.set(tag, gimli::DW_AT_artificial, AttributeValue::Flag(true));
                        self.set(part, gimli::DW_AT_discr, AttributeValue::UnitRef(tag));
                    }
                    for variant in variants {
                        let case = self.dwarf.unit.add(part, gimli::DW_TAG_variant);
                        if let Some(tag) = variant.tag {
                            self.set(case, gimli::DW_AT_discr_value, AttributeValue::Udata(tag as u64));
                        }
                        self.member(case, &variant.fields);
                    }
                }
            }
        }
    }

    fn member(&mut self, parent: UnitEntryId, member: &Member) -> UnitEntryId {
        let entry = self.dwarf.unit.add(parent, gimli::DW_TAG_member);
        if !member.name.is_empty() {
            self.set_text(entry, gimli::DW_AT_name, &member.name);
        }
        self.set_type(entry, member.of);
        self.set_number(entry, gimli::DW_AT_data_member_location, member.offset);
        entry
    }
}
