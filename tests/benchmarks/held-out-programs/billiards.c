/* Pool: two players aim at the easiest pot, and the balls roll, collide, rebound and drop. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { BALLS = 7, CUE = 0, NO_BALL = 255 };
/* Positions are in 64ths of a pixel. The table's size is the room that the balls' centres have. */
enum { PIXEL = 64, LENGTH = 160 * PIXEL, WIDTH = 80 * PIXEL, DIAMETER = 8 * PIXEL, JAWS = 7 * PIXEL };

static const i16 pocket_x[6] = {0, LENGTH / 2, LENGTH, 0, LENGTH / 2, LENGTH};
static const i16 pocket_y[6] = {0, 0, 0, WIDTH, WIDTH, WIDTH};
static const u8 rack_x[BALLS] = {40, 112, 120, 120, 128, 128, 128}, rack_y[BALLS] = {40, 40, 35, 45, 31, 40, 49};

static i16 x[BALLS], y[BALLS], speed_x[BALLS], speed_y[BALLS];
static u8 on_table[BALLS], first_hit, potted, scores[2];
/* The vector that `scale` and `set_length` work on. */
static i16 vector_x, vector_y;

static i16 size(i16 n) { return n < 0 ? -n : n; }

static void scale(i16 times, i16 over) {
    vector_x = (i32)vector_x * times / over;
    vector_y = (i32)vector_y * times / over;
}

/* By an estimate that needs no square root. */
static void set_length(i16 length) {
    u16 a = size(vector_x), b = size(vector_y), now = a > b ? a + (b >> 3) * 3 : b + (a >> 3) * 3;
    scale(length, now ? now : 1);
}

static i32 dot(i16 other_x, i16 other_y) { return (i32)vector_x * other_x + (i32)vector_y * other_y; }

static void rack(u8 b) { x[b] = rack_x[b] * PIXEL, y[b] = rack_y[b] * PIXEL, on_table[b] = 1; }

static i16 slowed(i16 speed) {
    return speed > 0 ? speed - (speed >> 6) - 1 : speed < 0 ? speed + (-speed >> 6) + 1 : 0;
}

/* Returns whether it is still on the table. */
static u8 roll(u8 b) {
    i16 dx = speed_x[b], dy = speed_y[b], to_x = x[b] + dx, to_y = y[b] + dy;
    for (u8 p = 0; p < 6; p++)
        if (size(to_x - pocket_x[p]) < JAWS && size(to_y - pocket_y[p]) < JAWS) return 0;
    if ((u16)to_x > LENGTH) to_x = to_x < 0 ? 0 : LENGTH, dx = dx / 4 - dx;
    if ((u16)to_y > WIDTH) to_y = to_y < 0 ? 0 : WIDTH, dy = dy / 4 - dy;
    x[b] = to_x, y[b] = to_y, speed_x[b] = slowed(dx), speed_y[b] = slowed(dy);
    return 1;
}

static void collide(u8 a, u8 b) {
    i16 apart_x = x[b] - x[a];
    if (size(apart_x) >= DIAMETER) return;
    i16 apart_y = y[b] - y[a];
    if (size(apart_y) >= DIAMETER) return;
    vector_x = apart_x, vector_y = apart_y;
    i32 square = dot(apart_x, apart_y), closing = dot(speed_x[a] - speed_x[b], speed_y[a] - speed_y[b]);
    if (square >= (i32)DIAMETER * DIAMETER || closing <= 0) return;
    /* Equal masses trade the parts of their speeds that lie along the line of centres. */
    scale(closing >> 6, (i16)(square >> 6) + 1);
    speed_x[a] -= vector_x, speed_y[a] -= vector_y;
    speed_x[b] += vector_x, speed_y[b] += vector_y;
    if (first_hit == NO_BALL) first_hit = b;
}

/* Leaves in the vector where the cue ball must go for the straightest pot. */
static u8 aim(void) {
    i32 most = 0;
    i16 best_x = 0, best_y = 0;
    u8 found = 0;
    for (u8 b = CUE + 1; b < BALLS; b++) {
        if (!on_table[b]) continue;
        for (u8 p = 0; p < 6; p++) {
            vector_x = pocket_x[p] - x[b], vector_y = pocket_y[p] - y[b];
            set_length(DIAMETER);
            i16 onwards_x = vector_x, onwards_y = vector_y;
            i16 path_x = x[b] - onwards_x - x[CUE], path_y = y[b] - onwards_y - y[CUE];
            vector_x = path_x, vector_y = path_y;
            set_length(DIAMETER);
            i32 ease = dot(onwards_x, onwards_y);
            if (!found || ease > most) found = 1, most = ease, best_x = path_x, best_y = path_y;
        }
    }
    vector_x = best_x, vector_y = best_y;
    return found;
}

/* Returns whether anything moved. */
static u8 frame(void) {
    u8 moved = 0;
    for (u8 b = 0; b < BALLS; b++) {
        if (!on_table[b] || !(speed_x[b] | speed_y[b])) continue;
        moved = 1;
        if (!roll(b)) {
            on_table[b] = 0;
            if (b != CUE) potted++;
            continue;
        }
        for (u8 other = 0; other < BALLS; other++)
            if (other != b && on_table[other]) collide(b, other);
    }
    return moved;
}

u16 kernel(u16 seed) {
    u8 player = 0;
    random_state = seed;
    for (u8 b = 0; b < BALLS; b++) rack(b);
    for (u8 shot = 0; shot < 4; shot++) {
        if (!on_table[CUE]) rack(CUE);
        if (!aim()) break;
        set_length(300 + (next() >> 1));
        speed_x[CUE] = vector_x, speed_y[CUE] = vector_y + (next() & 7) - 4;
        first_hit = NO_BALL, potted = 0;
        while (frame()) {}
        u8 foul = !on_table[CUE] || first_hit == NO_BALL;
        if (foul || !potted) player ^= 1;
        scores[player] += foul ? 2 : potted;
        digest(first_hit == NO_BALL ? CUE : first_hit);
        for (u8 b = 0; b < BALLS; b++)
            if (on_table[b]) digest(x[b]), digest(y[b]);
    }
    digest(scores[0]);
    digest(scores[1]);
    return DIGEST;
}
