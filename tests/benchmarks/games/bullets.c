/* Bullets in optional slots, tested against every enemy. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct { u8 used, x, y; } bullets[8];
static struct { u8 x, y, health; } enemies[12];
static u16 score;

static u8 apart(u8 a, u8 b) { return a > b ? a - b : b - a; }

static NOINLINE void update(void) {
    for (u8 i = 0; i < 8; i++)
        if (!bullets[i].used) {
            bullets[i].used = 1, bullets[i].x = next(), bullets[i].y = 200;
            break;
        }
    for (u8 i = 0; i < 12; i++) {
        if (enemies[i].health == 0) enemies[i].x = next(), enemies[i].y = 0, enemies[i].health = 2;
        enemies[i].y++;
    }
    for (u8 i = 0; i < 8; i++) {
        if (!bullets[i].used) continue;
        if (bullets[i].y < 8) {
            bullets[i].used = 0;
            continue;
        }
        bullets[i].y -= 8;
        for (u8 j = 0; j < 12; j++)
            if (enemies[j].health > 0 && apart(enemies[j].x, bullets[i].x) < 10 && apart(enemies[j].y, bullets[i].y) < 8) {
                enemies[j].health--, score += enemies[j].y, bullets[i].used = 0;
                break;
            }
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 frame = 0; frame < 100; frame++) update();
    return score;
}
