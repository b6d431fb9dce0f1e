//! The rules against naive models. The games' tests hold the screens to the same models.

mod killer;
mod life;
mod line;
mod models;

#[test]
fn counters_read_as_the_standard_library_writes_them_until_they_are_full() {
    for number in (0..1200).chain([99_999, 100_000, u32::MAX]) {
        assert_eq!(petri_automata::decimal::<5>(number), format!("{:<5}", number.min(99_999)).as_bytes());
    }
}
