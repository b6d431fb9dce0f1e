//! Cuts the 68000's loads and stores into ones that it can do: at most 32 bits, and bytes at odd addresses.

use super::Context;
use crate::Target;
use crate::analysis::is_even;
use crate::ir::{Access, Builder, Definitions, Function, Op, Operand};

pub fn split_accesses(function: &mut Function, context: &mut Context) {
    if context.target != Target::St {
        return;
    }
    let definitions = Definitions::of(function);
    function.rewrite(|b, _, inst| {
        let (Op::Load(access) | Op::Store(access), Some(&address)) = (&inst.op, inst.args.last()) else { return None };
        let access = Access { even: access.even || is_even(context.module, &definitions, address), ..*access };
        Some(match inst.results.first() {
            Some(result) => load(b, access, address, result.bits),
            None => store(b, access, address, inst.args[0]),
        })
    });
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
