//! Famous patterns. Each fits the smallest field.

use petri_automata::life::Size;

pub struct Stock {
    pub name: &'static str,
    pub kind: &'static str,
    rows: &'static [&'static str],
}

impl Stock {
    pub fn size(&self) -> Size {
        Size { width: self.rows[0].len(), height: self.rows.len() }
    }

    pub fn is_alive(&self, x: usize, y: usize) -> bool {
        self.rows[y].as_bytes().get(x) == Some(&b'*')
    }
}

#[rustfmt::skip]
pub static STOCK: [Stock; 8] = [
    Stock { name: "Glider", kind: "travels", rows: &[
        ".*.",
        "..*",
        "***",
    ] },
    Stock { name: "Spaceship", kind: "travels", rows: &[
        "*..*.",
        "....*",
        "*...*",
        ".****",
    ] },
    Stock { name: "Pulsar", kind: "period 3", rows: &[
        "..***...***..",
        ".............",
        "*....*.*....*",
        "*....*.*....*",
        "*....*.*....*",
        "..***...***..",
        ".............",
        "..***...***..",
        "*....*.*....*",
        "*....*.*....*",
        "*....*.*....*",
        ".............",
        "..***...***..",
    ] },
    Stock { name: "Pentadecathlon", kind: "period 15", rows: &[
        "..*....*..",
        "**.****.**",
        "..*....*..",
    ] },
    Stock { name: "Glider gun", kind: "fires gliders", rows: &[
        "........................*...........",
        "......................*.*...........",
        "............**......**............**",
        "...........*...*....**............**",
        "**........*.....*...**..............",
        "**........*...*.**....*.*...........",
        "..........*.....*.......*...........",
        "...........*...*....................",
        "............**......................",
    ] },
    Stock { name: "R-pentomino", kind: "grows wild", rows: &[
        ".**",
        "**.",
        ".*.",
    ] },
    Stock { name: "Acorn", kind: "grows wild", rows: &[
        ".*.....",
        "...*...",
        "**..***",
    ] },
    Stock { name: "Diehard", kind: "dies at 130", rows: &[
        "......*.",
        "**......",
        ".*...***",
    ] },
];
