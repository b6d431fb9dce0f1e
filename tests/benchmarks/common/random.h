static u16 random_state;

static u8 next(void) {
    random_state = random_state * 5 + 12345;
    return random_state >> 8;
}
