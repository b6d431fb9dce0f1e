//! Cuts the 68000's loads and stores into ones that it can do: at most 32 bits, and bytes at odd addresses.

use super::Context;
use crate::Target;
use crate::analysis::{Linear, possible_bits};
use crate::ir::{Access, Builder, Definitions, Function, Module, Op, Operand};

/// Up to this size, a fill of aligned memory uses a loop of two instructions. Beyond it, the unrolled one is worth its size.
const MAX_SIMPLE_FILL: u128 = 4096;

pub fn split_accesses(function: &mut Function, context: &mut Context) {
    if context.target != Target::St {
        return;
    }
    let definitions = Definitions::of(function);
    let fill = context.module.symbols.intern("petri_fill");
    function.rewrite(|b, _, inst| {
        if let (true, &[_, to, byte, size]) = (inst.direct_callee() == Some(fill), inst.args.as_slice()) {
            let size = size
                .number()
                .filter(|&size| (4..=MAX_SIMPLE_FILL).contains(&size) && is_even(context.module, &definitions, to))?;
            let pattern = Operand::int(32, byte.number()? * 0x0101_0101);
            context.runtime().run(b, "petri_fill_longs", &[to, pattern, Operand::int(16, size / 4 - 1)]);
            for (offset, bytes) in
                [(size & !3, size & 2), (size & !1, size & 1)].into_iter().filter(|&(_, bytes)| bytes > 0)
            {
                let (address, value) = (b.add_int(to, offset as i128), b.resize(pattern, 8 * bytes as u8));
                b.store(Access { volatile: false, even: true }, address, value);
            }
            return Some(to);
        }
        let (Op::Load(access) | Op::Store(access), Some(&address)) = (&inst.op, inst.args.last()) else { return None };
        let access = Access { even: access.even || is_even(context.module, &definitions, address), ..*access };
        Some(match inst.results.first() {
            Some(result) => load(b, access, address, result.bits),
            None => store(b, access, address, inst.args[0]),
        })
    });
}

/// The linker puts every static and slot at an even address. A label in assembly can be anywhere.
fn is_even(module: &Module, definitions: &Definitions, address: Operand) -> bool {
    let sum = Linear::of(definitions, address, &|_| true);
    let even = |&(term, factor): &(Operand, i128)| {
        let is_placed = matches!(term, Operand::Address(address) if module.is_ordinary(address.base));
        factor % 2 == 0 || is_placed || possible_bits(definitions, term) & 1 == 0
    };
    sum.constant % 2 == 0 && sum.terms.iter().all(even)
}

fn is_possible(access: Access, bits: u8) -> bool {
    bits == 8 || access.even && bits <= 32
}

fn load(b: &mut Builder, access: Access, address: Operand, bits: u8) -> Operand {
    if is_possible(access, bits) {
        return b.load(access, address, bits);
    }
    let second = b.add_int(address, (bits / 16).into());
    let [high, low] = [address, second].map(|address| load(b, access, address, bits / 2));
    b.join(low, high)
}

fn store(b: &mut Builder, access: Access, address: Operand, value: Operand) -> Operand {
    if is_possible(access, value.bits()) {
        b.store(access, address, value);
        return value;
    }
    let (high, low) = (b.high_half(value), b.resize(value, value.bits() / 2));
    let second = b.add_int(address, (value.bits() / 16).into());
    store(b, access, address, high);
    store(b, access, second, low)
}
