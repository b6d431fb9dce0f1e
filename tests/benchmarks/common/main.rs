petri_guest::entry!(main);

fn main() -> u8 {
    petri_guest::critical_section(|| core::hint::black_box(kernel as extern "C" fn(u16) -> u16)(1)) as u8
}
