/* Guards with a state each, of which only the living move. */
#include "../common/kernel.h"
#include "../common/random.h"

enum { DEAD, WALK, WAIT, CHASE };

static struct G {
    u16 x;
    u8 y, state;
    i8 n;
    u8 frame;
} gs[16];

static NOINLINE u8 update(u16 px, u8 py) {
    for (u8 i = 0; i < 16; i++) {
        struct G *g = gs + i;
        if (g->state == DEAD) continue;
        if (++g->frame == 6) g->frame = 0;
        switch (g->state) {
        case WALK:
            g->x += g->n;
            if (g->x < 24 || g->x > 320)
                g->state = WAIT, g->n = 20;
            else if ((u8)(g->y > py ? g->y - py : py - g->y) < 8)
                g->state = CHASE;
            break;
        case WAIT:
            if (g->n == 0)
                g->state = WALK, g->n = g->x < 160 ? 2 : -2;
            else
                g->n--;
            break;
        default:
            if (g->x < px)
                g->x++;
            else
                g->x--;
            if (g->x == px) g->state = WAIT, g->n = 9;
        }
    }
    u8 c = 0;
    for (u8 i = 0; i < 16; i++)
        if (gs[i].state == CHASE) c++;
    return c;
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 i = 0; i < 16; i++) {
        gs[i].x = next() + 30;
        gs[i].y = next();
        gs[i].state = i % 5 == 4 ? DEAD : WAIT;
        gs[i].n = i;
    }
    u16 s = 0;
    for (u8 t = 0; t < 200; t++) s += update(60 + t, t / 2) + gs[3].frame;
    return s;
}
