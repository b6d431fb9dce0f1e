/* Updating an array of structs. */
#include "../common/kernel.h"

static struct particle { i16 x, y; i8 dx, dy; } particles[50];

u16 kernel(u16 seed) {
    struct particle *p;
    u8 round;
    u16 sum = 0;
    for (p = particles; p < particles + 50; p++, seed++) {
        p->x = seed * 6, p->y = seed * 3, p->dx = (seed & 7) - 3, p->dy = (seed & 3) + 1;
    }
    for (round = 0; round < 40; round++) {
        for (p = particles; p < particles + 50; p++) {
            p->x += p->dx;
            p->y += p->dy;
            if (p->x < 0 || p->x > 319) p->dx = -p->dx;
            if (p->y < 0 || p->y > 199) p->dy = -p->dy;
        }
    }
    for (p = particles; p < particles + 50; p++) sum += p->x ^ p->y;
    return sum;
}
