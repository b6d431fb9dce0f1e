/* The key schedule and the rounds of AES-256, with a table that it works out first. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 table[256], keys[240], block[16];

static u8 twice(u8 x) { return x & 0x80 ? x << 1 ^ 0x1b : x << 1; }

static void make_table(void) {
    static u8 powers[256];
    u8 x = 1;
    for (u16 i = 0; i < 256; i++) powers[i] = x, x ^= twice(x);
    for (u8 i = 0; i < 255; i++) {
        u8 inverse = powers[255 - i], sum = 0x63;
        for (u8 n = 0; n < 5; n++) sum ^= inverse, inverse = inverse << 1 | inverse >> 7;
        table[powers[i]] = sum;
    }
    table[0] = 0x63;
}

static void expand(void) {
    u8 constant = 1;
    for (u8 i = 32; i < 240; i++) {
        u8 place = i % 32, before = keys[i - 4];
        if (place < 4) before = table[keys[(i & ~3) - 4 + (i + 1) % 4]];
        else if (place >= 16 && place < 20) before = table[before];
        keys[i] = keys[i - 32] ^ before;
        if (place == 0) keys[i] ^= constant, constant = twice(constant);
    }
}

static void encrypt(void) {
    static u8 shifted[16];
    for (u8 round = 0; round < 14; round++) {
        for (u8 i = 0; i < 16; i++) shifted[i * 13 & 15] = table[block[i] ^ keys[round * 16 + i]];
        for (u8 i = 0; i < 16; i++) block[i] = shifted[i];
        if (round == 13) break;
        for (u8 i = 0; i < 16; i += 4) {
            u8 a = block[i], b = block[i + 1], c = block[i + 2], d = block[i + 3], all = a ^ b ^ c ^ d;
            block[i] = a ^ all ^ twice(a ^ b), block[i + 1] = b ^ all ^ twice(b ^ c);
            block[i + 2] = c ^ all ^ twice(c ^ d), block[i + 3] = d ^ all ^ twice(d ^ a);
        }
    }
    for (u8 i = 0; i < 16; i++) block[i] ^= keys[224 + i];
}

u16 kernel(u16 seed) {
    make_table();
    fill(keys, 32, seed);
    expand();
    for (u8 n = 0; n < 16; n++) encrypt();
    return block[0] | block[15] << 8;
}
