/* An array of structs with an enum state, stepped by a method that is not inlined. */
#include "../common/kernel.h"
#include "../common/random.h"

enum { IDLE, WALKING, JUMPING, DYING };
static struct actor { i16 x; u8 y; i8 dx, dy; u8 timer, state; } actors[24];

static NOINLINE void step(struct actor *self, i16 player) {
    switch (self->state) {
    case IDLE:
        if (--self->timer == 0) self->dx = player < self->x ? -2 : 2, self->state = WALKING, self->timer = 20;
        break;
    case WALKING:
        self->x += self->dx, self->timer--;
        if (self->x == player) self->state = DYING, self->timer = 8;
        else if (self->timer == 0) self->state = JUMPING, self->dy = -6;
        break;
    case JUMPING:
        self->x += self->dx, self->y += self->dy, self->dy++;
        if (self->y >= 180) self->state = IDLE, self->y = 180, self->timer = 5;
        break;
    case DYING:
        if (--self->timer == 0) self->state = IDLE, self->x = 300, self->timer = 3;
        break;
    }
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 i = 0; i < 24; i++) {
        actors[i].x = next();
        actors[i].y = 180, actors[i].timer = next() % 16 + 1;
    }
    for (i16 frame = 0; frame < 150; frame++)
        for (u8 i = 0; i < 24; i++) step(actors + i, frame + 80);
    for (u8 i = 0; i < 24; i++) sum += actors[i].x ^ actors[i].y;
    return sum;
}
