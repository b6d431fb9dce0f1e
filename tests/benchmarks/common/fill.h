static void fill(u8 *data, unsigned length, u16 x) {
    for (; length != 0; length--) {
        x = x * 5 + 12345;
        *data++ = x >> 8;
    }
}
