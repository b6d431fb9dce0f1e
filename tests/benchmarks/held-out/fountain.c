/* A pool of sparks under gravity, with a life each. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct spark { u16 x, y; i16 dx, dy; u8 life; } sparks[24];
static u8 screen[25][40];

u16 kernel(u16 seed) {
    u16 shown = 0;
    random_state = seed;
    for (u8 tick = 0; tick < 80; tick++) {
        for (u8 i = 0; i < 24; i++)
            if (sparks[i].life == 0) {
                sparks[i].dx = next() - 128;
                sparks[i].x = 20 << 8, sparks[i].y = 24 << 8, sparks[i].dy = -300 - next(), sparks[i].life = 30;
                break;
            }
        for (u8 i = 0; i < 24; i++) {
            struct spark *spark = sparks + i;
            if (spark->life == 0) continue;
            screen[spark->y >> 8][spark->x >> 8] = 0;
            spark->dy += 24;
            spark->dx -= spark->dx >> 4;
            spark->x += spark->dx, spark->y += spark->dy;
            spark->life--;
            u8 x = spark->x >> 8, y = spark->y >> 8;
            if (x >= 40 || y >= 25) spark->life = 0;
            else shown += screen[y][x] + 1, screen[y][x] = spark->life;
        }
    }
    return shown;
}
