use core::hint::black_box;

fn main() {
    let values: [Number; 7] = black_box([0.0, -1.5, 0.1, 3e7, Number::MIN_POSITIVE / 3.0, Number::MAX, Number::NAN]);
    let bits = |x: Number| if x.is_nan() { 1 } else { x.to_bits() };
    for a in values {
        let mut sum = bits(-a.abs());
        for b in values {
            let results =
                [a + b, a - b, a * b, a / b, a.copysign(b), a.max(b), if a.abs() < 1e9 { a % 0.7 } else { a }];
            sum = results.into_iter().fold(sum, |sum, result| sum.rotate_left(7) ^ bits(result));
            sum = [a < b, a <= b, a == b, a != b, b.is_finite()]
                .into_iter()
                .fold(sum, |sum, test| sum.rotate_left(1) ^ Bits::from(test));
        }
        println!("{sum:x}");
    }
}
