/* Sines by CORDIC, in fixed point. */
#include "../common/kernel.h"

static const i16 angles[13] = {6434, 3798, 2007, 1019, 511, 256, 128, 64, 32, 16, 8, 4, 2};

static i16 sine(i16 angle) {
    i16 x = 4975, y = 0, dx, dy;
    u8 i;
    for (i = 0; i < 13; i++) {
        dx = y >> i, dy = x >> i;
        if (angle >= 0) x -= dx, y += dy, angle -= angles[i];
        else x += dx, y -= dy, angle += angles[i];
    }
    return y;
}

u16 kernel(u16 seed) {
    u16 sum = seed;
    i16 step;
    for (step = 0; step < 100; step++) sum += sine(step * 251 - 12000 + seed);
    return sum;
}
