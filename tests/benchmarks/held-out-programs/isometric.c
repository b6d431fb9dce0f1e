/* An isometric room: solid things push each other and fall, and are drawn from back to front through masks. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { THINGS = 9, ROOM = 40, COLUMNS = 12, LINES = 80 };
enum { X, Y, Z };
enum { BLOCK, CHEST, HERO, GUARD };

static const u8 kinds[THINGS] = {GUARD, CHEST, BLOCK, CHEST, HERO, CHEST, BLOCK, CHEST, GUARD};
static const u8 widths[4] = {8, 6, 4, 4}, heights[4] = {4, 4, 7, 7}, sprites[4] = {0, 8, 16, 16};
/* Rows of pixels. The mask is the outline filled in. */
static const u8 images[24] = {0x18, 0x66, 0x81, 0xe7, 0xf9, 0xf1, 0x76, 0x18, 0x18, 0x7e, 0xe7, 0x99,
                              0xa5, 0x89, 0x6e, 0x18, 0x18, 0x24, 0x18, 0x7e, 0x99, 0x18, 0x24, 0x66};
static const u8 masks[24] = {0x18, 0x7e, 0xff, 0xff, 0xff, 0xff, 0x7e, 0x18, 0x18, 0x7e, 0xff, 0xff,
                             0xff, 0xff, 0x7e, 0x18, 0x3c, 0x7e, 0x7e, 0xff, 0xff, 0x7e, 0x7e, 0xff};

static u8 low[3][THINGS], high[3][THINGS], heading[THINGS], lift[THINGS], order[THINGS], tops[THINGS], bumps;
static u8 screen[LINES * COLUMNS];
/* The move that `push` tries. */
static u8 *axis_low, *axis_high;
static i8 step;

static void furnish(void) {
    u8 who = 0;
    for (u8 y = 5; y < 35; y += 10) {
        for (u8 x = 5; x < 35; x += 10, who++) {
            u8 kind = kinds[who];
            low[X][who] = x + (next() & 1), high[X][who] = low[X][who] + widths[kind];
            low[Y][who] = y + (next() & 1), high[Y][who] = low[Y][who] + widths[kind];
            low[Z][who] = next() & 3, high[Z][who] = low[Z][who] + heights[kind];
            heading[who] = next() >> 6;
        }
    }
}

static u8 before(u8 a, u8 b) { return high[X][a] <= low[X][b] || high[Y][a] <= low[Y][b] || high[Z][a] <= low[Z][b]; }

/* Moves a thing, and any chests in its way, if nothing else stops them. */
static u8 push(u8 who) {
    u8 from = axis_low[who] + step, to = axis_high[who] + step;
    if (from == 255 || to > ROOM) return 0;
    axis_low[who] = from, axis_high[who] = to;
    for (u8 other = 0; other < THINGS; other++) {
        if (other == who || before(who, other) || before(other, who)) continue;
        if (kinds[other] == CHEST && push(other)) continue;
        axis_low[who] -= step, axis_high[who] -= step;
        bumps++;
        return 0;
    }
    return 1;
}

static u8 move(u8 who, u8 axis, i8 by) {
    axis_low = low[axis], axis_high = high[axis], step = by;
    return push(who);
}

static void update(u8 who) {
    u8 kind = kinds[who], standing = 0, way = heading[who];
    if (kind == BLOCK) return;
    if (lift[who])
        lift[who]--, move(who, Z, 1);
    else
        standing = !move(who, Z, -1);
    if (kind == CHEST || move(who, way & 1, way & 2 ? -1 : 1) || !standing) return;
    if (kind == HERO && next() < 160)
        lift[who] = 5;
    else
        heading[who] = (way + 1) & 3;
}

static u8 hides_nothing(u8 front, u8 done) {
    for (u8 i = done; i < THINGS; i++) {
        u8 back = order[i];
        if (before(back, front) && !before(front, back)) return 0;
    }
    return 1;
}

static void sort(void) {
    for (u8 i = 0; i < THINGS; i++) order[i] = i;
    for (u8 done = 0; done < THINGS - 1; done++) {
        /* Three things can hide each other in a ring, and then any will do. */
        for (u8 i = done; i < THINGS; i++) {
            u8 who = order[i];
            if (hides_nothing(who, done)) {
                order[i] = order[done], order[done] = who;
                break;
            }
        }
    }
}

/* Returns the first line that it drew on. */
static u8 draw(u8 who) {
    u8 x = low[X][who], y = low[Y][who];
    u8 left = ROOM + x - y, top = ROOM - 4 - low[Z][who] + ((u8)(x + y) >> 1);
    u8 shift = 8 - (left & 7), row = sprites[kinds[who]];
    u8 *at = screen + top * COLUMNS + (left >> 3);
    for (u8 i = 0; i < 8; i++, row++, at += COLUMNS) {
        u16 keep = ~((u16)masks[row] << shift), image = (u16)images[row] << shift;
        at[0] = (at[0] & (keep >> 8)) | (image >> 8);
        at[1] = (at[1] & keep) | image;
    }
    return top;
}

u16 kernel(u16 seed) {
    random_state = seed;
    furnish();
    for (u8 frame = 0; frame < 36; frame++) {
        for (u8 who = 0; who < THINGS; who++) update(who);
        memset(screen, 0, sizeof(screen));
        sort();
        for (u8 i = 0; i < THINGS; i++) tops[i] = draw(order[i]);
        for (u8 i = 0; i < THINGS; i++) {
            u8 sum = tops[i];
            const u8 *line = screen + (sum + 4) * COLUMNS;
            for (u8 column = 0; column < COLUMNS; column++) sum ^= line[column];
            digest(sum);
        }
    }
    digest(bumps);
    return DIGEST;
}
