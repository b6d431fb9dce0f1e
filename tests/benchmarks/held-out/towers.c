/* Towers that fire at the nearest creep on a road. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct { u8 x, y; i16 health; } creeps[12];
static struct tower { u8 x, y, wait, damage; } towers[6];

static NOINLINE u16 fire(struct tower *tower) {
    u8 nearest = 255;
    u16 least = 900;
    if (tower->wait > 0) {
        tower->wait--;
        return 0;
    }
    for (u8 i = 0; i < 12; i++) {
        if (creeps[i].health <= 0) continue;
        u8 dx = creeps[i].x > tower->x ? creeps[i].x - tower->x : tower->x - creeps[i].x;
        u8 dy = creeps[i].y > tower->y ? creeps[i].y - tower->y : tower->y - creeps[i].y;
        if (dx < 30 && dy < 30) {
            u16 distance = (u16)dx * dx + (u16)dy * dy;
            if (distance < least) nearest = i, least = distance;
        }
    }
    if (nearest == 255) return 0;
    creeps[nearest].health -= tower->damage;
    tower->wait = 2;
    return least >> 4;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 n = 0; n < 6; n++) towers[n].x = 30 + n * 36, towers[n].y = 50 + next() % 32, towers[n].damage = 7;
    for (u8 tick = 0; tick < 80; tick++) {
        for (u8 i = 0; i < 12; i++) {
            if (creeps[i].health <= 0) {
                creeps[i].x = next();
                creeps[i].y = 40 + next() % 64, creeps[i].health = 60;
            }
            creeps[i].x += 2;
        }
        for (u8 i = 0; i < 6; i++) sum += fire(towers + i);
    }
    return sum;
}
