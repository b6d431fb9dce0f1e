/* The Speck32/64 cipher. */
#include "../common/kernel.h"

#define ROUND(x, y, key) (x = (u16)((u16)(x >> 7 | x << 9) + y) ^ (key), y = (u16)(y << 2 | y >> 14) ^ x)

static u16 keys[22], words[3] = {0x0908, 0x1110, 0x1918};

u16 kernel(u16 seed) {
    u16 x, y;
    u8 i, block;
    keys[0] = seed;
    for (i = 0; i < 21; i++) {
        x = words[i % 3], y = keys[i];
        ROUND(x, y, i);
        words[i % 3] = x, keys[i + 1] = y;
    }
    x = 0x6574, y = 0x694c;
    for (block = 0; block < 50; block++) {
        for (i = 0; i < 22; i++) ROUND(x, y, keys[i]);
    }
    return x ^ y;
}
