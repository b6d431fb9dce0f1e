/* Fixed-point arithmetic. */
#include "../common/kernel.h"

static i16 product(i16 a, i16 b) {
    return (i32)a * b >> 8;
}

u16 kernel(u16 seed) {
    i16 row, column, cx, cy, x, y, xx, yy;
    u8 round;
    u16 total = 0;
    for (row = 0; row < 10; row++) {
        for (column = 0; column < 16; column++) {
            cx = column * 44 - 512 + seed, cy = row * 56 - 280, x = y = 0;
            for (round = 0; round < 16; round++) {
                xx = product(x, x), yy = product(y, y);
                if (xx + yy > 1024) break;
                y = 2 * product(x, y) + cy, x = xx - yy + cx;
                total++;
            }
        }
    }
    return total;
}
