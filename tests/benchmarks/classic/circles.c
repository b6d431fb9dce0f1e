/* Clipped circles in a bitmap. */
#include "../common/kernel.h"

static u8 bitmap[96][16];

static void plot(i16 x, i16 y) {
    if (x >= 0 && x < 128 && y >= 0 && y < 96) bitmap[y][x >> 3] ^= 0x80 >> (x & 7);
}

static void circle(i16 left, i16 top, i16 radius) {
    i16 x = radius, y = 0, error = 1 - radius;
    while (x >= y) {
        plot(left + x, top + y), plot(left - x, top + y), plot(left + x, top - y), plot(left - x, top - y);
        plot(left + y, top + x), plot(left - y, top + x), plot(left + y, top - x), plot(left - y, top - x);
        y++;
        if (error < 0) error += 2 * y + 1;
        else x--, error += 2 * (y - x) + 1;
    }
}

u16 kernel(u16 seed) {
    i16 radius;
    u16 sum = 0;
    u8 row, column;
    memset(bitmap, 0, sizeof(bitmap));
    for (radius = 1; radius < 30; radius++) circle(20 + radius * 3, 40 + seed, radius * 2);
    for (row = 0; row < 96; row++) {
        for (column = 0; column < 16; column++) sum += bitmap[row][column];
    }
    return sum;
}
