/* Bresenham's lines in a bitmap. */
#include "../common/kernel.h"

static u8 bitmap[4000];

static void line(i16 x, i16 y, i16 to_x, i16 to_y) {
    i16 dx = x < to_x ? to_x - x : x - to_x, dy = y < to_y ? y - to_y : to_y - y;
    i16 step_x = x < to_x ? 1 : -1, step_y = y < to_y ? 1 : -1, error = dx + dy, doubled;
    for (;;) {
        bitmap[(unsigned)y * 40 + (unsigned)x / 8] |= 0x80 >> (x & 7);
        if (x == to_x && y == to_y) return;
        doubled = 2 * error;
        if (doubled >= dy) error += dy, x += step_x;
        if (doubled <= dx) error += dx, y += step_y;
    }
}

u16 kernel(u16 seed) {
    i16 n;
    u16 sum = 0;
    memset(bitmap, 0, sizeof(bitmap));
    for (n = 0; n < 20; n++) line(n * 7 + seed, n, 319 - n * 15, 99 - n * 2);
    for (n = 0; n < 4000; n++) sum += bitmap[n];
    return sum;
}
