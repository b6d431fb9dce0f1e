//! A function's blocks, locals and control flow.

mod assumptions;
mod calls;
mod instructions;
mod lifetimes;
mod records;

use std::collections::HashMap;

use super::tokens::{Token, Tokens};
use super::types::{MAX_DEPTH, Type};
use super::{Reader, Result, alignment, integers};
use crate::analysis::Cfg;
use crate::ir::{Access, Event, Op, Range, Stage, Value, verify};
use crate::ir::{Base, Block, BlockId, Builder, Condition, Edge, Exit, Function, Inst, Operand, Signature, Site, Slot};
use crate::runtime::Runtime;
use crate::source::Sources;
pub use calls::Argument;
use lifetimes::Lifetimes;

/// Attributes that LLVM's verifier allows on pointers only.
const POINTER_ATTRIBUTES: [&str; 5] = ["nonnull", "align", "captures", "dereferenceable", "noalias"];

pub fn read<'a>(reader: &mut Reader<'a>, header: Tokens<'a>, mut tokens: Tokens<'a>) -> Result<Function> {
    let mut function = Function::default();
    function.add_block(Block::default());
    let mut body = Body {
        function,
        block: 0,
        locals: HashMap::new(),
        labels: HashMap::new(),
        phis: HashMap::new(),
        lifetimes: Lifetimes::default(),
        methods: Vec::new(),
        depth: 0,
        runs: vec![(0, Vec::new())],
        state: 1,
        watched: HashMap::new(),
        frozen: Vec::new(),
        assumptions: Vec::new(),
    };
    let unnamed_entry = body.header(reader, header)?.to_string();
    let mut started = false;
    while tokens.peek() != Token::End {
        let label = match *tokens.0 {
            [Token::LineEnd, ..] => {
                tokens.take();
                continue;
            }
            [Token::Mark(b'#'), ..] => {
                let record = body.record(reader, tokens.line());
                body.note(record);
                continue;
            }
            [Token::Word(label) | Token::Text(label), Token::Mark(b':'), ..] => Some(label),
            _ => None,
        };
        if !std::mem::replace(&mut started, true) {
            body.labels.insert(label.unwrap_or(&unnamed_entry).into(), 0);
        }
        match label {
            Some(label) => {
                body.block = body.label(label);
                body.runs.push((body.block, Vec::new()));
                body.state += 1;
            }
            None => {
                let (start, known) = (tokens.0, body.function.blocks[body.block].insts.len());
                body.statement(reader, &mut tokens)?;
                // The `!dbg` of a switch is on its last line.
                let place =
                    reader.place(Tokens(&start[..start.len() - tokens.0.len() + tokens.clone().line().0.len()]));
                let (mut place, block) = (place, &mut body.function.blocks[body.block]);
                place.state = if place.is_known() { body.state } else { 0 };
                block.insts.iter_mut().skip(known).for_each(|inst| inst.place = place);
                block.place = place;
            }
        }
        tokens.line();
    }
    for (from, block) in body.function.blocks.iter_mut().enumerate() {
        for edge in block.exit.edges_mut() {
            edge.args = body.phis.get(&(from, edge.to)).cloned().unwrap_or_default();
        }
    }
    verify(&body.function, Stage::TargetFree).map_err(|cause| format!("malformed LLVM IR: {cause}"))?;
    calls::note_methods(&mut body.function, &body.methods);
    assumptions::keep(&mut body.function, &body.assumptions);
    body.function.forget_promises(body.frozen);
    if !body.function.locals.values.is_empty() {
        follow_locals(&mut body.function, &body.runs, &reader.module.sources);
    }
    body.lifetimes.mark_moves(&mut body.function);
    body.lifetimes.group_slots(&mut body.function);
    Ok(body.function)
}

fn follow_locals(function: &mut Function, runs: &[(usize, Vec<Event>)], sources: &Sources) {
    let (cfg, mut ends) = (Cfg::of(function), HashMap::new());
    // A panic may come anywhere in the order, so it counts as the test that leads to it.
    let rank = |(id, block): (usize, &Block)| match (&block.exit, cfg.predecessors[id].as_slice()) {
        (Exit::Unreachable, [test, ..]) => cfg.rank[*test],
        _ => cfg.rank[id],
    };
    let ranks = Vec::from_iter(function.blocks.iter().enumerate().map(rank));
    for (block, &rank) in cfg.order.iter().map(|&id| (&function.blocks[id], &ranks[id])) {
        let places = block.insts.iter().map(|inst| inst.place).chain([block.place]);
        for position in places.flat_map(|place| sources.chain(place)) {
            ends.entry(position.caller).and_modify(|end| *end = rank.max(*end)).or_insert(rank);
        }
    }
    function.locals.follow(&cfg, runs, |call, block| call.is_known() && ends.get(&call) < Some(&ranks[block]));
}

/// What the attributes `noundef range(i8 0, 3)` say. Without the first, a value may break the promise and go unused.
fn promised_range(attributes: Tokens, bits: u8) -> Option<Range> {
    let words = attributes.after("noundef").and(attributes.after("range"))?.0.iter();
    let mut words = words.filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None });
    words.next().filter(|ty| *ty == format!("i{bits}"))?;
    let (first, end) = (words.next()?.parse::<i128>().ok()?, words.next()?.parse::<i128>().ok()?);
    Some(super::metadata::half_open(bits, first, end))
}

struct Body<'a> {
    function: Function,
    block: BlockId,
    /// The scalars of each local. They are made on first mention, since a use may come before its definition.
    locals: HashMap<&'a str, Vec<Value>>,
    labels: HashMap<String, BlockId>,
    /// The arguments for each edge, by its two ends.
    phis: HashMap<(BlockId, BlockId), Vec<Operand>>,
    lifetimes: Lifetimes<'a>,
    /// What has been loaded from a vtable.
    methods: Vec<Operand>,
    /// How many constant expressions enclose the place being read.
    depth: usize,
    /// What happens to the source's variables in each block, and the number of the state that this has led to.
    runs: Vec<(BlockId, Vec<Event>)>,
    state: u32,
    /// Each operand that a variable has become, with its index in `Locals::values`.
    watched: HashMap<Operand, usize>,
    /// What must be one definite number even if LLVM's promises about it fail.
    frozen: Vec<Operand>,
    /// The truth values that `llvm.assume` was given, and where.
    assumptions: Vec<(Site, Operand)>,
}

impl<'a> Body<'a> {
    fn note(&mut self, event: Option<Event>) {
        self.state += u32::from(event.is_some());
        self.runs.last_mut().into_iter().zip(event).for_each(|((_, events), event)| events.push(event));
    }

    /// Reads the `define` line. Returns how many parameters have numbers for names.
    fn header(&mut self, reader: &mut Reader<'a>, mut tokens: Tokens<'a>) -> Result<usize> {
        let results = reader.types.read(&mut tokens)?.containers()?;
        tokens.take();
        tokens.expect(b'(')?;
        let mut numbered = 0;
        while !tokens.eat(b')') {
            let ty = reader.types.read(&mut tokens)?;
            let attributes = tokens;
            tokens.skip_attributes();
            let attributes = Tokens(&attributes.0[..attributes.0.len() - tokens.0.len()]);
            let by_value = attributes.after("byval");
            let is_reference = POINTER_ATTRIBUTES.iter().any(|attribute| attributes.after(attribute).is_some());
            let position = self.function.blocks[0].params.len() as u32;
            self.function.references |= u32::from(is_reference).unbounded_shl(position);
            let Token::Local(name) = tokens.take() else { return Err("a parameter without a name".into()) };
            numbered += usize::from(name.parse::<u32>().is_ok());
            let params: Vec<_> = ty.containers()?.into_iter().map(|bits| self.function.values.fresh(bits)).collect();
            let mut scalars: Vec<Operand> = params.iter().map(|&param| param.into()).collect();
            if let &[param] = params.as_slice() {
                self.function.bounds.extend(promised_range(attributes, param.bits).map(|range| (param, range)));
                self.function.unaliased.extend(attributes.after("noalias").map(|_| param));
                if attributes.after("dead_on_unwind").is_some()
                    && let Some(mut size) = attributes.after("dereferenceable")
                {
                    size.expect(b'(')?;
                    self.function.result_place = Some((param, Slot::new(size.number()?, alignment(attributes)?)));
                }
            }
            self.function.blocks[0].params.extend(params);
            // The callee makes its own copy of what C passes by value.
            if let (Some(mut inner), [original]) = (by_value, scalars.as_mut_slice()) {
                inner.expect(b'(')?;
                let size = reader.types.read(&mut inner)?.size;
                let copy = self.slot(reader, size, alignment(inner)?);
                let args = [copy, *original, copy.like(size.into())];
                let op = Op::MemCopy { access: Access::BYTES, may_overlap: false };
                self.function.build(self.block).many(op, args.into(), &[]);
                *original = copy;
            }
            self.define(name, scalars)?;
            tokens.eat(b',');
        }
        let group = tokens.0.iter().position(|&token| token == Token::Mark(b'#')).and_then(|at| tokens.0.get(at + 1));
        let has = |attribute| match group {
            Some(Token::Word(number)) => reader.attribute_groups.get(number).is_some_and(|set| set.contains(attribute)),
            _ => false,
        };
        self.function.compact = has("optsize") || has("minsize") || has("cold");
        self.function.place = reader.place(tokens);
        let params = self.function.blocks[0].params.iter().map(|param| param.bits).collect();
        self.function.signature = Signature { params, results };
        Ok(numbered)
    }

    fn with<T>(&mut self, reader: &mut Reader, build: impl FnOnce(&mut Builder, &mut Runtime) -> T) -> T {
        let mut runtime = Runtime { symbols: &mut reader.module.symbols, target: reader.types.target };
        build(&mut self.function.build(self.block), &mut runtime)
    }

    fn label(&mut self, name: &str) -> BlockId {
        *self.labels.entry(name.into()).or_insert_with(|| self.function.add_block(Block::default()))
    }

    fn edge(&mut self, tokens: &mut Tokens) -> Result<Edge> {
        tokens.eat(b',');
        tokens.eat_word("label");
        let Token::Local(name) = tokens.take() else { return Err(tokens.unexpected()) };
        Ok(Edge::to(self.label(name)))
    }

    fn slot(&mut self, reader: &Reader, size: u32, align: u32) -> Operand {
        self.function.slots.push(Slot::new(size, align));
        Operand::address(Base::Slot(self.function.slots.len() - 1), reader.types.target.pointer_bits())
    }

    fn local(&mut self, name: &'a str, widths: &[u8]) -> Result<Vec<Value>> {
        let values = &mut self.function.values;
        let local = self.locals.entry(name).or_insert_with(|| widths.iter().map(|&bits| values.fresh(bits)).collect());
        if local.iter().map(|value| &value.bits).eq(widths) {
            Ok(local.clone())
        } else {
            Err(format!("`%{name}` with two types"))
        }
    }

    fn define(&mut self, name: &'a str, scalars: Vec<Operand>) -> Result<()> {
        let values = self.local(name, &scalars.iter().map(|scalar| scalar.bits()).collect::<Vec<_>>())?;
        let copies = values.into_iter().zip(scalars).map(|(value, scalar)| Inst::copy(value, scalar));
        self.function.blocks[self.block].insts.extend(copies);
        Ok(())
    }

    fn value(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>, ty: &Type) -> Result<Vec<Operand>> {
        if let Some(value) = self.address_arithmetic(reader, tokens)? {
            return Ok(vec![value]);
        }
        let Token::Local(name) = tokens.peek() else { return reader.constant(tokens, ty) };
        tokens.take();
        Ok(self.local(name, &ty.containers()?)?.into_iter().map(Operand::from).collect())
    }

    /// A constant expression that the linker cannot work out, such as part of an address, becomes an instruction.
    fn address_arithmetic(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<Option<Operand>> {
        const OPCODES: &[&str] = &["ptrtoint", "ptrtoaddr", "inttoptr", "trunc", "add", "sub", "xor", "getelementptr"];
        let Token::Word(opcode) = tokens.peek() else { return Ok(None) };
        if !OPCODES.contains(&opcode) {
            return Ok(None);
        }
        if self.depth > MAX_DEPTH {
            return Err(format!("a constant nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        tokens.take();
        tokens.skip_attributes();
        tokens.expect(b'(')?;
        let value = if matches!(opcode, "add" | "sub" | "xor") {
            let ((x, bits), (y, _)) = (self.scalar(reader, tokens)?, self.scalar(reader, tokens)?);
            integers::arithmetic(&mut self.function.build(self.block), opcode, [x, y], bits)
        } else {
            self.instruction(reader, opcode, tokens)?[0]
        };
        self.depth -= 1;
        tokens.expect(b')').map(|()| Some(value))
    }

    /// The next operand with its type, after a comma if there is one.
    fn typed(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<(Vec<Operand>, Type)> {
        tokens.eat(b',');
        let ty = reader.types.read(tokens)?;
        Ok((self.value(reader, tokens, &ty)?, ty))
    }

    fn scalar(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<(Operand, u8)> {
        let (scalars, ty) = self.typed(reader, tokens)?;
        ty.bits().map(|bits| (scalars[0], bits))
    }

    fn pointer(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<Operand> {
        let (pointer, bits) = self.scalar(reader, tokens)?;
        if bits == reader.types.target.pointer_bits() {
            Ok(pointer)
        } else {
            Err("an address of the wrong width".into())
        }
    }

    /// `type a, b`
    fn pair(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<([Operand; 2], u8)> {
        let (a, ty) = self.typed(reader, tokens)?;
        tokens.expect(b',')?;
        let b = self.value(reader, tokens, &ty)?;
        ty.bits().map(|bits| ([a[0], b[0]], bits))
    }

    fn statement(&mut self, reader: &mut Reader<'a>, tokens: &mut Tokens<'a>) -> Result<()> {
        let name = if let [Token::Local(name), Token::Mark(b'='), ..] = *tokens.0 { Some(name) } else { None };
        tokens.0 = &tokens.0[2 * usize::from(name.is_some())..];
        let _ = ["tail", "musttail", "notail"].map(|word| tokens.eat_word(word));
        match (tokens.word()?, name) {
            (opcode @ ("ret" | "br" | "switch" | "unreachable"), None) => {
                self.function.blocks[self.block].exit = self.exit(reader, opcode, tokens)?;
                Ok(())
            }
            ("phi", Some(name)) => self.phi(reader, name, tokens),
            (opcode, _) => {
                let scalars = self.instruction(reader, opcode, tokens)?;
                if let ("alloca", Some(name)) = (opcode, name) {
                    self.lifetimes.name_slot(name, self.function.slots.len().saturating_sub(1));
                }
                name.map_or(Ok(()), |name| self.define(name, scalars))
            }
        }
    }

    fn exit(&mut self, reader: &mut Reader<'a>, opcode: &str, tokens: &mut Tokens<'a>) -> Result<Exit> {
        Ok(match opcode {
            "ret" if tokens.eat_word("void") => Exit::Return(Vec::new()),
            "ret" => Exit::Return(self.typed(reader, tokens)?.0),
            "br" if tokens.peek() == Token::Word("label") => Exit::Jump(self.edge(tokens)?),
            "br" => {
                let (test, _) = self.scalar(reader, tokens)?;
                let edges = [self.edge(tokens)?, self.edge(tokens)?];
                Exit::Branch { condition: Condition::NotEqual, args: vec![test, test.like(0)], edges }
            }
            "switch" => {
                let (value, _) = self.scalar(reader, tokens)?;
                let default = self.edge(tokens)?;
                let (mut cases, mut edges) = (Vec::new(), Vec::new());
                tokens.expect(b'[')?;
                while {
                    tokens.eat_token(Token::LineEnd);
                    !tokens.eat(b']')
                } {
                    cases.push(self.scalar(reader, tokens)?.0.number().ok_or("a case that is no number")?);
                    edges.push(self.edge(tokens)?);
                }
                edges.push(default);
                Exit::Switch { value, cases, edges }
            }
            _ => Exit::Unreachable,
        })
    }

    fn phi(&mut self, reader: &mut Reader<'a>, name: &'a str, tokens: &mut Tokens<'a>) -> Result<()> {
        let ty = reader.types.read(tokens)?;
        let known = self.function.blocks[self.block].params.len();
        let params = self.local(name, &ty.containers()?)?;
        self.function.blocks[self.block].params.extend(params);
        while tokens.eat(b'[') {
            let length = self.function.blocks[self.block].insts.len();
            let scalars = self.value(reader, tokens, &ty)?;
            // What a constant needs computed is done on entry, which comes before every edge.
            let needed = self.function.blocks[self.block].insts.split_off(length);
            self.function.blocks[0].insts.extend(needed);
            let from = self.edge(tokens)?.to;
            // A switch may name the same predecessor once for each of its cases.
            let args = self.phis.entry((from, self.block)).or_default();
            args.truncate(known);
            args.extend(scalars);
            tokens.expect(b']')?;
            tokens.eat(b',');
        }
        Ok(())
    }
}
