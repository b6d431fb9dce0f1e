//! Random Rust programs. They have no undefined behaviour, end soon, and print a checksum of all that they compute.

pub mod calls;
mod expressions;
mod loops;

use std::fmt::Write;

use fastrand::Rng;

/// The integer types, narrow ones more often.
const TYPES: &[&str] =
    &["u8", "u8", "u8", "i8", "i8", "u16", "u16", "u16", "i16", "i16", "u32", "u32", "i32", "i32", "u64", "i64"];
const ARRAY_LENGTHS: &[usize] = &[3, 8, 13, 40, 130, 256, 300];

type Type = &'static str;

/// Something that can be read, such as `v3`, `s.f1` or `a2[…]`.
#[derive(Clone)]
struct Variable {
    name: String,
    of: Type,
    mutable: bool,
}

#[derive(Clone)]
struct Array {
    name: String,
    of: Type,
    length: usize,
}

#[derive(Clone)]
struct Callee {
    name: String,
    params: Vec<Type>,
    result: Type,
}

struct Generator {
    rng: Rng,
    text: String,
    names: usize,
    /// The types of the fields of `Record`, and of the variants of `Choice`.
    fields: Vec<Type>,
    variables: Vec<Variable>,
    arrays: Vec<Array>,
    callees: Vec<Callee>,
    /// How many times the statement being written may run.
    rounds: usize,
}

/// The source of a guest that runs the programs of these seeds, and prints a line for each.
pub fn guest(seeds: std::ops::Range<u64>) -> String {
    let mut text = String::from(
        "#![no_std]\n#![no_main]\n#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n\npetri_guest::entry!(main);\n\nfn main() {\n",
    );
    seeds.clone().for_each(|seed| _ = writeln!(text, "petri_guest::println!(\"{seed} {{:x}}\", seed_{seed}::run());"));
    text.push_str("}\n");
    for seed in seeds {
        let (variables, arrays, callees, fields, names) = Default::default();
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            text: String::new(),
            names,
            fields,
            variables,
            arrays,
            callees,
            rounds: 1,
        };
        generator.program();
        _ = write!(text, "\nmod seed_{seed} {{\nuse core::hint::black_box;\n{}}}\n", generator.text);
    }
    text
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    fn name(&mut self, prefix: char) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn any_type(&mut self) -> Type {
        if self.rng.u8(..60) == 0 { self.pick(&["u128", "i128"]) } else { self.pick(TYPES) }
    }

    fn program(&mut self) {
        self.fields = (0..3).map(|_| self.any_type()).collect();
        let [a, b, c] = [0, 1, 2].map(|field| self.fields[field]);
        self.line(format!("#[derive(Clone, Copy)] struct Record {{ f0: {a}, f1: {b}, f2: {c} }}"));
        self.line(format!("#[derive(Clone, Copy)] enum Choice {{ None, One({a}), Two({b}, {c}) }}"));
        let shared: Vec<Array> = (0..2)
            .map(|index| Array {
                name: format!("w.a{index}"),
                of: self.pick(&TYPES[..14]),
                length: self.pick(ARRAY_LENGTHS),
            })
            .collect();
        let members: String =
            shared.iter().map(|array| format!("{}: [{}; {}], ", &array.name[2..], array.of, array.length)).collect();
        self.line(format!("struct World {{ {members}records: [Record; 5], choice: Choice, sum: u16 }}"));
        self.line("impl World { #[inline(never)] fn mix(&mut self, x: u16) { self.sum = self.sum.rotate_left(3).wrapping_add(x); } }");
        for _ in 0..self.pick(&[1, 1, 2]) {
            self.function(&shared);
        }
        self.line("#[inline(never)] pub fn run() -> u16 {");
        let members: String =
            shared.iter().map(|array| format!("{}: {}, ", &array.name[2..], self.filled(array))).collect();
        self.line(format!("let w = &mut World {{ {members}records: [Record {{ f0: 1, f1: 2, f2: 3 }}; 5], choice: Choice::None, sum: 0 }};"));
        if self.rng.bool() {
            self.line("let w = black_box(w);");
        }
        for Callee { name, params, result } in self.callees.clone() {
            let args: String = params.iter().map(|of| format!(", black_box({})", self.literal(of))).collect();
            self.line(format!("let x = {name}(w, black_box(2){args});"));
            self.mix("x", result);
        }
        if self.rng.u8(..3) == 0 {
            self.tree_of_calls();
        }
        for array in &shared {
            self.line(format!("for x in {} {{", array.name));
            self.mix("x", array.of);
            self.line("}");
        }
        self.line("for r in w.records { w.mix(r.f0 as u16 ^ r.f1 as u16 ^ r.f2 as u16); }\nw.sum\n}");
    }

    /// Defines and calls a function without effects that calls itself twice.
    fn tree_of_calls(&mut self) {
        let (of, base) = (self.pick(&TYPES[..14]), self.rng.u8(2..4));
        let [left, right] =
            [0, 1].map(|_| format!("tree(n - {}, {})", self.rng.u8(1..=base), self.pick(&["x", "x", "x", "!x"])));
        let leaf = self.pick(&["x", "1", "n as _", "x.rotate_left(n.into())"]);
        let method = self.pick(&["wrapping_add", "wrapping_add", "wrapping_sub", "wrapping_mul", "rotate_left(1).max"]);
        self.line(format!(
            "fn tree(n: u8, x: {of}) -> {of} {{ if n < {base} {{ {leaf} }} else {{ {left}.{method}({right}) }} }}"
        ));
        let (depth, argument) = (self.rng.u8(..9), self.literal(of));
        self.line(format!("let x = tree(black_box({depth}), black_box({argument}));"));
        self.mix("x", of);
    }

    fn filled(&mut self, array: &Array) -> String {
        let (factor, start) = (self.literal(array.of), self.literal(array.of));
        format!(
            "{{ let mut x = black_box({start}); [(); {}].map(|()| {{ x = x.rotate_left(1).wrapping_add({factor}); x }}) }}",
            array.length
        )
    }

    fn mix(&mut self, value: &str, of: Type) {
        let words: Vec<String> =
            (0..expressions::bits(of)).step_by(16).map(|shift| format!("({value} >> {shift}) as u16")).collect();
        self.line(format!("w.mix({});", words.join(" ^ ")));
    }

    fn function(&mut self, shared: &[Array]) {
        let callee = Callee {
            name: self.name('f'),
            params: (0..self.rng.usize(1..6)).map(|_| self.any_type()).collect(),
            result: self.any_type(),
        };
        self.variables = callee.params.iter().map(|&of| Variable { name: self.name('p'), of, mutable: true }).collect();
        self.arrays = shared.to_vec();
        let params: String = self.variables.iter().map(|param| format!(", mut {}: {}", param.name, param.of)).collect();
        let inlining = self.pick(&["", "#[inline(never)]", "#[inline(never)]"]);
        self.line(format!("{inlining} fn {}(w: &mut World, depth: u8{params}) -> {} {{", callee.name, callee.result));
        if self.rng.bool() {
            let local =
                Array { name: self.name('a'), of: self.pick(&TYPES[..14]), length: self.pick(&ARRAY_LENGTHS[..4]) };
            let filled = self.filled(&local);
            self.line(format!("let mut {} = {filled};", local.name));
            self.arrays.push(local);
        }
        self.statements(2..4, 2);
        if self.rng.u8(..4) == 0 {
            self.line("if depth > 0 {");
            self.call(&callee, "depth - 1");
            self.line("}");
        }
        self.statements(0..2, 1);
        for variable in self.variables.clone() {
            if self.rng.bool() {
                self.mix(&variable.name, variable.of);
            }
        }
        let result = self.expression(callee.result, 2);
        self.line(format!("{result}\n}}"));
        self.callees.push(callee);
    }

    fn call(&mut self, callee: &Callee, depth: &str) {
        let args: Vec<String> = callee.params.iter().map(|of| self.expression(of, 1)).collect();
        let names: Vec<String> = args.iter().map(|_| self.name('t')).collect();
        let holes = ", _".repeat(args.len());
        let function = if self.rng.u8(..4) == 0 {
            format!("black_box({} as fn(&mut World, u8{holes}) -> _)", callee.name)
        } else {
            callee.name.clone()
        };
        self.line(format!(
            "let ({},) = ({},);\nlet x = {function}(w, {depth}, {});",
            names.join(", "),
            args.join(", "),
            names.join(", ")
        ));
        let (place, of) = self.place();
        self.line(format!("{place} ^= x as {of};"));
    }

    fn statements(&mut self, count: std::ops::Range<usize>, depth: u8) {
        (0..self.rng.usize(count)).for_each(|_| self.statement(depth));
    }

    /// The statements of a block that has just been opened, with these names in scope, and its closing brace.
    fn block(&mut self, bound: &[(&str, Type, bool)], rounds: usize, depth: u8) {
        let outer = (self.variables.len(), self.rounds);
        self.variables.extend(bound.iter().map(|&(name, of, mutable)| Variable { name: name.into(), of, mutable }));
        self.rounds *= rounds;
        self.statements(1..3, depth - 1);
        if rounds > 1 && self.rng.u8(..5) == 0 {
            let condition = self.condition(1);
            self.line(format!("if {condition} {{ break; }}"));
        }
        self.variables.truncate(outer.0);
        self.rounds = outer.1;
        self.line("}");
    }

    fn statement(&mut self, depth: u8) {
        match self.rng.u8(..if depth == 0 { 8 } else { 16 }) {
            0..2 => {
                let (name, of) = (self.name('v'), self.any_type());
                let value = self.expression(of, 3);
                self.line(format!("let mut {name}: {of} = {value};"));
                self.variables.push(Variable { name, of, mutable: true });
            }
            2..4 => {
                let (place, of) = self.place();
                let (value, operator) = (self.expression(of, 2), self.pick(&["=", "=", "^=", "|="]));
                self.line(format!("{place} {operator} {value};"));
            }
            4..7 => {
                let (place, of) = self.place();
                let (value, method) = (self.expression(of, 1), self.pick(&["add", "add", "sub"]));
                self.line(format!(
                    "{{ let x = {value}; let place = &mut {place}; *place = place.wrapping_{method}(x); }}"
                ));
            }
            7 if self.rounds < 4 && !self.callees.is_empty() => {
                let callee = self.pick(&self.callees.clone());
                self.call(&callee, "0");
            }
            7 => {
                let [a, b, c] = [0, 1, 2].map(|field| self.expression(self.fields[field], 1));
                let condition = self.condition(0);
                self.line(format!(
                    "w.choice = if {condition} {{ Choice::One({a}) }} else {{ Choice::Two({b}, {c}) }};"
                ));
            }
            8 => {
                let condition = self.condition(2);
                self.line(format!("if {condition} {{"));
                self.block(&[], 1, depth);
                self.line("else {");
                self.block(&[], 1, depth);
            }
            9 => self.matching(depth),
            _ => self.repetition(depth),
        }
    }

    fn matching(&mut self, depth: u8) {
        if self.rng.bool() {
            let [a, b, c] = [0, 1, 2].map(|field| self.fields[field]);
            self.line("match w.choice { Choice::None => {} Choice::One(one) => {");
            self.block(&[("one", a, false)], 1, depth);
            self.line("Choice::Two(left, right) => {");
            self.block(&[("left", b, false), ("right", c, false)], 1, depth);
        } else {
            let (of, stride) = (self.any_type(), self.pick(&[1, 1, 2, 9]));
            let value = self.expression(of, 1);
            self.line(format!("match {value} & 15 {{"));
            for case in 0..self.rng.u8(2..12) {
                self.line(format!("{} => {{", case * stride));
                let outer = self.variables.len();
                self.statement(0);
                self.variables.truncate(outer);
                self.line("}");
            }
            self.line("_ => {}");
        }
        self.line("}");
    }
}
