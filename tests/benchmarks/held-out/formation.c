/* Invaders that march together, and shots that thin them out. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct { u8 x, y, kind, alive; } invaders[40];
static const u16 points[5] = {30, 20, 20, 10, 10};
static i8 step;

static void march(void) {
    u8 at_edge = 0;
    for (u8 i = 0; i < 40 && !at_edge; i++)
        if (invaders[i].alive && (step > 0 ? invaders[i].x >= 230 : invaders[i].x <= 10)) at_edge = 1;
    if (at_edge) step = -step;
    for (u8 i = 0; i < 40; i++)
        if (invaders[i].alive) {
            if (at_edge) invaders[i].y += 4;
            else invaders[i].x += step;
        }
}

static u16 shoot(u8 x) {
    for (i8 i = 39; i >= 0; i--)
        if (invaders[i].alive && (u8)(x - invaders[i].x) < 6) {
            invaders[i].alive = 0;
            return points[invaders[i].kind] + invaders[i].y;
        }
    return 0;
}

u16 kernel(u16 seed) {
    u16 score = 0;
    random_state = seed, step = 4;
    for (u8 n = 0; n < 40; n++)
        invaders[n].x = 20 + n % 8 * 16, invaders[n].y = 20 + n / 8 * 12, invaders[n].kind = n / 8, invaders[n].alive = 1;
    for (u8 tick = 0; tick < 80; tick++) {
        march();
        score += shoot(next());
    }
    return score;
}
