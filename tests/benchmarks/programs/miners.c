/* A crowd of small miners that walk, dig and build through a landscape of single pixels to reach a door. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { WIDTH = 128, HEIGHT = 64, STRIDE = 16, CROWD = 10, SLABS = 7, ORDERS = 5, NOWHERE = 255 };
enum { HATCH_X = 14, HATCH_Y = 4, DOOR_X = 112, DOOR_Y = 55 };
enum { GONE, WALKING, FALLING, DIGGING, BASHING, BUILDING, BLOCKING };

static const u8 bits[8] = {0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01};
static const u8 slab_left[SLABS] = {2, 58, 8, 44, 78, 84, 122}, slab_top[SLABS] = {14, 4, 34, 22, 34, 56, 44};
static const u8 slab_right[SLABS] = {62, 62, 70, 54, 100, 126, 126}, slab_bottom[SLABS] = {20, 14, 38, 34, 38, 60, 56};
/* The player's clicks: the first to walk by each spot gets the job. */
static const u8 order_x[ORDERS] = {30, 42, 12, 68, 92}, order_y[ORDERS] = {13, 33, 33, 33, 33};
static const u8 order_job[ORDERS] = {DIGGING, BASHING, BLOCKING, BUILDING, DIGGING};
static const u8 order_count[ORDERS] = {0, 0, 150, 5, 0};

static u8 land[HEIGHT][STRIDE], given[ORDERS], blocker_x, blocker_y, saved, lost;
/* The count is of pixels fallen, of bricks left or of a blocker's frames. */
static u8 xs[CROWD], ys[CROWD], jobs[CROWD], counts[CROWD], ages[CROWD];
static i8 facings[CROWD];

static u8 is_solid(u8 x, u8 y) {
    if (x >= WIDTH || y >= HEIGHT) return 0;
    return land[y][x >> 3] & bits[x & 7];
}

static void fill_in(u8 x, u8 y) { land[y][x >> 3] |= bits[x & 7]; }

/* Returns whether there was anything to take away. */
static u8 carve(u8 x, u8 y) {
    if (!is_solid(x, y)) return 0;
    land[y][x >> 3] ^= bits[x & 7];
    return 1;
}

static void fall(u8 i) { jobs[i] = FALLING, counts[i] = 0; }

static void walk(u8 i) {
    u8 x = xs[i] + facings[i], y = ys[i], rise = 0;
    while (is_solid(x, y - rise)) {
        if (++rise < 4) continue;
        facings[i] = -facings[i];
        return;
    }
    xs[i] = x;
    if (rise) {
        ys[i] = y - rise;
        return;
    }
    for (u8 drop = 0; drop < 3; drop++, y++) {
        if (!is_solid(x, y + 1)) continue;
        ys[i] = y;
        return;
    }
    fall(i);
}

static void dig(u8 i) {
    u8 x = xs[i] - 2, y = ys[i] + 1, found = 0;
    for (u8 n = 0; n < 5; n++) found |= carve(x++, y);
    if (found)
        ys[i] = y;
    else
        fall(i);
}

static void bash(u8 i) {
    i8 facing = facings[i];
    u8 x = (xs[i] += facing) + facing, y = ys[i];
    for (u8 n = 0; n < 6; n++) carve(x, y - n);
    for (u8 n = 0; n < 3; n++)
        if (is_solid(x += facing, y)) return;
    jobs[i] = WALKING;
}

static void build(u8 i) {
    if (!counts[i]) {
        jobs[i] = WALKING;
        return;
    }
    for (u8 n = 0, x = xs[i]; n < 4; n++) fill_in(x += facings[i], ys[i]);
    xs[i] += 2 * facings[i];
    ys[i]--;
    counts[i]--;
}

static void explode(u8 i) {
    for (u8 row = 0, y = ys[i] - 3; row < 6; row++, y++)
        for (u8 column = 0, x = xs[i] - 3; column < 7; column++, x++) carve(x, y);
}

/* Returns whether the miner is still there. */
static u8 step(u8 i) {
    u8 works = !(++ages[i] & 3);
    switch (jobs[i]) {
    case WALKING: walk(i); break;
    case FALLING:
        if (!is_solid(xs[i], ys[i] + 1)) {
            ys[i]++, counts[i]++;
        } else if (counts[i] > 24) {
            lost++;
            return 0;
        } else {
            jobs[i] = WALKING;
        }
        break;
    case BLOCKING:
        if (counts[i]--) break;
        explode(i);
        lost++;
        return 0;
    case DIGGING:
        if (works) dig(i);
        break;
    case BASHING:
        if (works) bash(i);
        break;
    default:
        if (works) build(i);
    }
    if (xs[i] == DOOR_X && ys[i] == DOOR_Y)
        saved++;
    else if (ys[i] >= HEIGHT || xs[i] >= WIDTH)
        lost++;
    else
        return 1;
    return 0;
}

static void take_order(u8 i) {
    u8 x = xs[i];
    for (u8 order = 0; order < ORDERS; order++) {
        if (order_x[order] != x || order_y[order] != ys[i] || given[order]) continue;
        given[order] = 1;
        jobs[i] = order_job[order], counts[i] = order_count[order];
        return;
    }
}

static void run_frame(void) {
    u8 stop_x = blocker_x, stop_y = blocker_y;
    blocker_y = NOWHERE;
    for (u8 i = 0; i < CROWD; i++) {
        if (jobs[i] == GONE) continue;
        if (jobs[i] == WALKING) {
            if (ys[i] == stop_y && (u8)(xs[i] + 3 * facings[i]) == stop_x) facings[i] = -facings[i];
            take_order(i);
        }
        if (!step(i)) {
            jobs[i] = GONE;
            continue;
        }
        if (jobs[i] == BLOCKING) blocker_x = xs[i], blocker_y = ys[i];
        digest(xs[i] ^ ys[i]);
        digest((jobs[i] - WALKING) * 8 + (ages[i] & 3) + (facings[i] < 0 ? 4 : 0));
    }
}

u16 kernel(u16 seed) {
    random_state = seed, blocker_y = NOWHERE;
    for (u8 i = 0; i < SLABS; i++) {
        for (u8 x = slab_left[i]; x < slab_right[i]; x++) {
            u8 bottom = slab_bottom[i] + (next() >> 7);
            for (u8 y = slab_top[i]; y < bottom; y++) fill_in(x, y);
        }
    }
    u8 released = 0;
    for (u16 frame = 0; frame < 300; frame++) {
        if (!(frame & 15) && released < CROWD) {
            xs[released] = HATCH_X, ys[released] = HATCH_Y;
            facings[released] = next() < 220 ? 1 : -1;
            fall(released++);
        }
        run_frame();
    }
    return DIGEST ^ ((u16)lost << 8 | saved);
}
