/* Invaders that march together, and shots that thin them out. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct invader { u8 x, y, kind, alive; } invaders[40];
static const u16 points[5] = {30, 20, 20, 10, 10};
static i8 step;

static void march(void) {
    u8 at_edge = 0;
    for (u8 i = 0; i < 40; i++) {
        if (!invaders[i].alive) continue;
        if (step > 0) at_edge = invaders[i].x >= 230;
        else at_edge = invaders[i].x <= 10;
        if (at_edge) break;
    }
    if (at_edge) step = -step;
    for (struct invader *it = invaders; it < invaders + 40; it++)
        if (it->alive) {
            if (at_edge) it->y += 4;
            else it->x += step;
        }
}

static u16 shoot(u8 x) {
    for (u8 i = 40; i-- > 0;) {
        u8 inside = x - invaders[i].x;
        if (invaders[i].alive && inside < 6) {
            invaders[i].alive = 0;
            return points[invaders[i].kind] + invaders[i].y;
        }
    }
    return 0;
}

u16 kernel(u16 seed) {
    u16 score = 0;
    random_state = seed, step = 4;
    for (u8 n = 0; n < 40; n++) {
        u8 row = n >> 3;
        invaders[n].x = 20 + (n & 7) * 16, invaders[n].y = 20 + row * 12, invaders[n].kind = row, invaders[n].alive = 1;
    }
    for (u8 tick = 0; tick < 80; tick++) {
        march();
        score += shoot(next());
    }
    return score;
}
