/* Clearing a screen, and drawing shifted shapes through their masks. */
#include "../common/kernel.h"
#include "../common/random.h"

#define STRIDE 32
static u8 screen[STRIDE * 96];
static struct shape { u8 image[12], mask[12]; } shapes[4];

static NOINLINE void draw(u8 *at, const struct shape *shape, u8 x, u8 y) {
    u8 shift = x % 8;
    at += y * STRIDE + x / 8;
    for (u8 row = 0; row < 12; row++, at += STRIDE) {
        u16 image = (u16)(shape->image[row] << 8) >> shift, mask = ~((u16)(shape->mask[row] << 8) >> shift);
        at[0] = (at[0] & mask >> 8) | image >> 8;
        at[1] = (at[1] & mask) | image;
    }
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 n = 0; n < 4; n++)
        for (u8 row = 0; row < 12; row++) {
            shapes[n].image[row] = next();
            shapes[n].mask[row] = next();
        }
    for (u8 frame = 0; frame < 4; frame++) {
        memset(screen, 0, sizeof(screen));
        for (u8 n = 0; n < 24; n++) {
            u8 x = next() % 128;
            draw(screen, shapes + n % 4, x, next() % 64);
        }
        for (u8 x = 0; x < STRIDE; x++) sum += screen[30 * STRIDE + x];
    }
    return sum;
}
