/* Stars in parallel arrays, plotted into a bitmap of cells. */
#include "../common/kernel.h"
#include "../common/random.h"

#define COUNT 48
static u8 bitmap[8000], ys[COUNT], speeds[COUNT];
static u16 xs[COUNT];

static u8 flip(u16 x, u8 y) {
    u8 *at = bitmap + (y >> 3) * 320 + (x & ~7) + (y & 7);
    *at ^= 0x80 >> (x & 7);
    return *at;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 i = 0; i < COUNT; i++) {
        xs[i] = next() << 6;
        ys[i] = next() % 128;
        speeds[i] = next();
    }
    for (u8 frame = 0; frame < 20; frame++)
        for (u8 i = 0; i < COUNT; i++) {
            flip(xs[i] >> 6, ys[i]);
            xs[i] += speeds[i];
            if (xs[i] >= 320 << 6) xs[i] = 0, ys[i] = next() % 128 + 40;
            sum += flip(xs[i] >> 6, ys[i]);
        }
    return sum;
}
