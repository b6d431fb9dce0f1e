/* A walker against the tiles under its corners. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 map[25][40];

typedef struct {
    u16 x, y;
    i8 vx, vy;
    u8 ground;
} Hero;

static NOINLINE u8 blocked(u16 x, u16 y) {
    for (u16 r = y / 8; r <= (y + 11) / 8; r++)
        for (u16 c = x / 8; c <= (x + 9) / 8; c++)
            if (c >= 40 || r >= 25 || map[r][c] > 235) return 1;
    return 0;
}

static NOINLINE void step(Hero *h) {
    if (h->ground)
        h->vy = -7;
    else if (h->vy < 6)
        h->vy++;
    u16 nx = h->x + h->vx;
    if (nx > 400 || blocked(nx, h->y))
        h->vx = -h->vx;
    else
        h->x = nx;
    u16 ny = h->y + h->vy;
    h->ground = 0;
    if (ny > 400 || blocked(h->x, ny)) {
        h->ground = h->vy > 0;
        h->vy = 0;
    } else
        h->y = ny;
}

u16 kernel(u16 seed) {
    fill(&map[0][0], 1000, seed);
    u16 s = 0;
    for (u8 n = 0; n < 8; n++) {
        Hero h;
        h.x = 20 + n * 33;
        h.y = 10 + n * 17;
        h.vx = 2;
        h.vy = 0;
        h.ground = 0;
        for (u8 i = 0; i < 60; i++) step(&h);
        s += h.x + h.y;
    }
    return s;
}
