/* Rays that step through a map in fixed point. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 map[16][16];
static const i16 B[3] = {-30, 17, 45};

static NOINLINE u8 cast(i16 x, i16 y, i16 dx, i16 dy) {
    for (u8 s = 1; s <= 100; s++) {
        x += dx;
        y += dy;
        i16 c = x >> 8, r = y >> 8;
        if (c < 0 || c >= 16 || r < 0 || r >= 16 || map[r][c] > 230) return s;
    }
    return 101;
}

u16 kernel(u16 seed) {
    fill(&map[0][0], 256, seed);
    u16 s = 0;
    for (i16 a = -40; a < 40; a++)
        for (u8 b = 0; b < 3; b++) s += (u16)2000 / cast(0x780, 0x840, a, B[b]);
    return s;
}
