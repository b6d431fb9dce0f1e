use core::hint::black_box;

fn main() {
    let values: [Number; 6] =
        black_box([0, 1, 37, Number::MAX, Number::MIN.wrapping_sub(Number::MAX / 3), Number::MAX / 0x51]);
    for a in values {
        let mut sum = 0;
        for b in values {
            #[allow(clippy::unnecessary_cast, reason = "`Number` is each integer type in turn")]
            let count = b as u32 % Number::BITS;
            let checked = [a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_div(b), a.checked_rem(b)];
            checked.into_iter().for_each(|result| mix(&mut sum, result.unwrap_or(99)));
            [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b)]
                .into_iter()
                .for_each(|result| mix(&mut sum, result));
            [a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b)]
                .into_iter()
                .for_each(|result| mix(&mut sum, result));
            [a << count, a >> count, a.rotate_right(count), a.min(b), a.abs_diff(b) as Number]
                .into_iter()
                .for_each(|result| mix(&mut sum, result));
        }
        println!("{a} {sum:x}");
    }
}

#[inline(never)]
fn mix(sum: &mut Number, value: Number) {
    *sum = sum.rotate_left(3).wrapping_add(value);
}
