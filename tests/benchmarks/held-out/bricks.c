/* Balls with fractional positions that break a wall of bricks. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct ball { i16 x, y, dx, dy; } balls[3];
static u8 bricks[8][16];
static u16 score;

static NOINLINE void update(void) {
    for (u8 i = 0; i < 3; i++) {
        struct ball *ball = balls + i;
        ball->x += ball->dx;
        ball->y += ball->dy;
        if (ball->x < 0 || ball->x >= 256 << 4) ball->dx = -ball->dx, ball->x += ball->dx;
        if (ball->y < 0 || ball->y >= 160 << 4) ball->dy = -ball->dy, ball->y += ball->dy;
        u8 column = ball->x >> 8, row = ball->y >> 7;
        if (row < 8 && bricks[row][column] > 0) {
            bricks[row][column]--;
            score += 8 - row;
            ball->dy = -ball->dy;
        }
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    memset(bricks, 2, sizeof(bricks));
    for (u8 i = 0; i < 3; i++) {
        balls[i].x = next() << 4, balls[i].y = 120 << 4;
        balls[i].dx = next() % 64 + 9, balls[i].dy = -70;
    }
    for (u16 tick = 0; tick < 400; tick++) update();
    return score;
}
