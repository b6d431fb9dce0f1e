/* Keeping sprites in order of height, with the library in Rust and by insertion in C. */
#include "../common/kernel.h"
#include "../common/random.h"

static u8 ys[16], order[16];
static i8 speeds[16];

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 i = 0; i < 16; i++) {
        ys[i] = next();
        speeds[i] = next() % 8 - 4;
        order[i] = i;
    }
    for (u8 frame = 0; frame < 100; frame++) {
        for (u8 i = 0; i < 16; i++) ys[i] += speeds[i];
        for (u8 i = 1; i < 16; i++) {
            u8 sprite = order[i], y = ys[sprite], at = i;
            while (at > 0 && ys[order[at - 1]] > y) order[at] = order[at - 1], at--;
            order[at] = sprite;
        }
        sum += ys[order[frame % 16]];
    }
    return sum;
}
