/* Decoding Deflate's fixed Huffman code, a bit at a time. */
#include "../common/kernel.h"
#include "../common/fill.h"

static const u8 counts[10] = {0, 0, 0, 0, 0, 0, 0, 24, 152, 112};
static u8 packed[600], plain[2100], held, left;
static u16 symbols[288], at;

static u8 bit(void) {
    if (left == 0) held = packed[at++], left = 8;
    u8 low = held & 1;
    held >>= 1, left--;
    return low;
}

static u16 next_symbol(void) {
    u16 code = 0, first = 0, index = 0;
    for (u8 length = 1; length < 10; length++) {
        code |= bit();
        if (code < first + counts[length]) return symbols[index + code - first];
        index += counts[length];
        first = (first + counts[length]) << 1, code <<= 1;
    }
    return 256;
}

u16 kernel(u16 seed) {
    u16 end = 32;
    memset(plain, 0, sizeof(plain));
    fill(packed, sizeof(packed), seed);
    for (u16 n = 0; n < 288; n++) symbols[n] = n < 24 ? n + 256 : n < 168 ? n - 24 : n < 176 ? n + 112 : n - 32;
    while (end < 2000 && at < 590) {
        u16 symbol = next_symbol();
        if (symbol < 256) {
            plain[end++] = symbol;
            continue;
        }
        u8 distance = 0;
        for (u8 n = 0; n < 5; n++) distance = distance << 1 | bit();
        for (u8 n = symbol - 253; n > 0; n--, end++) plain[end] = plain[end - distance - 1];
    }
    return end ^ plain[end - 3] << 8;
}
