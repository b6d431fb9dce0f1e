//! `--map`: where everything lies.

use std::fmt::Write;

use petri_assembler::Instruction;

use super::{Class, Linked};

pub fn write<I: Instruction>(linked: &Linked<I>) -> String {
    let (items, mut text) = (linked.items(true), String::new());
    let width = if linked.whole.target == crate::Target::St { 6 } else { 4 };
    let mut regions: Vec<_> = linked.memory.regions.iter().collect();
    regions.sort_by_key(|region| region.addresses.start);
    for region in regions {
        let (start, last) = (region.addresses.start, region.addresses.end - 1);
        let inside = || items.iter().filter(|item| item.size > 0 && region.addresses.contains(&item.address));
        let used: u32 = inside().map(|item| item.size).sum();
        _ = writeln!(
            text,
            "{}, ${start:0width$X}-${last:0width$X}: {used} of {} bytes used",
            region.name,
            last - start + 1
        );
        for item in inside() {
            let mut sections = linked.sections.iter().zip(&linked.layout.spots);
            let home = sections.find(|(_, spot)| (spot.address..spot.address + spot.size).contains(&item.address));
            let kind = match home.map_or(Class::Code, |(section, _)| section.class) {
                Class::Code => "code",
                Class::Constant => "constant",
                Class::Data => "data",
                Class::Zeroed => "zeroed",
                Class::Scratch | Class::Stack => "room",
            };
            _ = writeln!(text, "  ${:0width$X} {:>7}  {kind:<8}  {}", item.address, item.size, item.name);
        }
        text.push('\n');
    }
    text
}
