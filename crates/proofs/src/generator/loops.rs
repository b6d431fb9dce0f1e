//! The loops of random programs.

use super::{Array, Generator, TYPES};

/// How many times the innermost statement of a function may run.
const MAX_ROUNDS: usize = 600;

impl Generator {
    pub(super) fn repetition(&mut self, depth: u8) {
        let (name, index) = (self.name('i'), self.rng.usize(..self.arrays.len()));
        let array = self.arrays[index].clone();
        let rounds = array.length.min(MAX_ROUNDS / self.rounds);
        if rounds < 2 {
            return;
        }
        let limit = |this: &mut Self| {
            if this.rng.bool() {
                rounds.to_string()
            } else {
                format!("({} as usize % {})", this.expression("u16", 1), rounds + 1)
            }
        };
        let (end, start) = (limit(self), self.pick(&[0, 0, 0, 1]));
        let adapter = self.pick(&["", "", "", ".rev()", ".step_by(3)"]);
        match self.rng.u8(..7) {
            5 => self.strides(&name, &array, &end, rounds, depth),
            6 => self.search(&name, &array, rounds, depth),
            0 if self.arrays.len() > 1 => {
                self.arrays.remove(index);
                let outer = self.variables.clone();
                self.variables.retain(|variable| !variable.name.starts_with(&array.name));
                self.line(format!("let end = {end};\nfor {name} in {}[..end].iter_mut(){adapter} {{", array.name));
                // The loop has borrowed part of the world, so its body calls nothing.
                self.block(&[(format!("(*{name})").as_str(), array.of, true); 3], rounds.max(4), depth);
                self.arrays.insert(index, array);
                self.variables = outer;
            }
            0..3 => {
                self.line(format!("for {name} in ({start}usize..{end}){adapter} {{"));
                let element = format!("{}[{name}]", array.name);
                self.block(
                    &[
                        (&element, array.of, true),
                        (&element, array.of, true),
                        (&format!("({name} as u16)"), "u16", false),
                    ],
                    rounds,
                    depth,
                );
            }
            3 => {
                let of = self.pick(&TYPES[..14]);
                let (first, inclusive) = (self.expression(of, 1), self.pick(&["", "="]));
                self.line(format!(
                    "let first = {first};\nfor {name} in (first..{inclusive}first.saturating_add({})){adapter} {{",
                    rounds.min(100)
                ));
                self.block(&[(&name, of, false)], rounds, depth);
            }
            _ => {
                let (of, step) = (self.pick(&["u8", "u16", "i16", "u32"]), self.pick(&[1_usize, 2, 5, 7]));
                let (first, count) = (self.expression(of, 0), rounds.min(30));
                let method = self.pick(&["wrapping_add", "wrapping_sub"]);
                self.line(format!("let mut {name} = {first}; let last_{name} = {name}.{method}({});", count * step));
                self.line(format!("while {name} != last_{name} {{ {name} = {name}.{method}({step});"));
                self.block(&[(&name, of, false)], count, depth);
            }
        }
    }

    /// A `while` loop up or down an array, with a stride that is not known in advance.
    fn strides(&mut self, name: &str, array: &Array, end: &str, rounds: usize, depth: u8) {
        let stride = self.expression("u8", 1);
        self.line(format!("let (end_{name}, by_{name}) = ({end} as usize, ({stride} % 5) as usize + 1);"));
        let upwards = self.rng.bool();
        self.line(if upwards {
            format!("let mut next_{name} = by_{name} / 2; while next_{name} < end_{name} {{ let {name} = next_{name}; next_{name} += by_{name};")
        } else {
            format!("let mut next_{name} = end_{name}; while next_{name} >= by_{name} {{ next_{name} -= by_{name}; let {name} = next_{name};")
        });
        let element = format!("{}[{name}]", array.name);
        self.block(&[(element.as_str(), array.of, true); 2], rounds, depth);
    }

    /// A loop whose body runs where a stretch of the array equals its start.
    fn search(&mut self, name: &str, array: &Array, rounds: usize, depth: u8) {
        let (length, all) = (self.expression("u8", 1), &array.name);
        self.line(format!(
            "let length_{name} = ({length} % 3) as usize; for {name} in 0..={} - length_{name} {{",
            rounds.min(40)
        ));
        let test = self.pick(&["==", "!="]);
        self.line(format!("if {all}[{name}..][..length_{name}] {test} {all}[..length_{name}] {{"));
        self.block(&[(&format!("({name} as u8)"), "u8", false)], rounds.min(41), depth);
        self.line("}");
    }
}
