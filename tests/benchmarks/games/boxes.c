/* Boxes that bounce, tested in pairs. */
#include "../common/kernel.h"
#include "../common/random.h"

typedef struct {
    i16 x, y;
    i8 dx, dy;
    u8 w, h;
} Body;

static Body b[20];

static u8 overlaps(const Body *a, const Body *o) {
    return a->x < o->x + o->w && o->x < a->x + a->w && a->y < o->y + o->h && o->y < a->y + a->h;
}

static NOINLINE u16 step(void) {
    for (u8 i = 0; i < 20; i++) {
        b[i].x += b[i].dx;
        b[i].y += b[i].dy;
        if (b[i].x < 0 || b[i].x > 300) {
            b[i].dx = -b[i].dx;
            b[i].x = b[i].x < 0 ? 0 : 300;
        }
        if (b[i].y < 0 || b[i].y > 180) {
            b[i].dy = -b[i].dy;
            b[i].y = b[i].y < 0 ? 0 : 180;
        }
    }
    u16 h = 0;
    for (u8 i = 0; i < 20; i++)
        for (u8 j = i + 1; j < 20; j++)
            if (overlaps(b + i, b + j)) h++;
    return h;
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 i = 0; i < 20; i++) {
        b[i].x = next();
        b[i].y = next() / 2;
        b[i].dx = (next() & 7) - 3;
        b[i].dy = (next() & 7) - 4;
        b[i].w = 24;
        b[i].h = 21;
    }
    u16 s = 0;
    for (u8 f = 0; f < 25; f++) s += step();
    return s;
}
