//! Links a C64 program: a BASIC line with `SYS`, code and data, and then what is not in the file.

use std::cmp::Reverse;
use std::ops::Range;

use petri_assembler::nmos6502::{Mnemonic, Operand};
use petri_assembler::{Item, Mos6502};

use super::addresses::{Addresses, OVERFLOW_CELLS, frame_area, trampoline};
use super::frames::{self, Frames, STACK, STACK_LIMIT};
use super::zero_page::{Placement, STACK_POINTER};
use super::{POINTER_CELLS, contexts, emit, pointers, routines};
use crate::ir::Slot;
use crate::program::{Image, Listing, Whole};
use crate::{Error, Options, Target};

const ORIGIN: u32 = 0x0801;
/// `10 SYS2061`
const BASIC_LINE: &[u8] = b"\x0b\x08\x0a\x00\x9e2061\0\0\0";
/// With BASIC banked out, RAM reaches up to the chips.
const END: u32 = 0xd000;
/// The least that recursion gets. `core::fmt` alone takes a few dozen bytes.
const LEAST_STACK: u32 = 256;

pub fn link(mut whole: Whole, options: &Options) -> Result<Image, Error> {
    let contexts = contexts::separate(&mut whole)?;
    frames::stack_recursive(&mut whole);
    let mut functions = super::allocate_all(&whole, options.verify).map_err(Error::Internal)?;
    if whole.calls.has_recursion() {
        whole.extra_roots.extend(emit::stack_routines(functions.values().map(|function| &function.code)));
        whole.explore(|_, _| Ok(()))?;
    }
    let whole = &whole;
    let frames = Frames::lay_out(whole, &contexts);
    if options.verify {
        frames.check(whole, &contexts).map_err(Error::Internal)?;
    }
    let addresses =
        Addresses { whole, contexts: &contexts, placement: Placement::new(whole, &functions, &contexts), frames };
    for (symbol, function) in &mut functions {
        pointers::bring_near(&mut function.code, |cell| addresses.placement.in_zero_page(contexts[symbol], cell));
    }

    let mut listing = Listing::new(whole);
    listing.push(Item::Bytes(BASIC_LINE.into()));
    listing.assembly(1)?;
    let depths = whole.calls.unchecked_depths();
    for (symbol, function) in whole.functions() {
        let code = match function.assembly {
            Some(text) => routines::emit(&addresses, symbol, text)?,
            None => emit::emit(&addresses, symbol, &functions[&symbol].code, depths[&symbol]),
        };
        listing.function(symbol, code);
    }
    let calls_indirectly = |context: usize| {
        let own = functions.iter().filter(|(symbol, _)| contexts[symbol] == context);
        own.flat_map(|(_, function)| function.code.insts())
            .any(|inst| inst.call().is_some_and(|call| call.callee.is_none()))
    };
    for &context in addresses.frames.areas.keys().filter(|&&context| calls_indirectly(context)) {
        listing.label(&trampoline(context));
        listing.push(Item::Instruction(Mos6502 {
            mnemonic: Mnemonic::JMP,
            operand: Operand::Indirect(addresses.cell(context, POINTER_CELLS[0].into())),
        }));
    }
    listing.label("__text_end");
    add_data(&addresses, listing)
}

/// Memory that is not in the file.
struct Reserved {
    label: String,
    room: Slot,
    cleared: bool,
}

fn add_data(addresses: &Addresses, mut listing: Listing<Mos6502>) -> Result<Image, Error> {
    let whole = addresses.whole;
    let mut statics: Vec<_> = whole.statics().collect();
    statics.sort_by_key(|(_, data)| data.align);
    let mut reserved = Vec::new();
    for (symbol, data) in statics {
        listing.note(symbol, Some(data.size), false);
        if data.is_zero() {
            reserved.push(Reserved {
                label: whole.label(symbol).into(),
                room: Slot { size: data.size, align: data.align },
                cleared: true,
            });
        } else {
            listing.push(Item::Align(i64::from(data.align).into()));
            listing.contents(whole.label(symbol), data);
        }
    }
    let zero_page_end = addresses.placement.zero_page_end;
    let bytes = |size| Slot { size, align: 1 };
    let areas =
        addresses.frames.areas.iter().map(|(&context, &room)| ("the frames of functions", frame_area(context), room));
    let more = [
        ("variables outside the zero page", OVERFLOW_CELLS.into(), bytes(addresses.placement.overflow_size)),
        ("BASIC's zero page", "__saved_zero_page".into(), bytes(zero_page_end)),
    ];
    for (name, label, room) in areas.chain(more) {
        listing.note_data(name.into(), &label, room.size);
        reserved.push(Reserved { label, room, cleared: false });
    }
    listing.define(STACK, i64::from(STACK_POINTER));
    listing.define("__zero_page_end", i64::from(zero_page_end));
    // Code is as long wherever these are, so a trial with stand-ins tells where the file ends.
    let bounds = ["__bss_start", "__bss_end", "__heap_start", "__heap_end", STACK_LIMIT, "__stack_top"];
    reserved.iter().map(|area| area.label.as_str()).chain(bounds).for_each(|label| listing.define(label, 0x4000));
    listing.label("__file_end");
    let trial = listing.measure(ORIGIN)?;
    let file_end = trial.symbols["__file_end"];

    let (places, cleared_end) = arrange(file_end, &mut reserved);
    let end = reserved
        .iter()
        .zip(&places)
        .map(|(area, place)| place + u64::from(area.room.size))
        .max()
        .unwrap_or(file_end.into());
    let least_stack = if whole.calls.has_recursion() { LEAST_STACK } else { 0 };
    if end + u64::from(least_stack) > END.into() {
        let mut items = listing.items(&trial);
        items.extend(frame_items(addresses));
        return Err(Error::TooLarge {
            machine: Target::C64,
            needed: end + u64::from(least_stack) - u64::from(ORIGIN),
            available: END - ORIGIN,
            items,
        });
    }
    // The heap, if there is one, leaves the stack a quarter of what is free.
    let (end, has_heap) = (end as u32, trial.symbols.contains_key("petri_heap_start"));
    let heap_end =
        if has_heap { END - if least_stack > 0 { ((END - end) / 4).max(least_stack) } else { 0 } } else { end };
    let values = [file_end, cleared_end as u32, end, heap_end, heap_end, END];
    reserved.iter().zip(places).for_each(|(area, place)| listing.redefine(&area.label, place as i64));
    bounds.into_iter().zip(values).for_each(|(label, value)| listing.redefine(label, value.into()));

    let assembled = listing.assemble(ORIGIN)?;
    let (items, file) =
        (listing.items(&assembled), [&(ORIGIN as u16).to_le_bytes(), assembled.bytes.as_slice()].concat());
    let entry = ORIGIN + BASIC_LINE.len() as u32;
    Ok(Image {
        file,
        memory: assembled.bytes,
        origin: ORIGIN,
        entry,
        zeroed: end - file_end,
        items,
        listing: listing.text(),
    })
}

/// Gives each area the lowest place that fits, the most aligned first, so that the others fill their gaps. Returns the
/// places, and the end of what must be cleared.
fn arrange(start: u32, areas: &mut [Reserved]) -> (Vec<u64>, u64) {
    areas.sort_by_key(|area| {
        (Reverse(area.room.align > 2), !area.cleared, Reverse(area.room.align), Reverse(area.room.size))
    });
    let mut free = Vec::from_iter(std::iter::once(u64::from(start)..u64::MAX));
    let (mut places, mut cleared_end) = (Vec::new(), start.into());
    for area in areas {
        let span = |gap: &Range<u64>| {
            gap.start.next_multiple_of(area.room.align.into())
                ..gap.start.next_multiple_of(area.room.align.into()) + u64::from(area.room.size)
        };
        let at = free.iter().position(|gap| span(gap).end <= gap.end).expect("the last gap has no end");
        let (gap, taken) = (free[at].clone(), span(&free[at]));
        free.splice(at..=at, [gap.start..taken.start, taken.end..gap.end]);
        cleared_end = if area.cleared { taken.end.max(cleared_end) } else { cleared_end };
        places.push(taken.start);
    }
    (places, cleared_end)
}

fn frame_items<'a>(addresses: &'a Addresses) -> impl Iterator<Item = crate::Item> + 'a {
    addresses.whole.functions().map(|(symbol, function)| crate::Item {
        name: format!("the frame of {}", addresses.whole.display_name(symbol)),
        address: 0,
        size: function.slots.iter().map(|slot| slot.size).fold(0, u32::saturating_add),
        is_code: false,
    })
}
