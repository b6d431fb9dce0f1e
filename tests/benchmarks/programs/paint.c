/* A paint program: patterned boxes and discs, a spray, a brush cut from the picture, undo and a magnifier. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

/* Oscar64 gets `memmove` wrong here. */
#ifndef __OSCAR64C__
void *memcpy(void *to, const void *from, size_t size);
#endif

enum { WIDTH = 128, HEIGHT = 48, STRIDE = 16, SIZE = STRIDE * HEIGHT, BRUSH_ROWS = 12 };
enum { REPLACE, OVER, INVERT, ERASE };

static const u8 patterns[16] = {0xff, 0xff, 0xff, 0xff, 0xaa, 0x55, 0xaa, 0x55,
                                0x88, 0x44, 0x22, 0x11, 0xff, 0x80, 0xff, 0x08};
static const u8 bits[8] = {0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01};
static const u8 left_masks[8] = {0xff, 0x7f, 0x3f, 0x1f, 0x0f, 0x07, 0x03, 0x01};
static const u8 right_masks[8] = {0x80, 0xc0, 0xe0, 0xf0, 0xf8, 0xfc, 0xfe, 0xff};
static const u8 reversed[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
static const u8 reversed_high[16] = {0, 128, 64, 192, 32, 160, 96, 224, 16, 144, 80, 208, 48, 176, 112, 240};

static u8 picture[SIZE], before[SIZE], has_brush, pattern, mode, at_x, at_y;
static u16 brush[BRUSH_ROWS];

static inline u8 *row_at(u8 y) { return picture + y * STRIDE; }

static u8 apply(u8 byte, u8 ink, u8 mask) {
    ink &= mask;
    switch (mode) {
    case REPLACE: return (byte & ~mask) | ink;
    case OVER: return byte | ink;
    case INVERT: return byte ^ ink;
    default: return byte & ~ink;
    }
}

static void span(u8 y, u8 left, u8 right) {
    if (y >= HEIGHT) return;
    if (right >= WIDTH) right = WIDTH - 1;
    u8 *row = row_at(y);
    u8 ink = patterns[pattern | (y & 3)], mask = left_masks[left & 7], last = right >> 3;
    for (u8 i = left >> 3; i < last; i++) {
        row[i] = apply(row[i], ink, mask);
        mask = 0xff;
    }
    row[last] = apply(row[last], ink, mask & right_masks[right & 7]);
}

static void box(u8 width, u8 height) {
    for (u8 y = at_y; height; height--) span(y++, at_x, at_x + width);
}

static void disc(u8 radius) {
    u8 half = radius, odd = 2 * radius - 1;
    /* What is left of the radius's square. */
    u8 slack = radius;
    for (u8 dy = 0;; dy++) {
        u8 left = at_x > half ? at_x - half : 0, right = at_x + half;
        if (dy) span(at_y - dy, left, right);
        span(at_y + dy, left, right);
        if (dy == radius) return;
        u8 cost = 2 * dy + 1;
        for (; slack < cost; half--) slack += odd, odd -= 2;
        slack -= cost;
    }
}

static void spray(void) {
    for (u8 i = 0; i < 40; i++) {
        u8 x = at_x + (next() >> 4) - 8;
        u8 y = at_y + (next() & 15) - 8;
        if (x >= WIDTH || y >= HEIGHT) continue;
        u8 *byte = row_at(y) + (x >> 3);
        *byte = apply(*byte, 0xff, bits[x & 7]);
    }
}

static u8 rows_in_reach(void) { return at_y > HEIGHT - BRUSH_ROWS ? HEIGHT - at_y : BRUSH_ROWS; }

static void cut(void) {
    u8 column = at_x >> 3, shift = at_x & 7, rows = rows_in_reach(), i;
    const u8 *from = row_at(at_y) + column;
    for (i = 0; i < rows; i++, from += STRIDE) {
        u8 second = column < STRIDE - 1 ? from[1] : 0, third = column < STRIDE - 2 ? from[2] : 0;
        brush[i] = (u16)((u16)from[0] << 8 | second) << shift | third >> (8 - shift);
    }
    for (; i < BRUSH_ROWS; i++) brush[i] = 0;
    has_brush = 1;
}

static void stamp(void) {
    if (!has_brush) return;
    u8 column = at_x >> 3, shift = at_x & 7, rows = rows_in_reach(), mask = left_masks[shift];
    u8 *to = row_at(at_y) + column;
    for (u8 i = 0; i < rows; i++, to += STRIDE) {
        u16 shifted = brush[i] >> shift;
        to[0] = apply(to[0], shifted >> 8, mask);
        if (column < STRIDE - 1) to[1] = apply(to[1], shifted, 0xff);
        if (column < STRIDE - 2) to[2] = apply(to[2], (u8)brush[i] << (8 - shift), ~mask);
    }
}

static inline u8 reverse(u8 byte) { return reversed_high[byte & 15] | reversed[byte >> 4]; }

static void mirror(void) {
    u8 *row = picture;
    for (u8 y = 0; y < HEIGHT; y++, row += STRIDE) {
        for (u8 left = 0, right = STRIDE - 1; left < STRIDE / 2; left++, right--) {
            u8 byte = reverse(row[left]);
            row[left] = reverse(row[right]);
            row[right] = byte;
        }
    }
}

static void undo(void) {
    for (u16 i = 0; i < SIZE; i++) {
        u8 byte = picture[i];
        picture[i] = before[i];
        before[i] = byte;
    }
}

static void obey(u8 tool, u8 size) {
    if (tool < 4)
        box(size >> 2, 4 + (size & 15));
    else if (tool < 7)
        disc(3 + (size >> 4));
    else if (tool < 9)
        spray();
    else if (tool < 11)
        cut();
    else if (tool < 14)
        stamp();
    else if (tool == 14)
        mirror();
    else
        undo();
}

/* Shows the pixels by the pointer as characters. */
static void magnify(void) {
    u8 left = at_x < WIDTH - 8 ? at_x : WIDTH - 8, end = left + 8;
    const u8 *row = row_at(at_y < HEIGHT - 6 ? at_y : HEIGHT - 6);
    for (u8 y = 0; y < 6; y++, row += STRIDE)
        for (u8 x = left; x < end; x++) digest(row[x >> 3] & bits[x & 7] ? '#' : '.');
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 step = 0; step < 64; step++) {
        if (!(step & 7)) memcpy(before, picture, SIZE);
        at_x = next() >> 1;
        at_y = next() % HEIGHT;
        u8 tool = next(), size = next(), style = next();
        pattern = (style & 3) << 2;
        mode = style >> 6;
        obey(tool & 15, size);
        magnify();
    }
    for (u16 i = 0; i < SIZE; i++) digest(picture[i]);
    return DIGEST;
}
