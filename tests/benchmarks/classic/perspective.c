/* Turning and projecting points, in 8.8 fixed point. */
#include "../common/kernel.h"

static i16 times(i16 a, i16 b) {
    return (i32)a * b >> 8;
}

static i16 over(i16 a, i16 b) {
    return (i32)a * 256 / b;
}

u16 kernel(u16 seed) {
    i16 x = 9000 + seed, y = -7000, sine = 44 + seed, cosine = 251 + seed, turned;
    u16 sum = 0;
    u8 i;
    for (i = 0; i < 100; i++) {
        turned = times(x, cosine) - times(y, sine);
        y = times(x, sine) + times(y, cosine);
        x = turned;
        sum += over(x, (y >> 2) + 5000);
    }
    return sum;
}
