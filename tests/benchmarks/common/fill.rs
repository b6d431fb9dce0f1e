fn fill(data: &mut [u8], mut x: u16) {
    for byte in data {
        x = x.wrapping_mul(5).wrapping_add(12345);
        *byte = (x >> 8) as u8;
    }
}
