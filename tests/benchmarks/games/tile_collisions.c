/* Bodies that fall and walk among the solid tiles of a map. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 map[25][40];
static struct body { u16 x, y; i8 dx, dy; } bodies[8];

static u8 is_solid(u16 x, u16 y) { return map[y >> 7][x >> 7] >= 200; }

static u8 blocks(u16 x, u16 y) {
    return is_solid(x, y) || is_solid(x + 112, y) || is_solid(x, y + 112) || is_solid(x + 112, y + 112);
}

static void advance(struct body *body) {
    u16 x = body->x + body->dx;
    if (blocks(x, body->y)) body->dx = -body->dx;
    else body->x = x;
    body->dy += 4;
    if (body->dy > 100) body->dy = 100;
    u16 y = body->y + body->dy;
    if (!blocks(body->x, y)) body->y = y;
    else body->dy = body->dy > 0 ? -60 : 0;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    fill(map[0], sizeof(map), seed);
    for (u8 y = 0; y < 25; y++) map[y][0] = map[y][39] = 255;
    memset(map[0], 255, 40), memset(map[24], 255, 40);
    for (u8 n = 1; n <= 8; n++) bodies[n - 1].x = n * 512, bodies[n - 1].y = 1024, bodies[n - 1].dx = 20 + n;
    for (u8 frame = 0; frame < 60; frame++)
        for (u8 i = 0; i < 8; i++) advance(bodies + i);
    for (u8 i = 0; i < 8; i++) sum += bodies[i].x ^ bodies[i].y;
    return sum;
}
