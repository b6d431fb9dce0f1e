/* A desktop: the interrupt follows the mouse, and windows are raised, dragged and redrawn where they show. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/interrupt.h"

enum { COLUMNS = 40, ROWS = 25, WINDOWS = 4, GESTURES = 14, BUTTON = 0x10 };
enum { RELEASED, TITLE, CORNER, NOTHING };

/* Where the hand takes the mouse next. It holds the button on the way to every second place. */
static const u8 gesture_x[GESTURES] = {6, 16, 33, 37, 8, 3, 29, 25, 25, 14, 30, 31, 2, 3};
static const u8 gesture_y[GESTURES] = {2, 7, 14, 20, 12, 6, 15, 12, 4, 1, 20, 21, 9, 9};
/* A wheel's two signals give its step, by what they were and what they are. */
static const i8 steps[16] = {0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0};
static const u8 x_signals[4] = {0, 1, 3, 2}, y_signals[4] = {0, 4, 12, 8};
static const char *const titles[WINDOWS] = {"=Drive A", "=Notes", "=Calculator", "=Control panel"};
static const u8 title_lengths[WINDOWS] = {8, 6, 11, 14};

/* This stands for the port that the mouse is in. */
static volatile u8 port;
/* It moves by half a character at a time. */
static volatile u8 mouse_x, mouse_y, mouse_port;

static u8 lefts[WINDOWS] = {2, 18, 5, 14}, tops[WINDOWS] = {2, 4, 12, 17};
static u8 rights[WINDOWS] = {20, 34, 17, 36}, bottoms[WINDOWS] = {11, 15, 22, 24};
static u8 fillers[WINDOWS] = {0, 'A', '0', 0};
/* From the front. */
static u8 order[WINDOWS] = {0, 1, 2, 3};
static u8 grip, grip_offset, screen[ROWS * COLUMNS];

INTERRUPT on_interrupt(void) {
    u8 now = port, before = mouse_port;
    u8 x = mouse_x + steps[(before & 3) << 2 | (now & 3)];
    u8 y = mouse_y + steps[(before & 12) | (now >> 2 & 3)];
    if (x < 2 * COLUMNS) mouse_x = x;
    if (y < 2 * ROWS) mouse_y = y;
    mouse_port = now;
}

static inline u8 least(u8 a, u8 b) { return a < b ? a : b; }

static inline u8 most(u8 a, u8 b) { return a > b ? a : b; }

static void draw(u8 w, u8 left, u8 top, u8 right, u8 bottom) {
    u8 *row = screen + top * COLUMNS;
    for (u8 y = top; y < bottom; y++, row += COLUMNS) {
        if (y == tops[w]) {
            const char *title = titles[w];
            u8 length = title_lengths[w];
            for (u8 x = left, i = left - lefts[w]; x < right; x++, i++) row[x] = i < length ? title[i] : '=';
            continue;
        }
        u8 is_last = y == (u8)(bottoms[w] - 1), filler = is_last ? '-' : fillers[w] + (y - tops[w]);
        for (u8 x = left; x < right; x++) row[x] = filler;
        if (left == lefts[w]) row[left] = '|';
        if (right == rights[w]) row[right - 1] = is_last ? '/' : '|';
    }
}

static void draw_whole(u8 w) { draw(w, lefts[w], tops[w], rights[w], bottoms[w]); }

/* Draws the windows from `depth` back, except the front one, which the caller has drawn. */
static void redraw(u8 depth, u8 left, u8 top, u8 right, u8 bottom) {
    while (depth < WINDOWS) {
        u8 w = order[depth];
        u8 l = most(left, lefts[w]), t = most(top, tops[w]), r = least(right, rights[w]), b = least(bottom, bottoms[w]);
        depth++;
        if (l >= r || t >= b) continue;
        if (depth > 1) draw(w, l, t, r, b);
        if (top < t) redraw(depth, left, top, right, t);
        if (left < l) redraw(depth, left, t, l, b);
        if (r < right) redraw(depth, r, t, right, b);
        if (b < bottom) redraw(depth, left, b, right, bottom);
        return;
    }
    for (u8 *row = screen + top * COLUMNS; top < bottom; top++, row += COLUMNS)
        for (u8 x = left; x < right; x++) row[x] = ':';
}

static u8 press(u8 x, u8 y) {
    for (u8 depth = 0; depth < WINDOWS; depth++) {
        u8 w = order[depth];
        if (x < lefts[w] || x >= rights[w] || y < tops[w] || y >= bottoms[w]) continue;
        if (depth) {
            for (u8 i = depth; i; i--) order[i] = order[i - 1];
            order[0] = w;
            draw_whole(w);
        }
        if (y == tops[w]) {
            grip_offset = x - lefts[w];
            return TITLE;
        }
        return x + 1 == rights[w] && y + 1 == bottoms[w] ? CORNER : NOTHING;
    }
    return NOTHING;
}

static void drag(u8 x, u8 y) {
    u8 w = order[0], left = lefts[w], top = tops[w], right = rights[w], bottom = bottoms[w];
    if (grip == TITLE) {
        u8 width = right - left, height = bottom - top;
        lefts[w] = least(x > grip_offset ? x - grip_offset : 0, COLUMNS - width);
        tops[w] = least(y, ROWS - height);
        rights[w] = lefts[w] + width;
        bottoms[w] = tops[w] + height;
    } else {
        rights[w] = most(x + 1, left + 6);
        bottoms[w] = most(y + 1, top + 3);
    }
    if (rights[w] == right && bottoms[w] == bottom) return;
    draw_whole(w);
    redraw(0, left, top, right, bottom);
}

static void follow(u8 x, u8 y) {
    if (!(mouse_port & BUTTON))
        grip = RELEASED;
    else if (grip == RELEASED)
        grip = press(x, y);
    else if (grip != NOTHING)
        drag(x, y);
}

static u8 towards(u8 from, u8 to) {
    if (from < to) return from + 1;
    if (from > to) return from - 1;
    return from;
}

u16 kernel(u16 seed) {
    fillers[0] = fillers[3] = 'a' + (seed & 3);
    draw_whole(0);
    redraw(0, 0, 0, COLUMNS, ROWS);
    install_handler();
    u8 x = 0, y = 0;
    for (u8 i = 0; i < GESTURES; i++) {
        u8 to_x = 2 * gesture_x[i], to_y = 2 * gesture_y[i], button = i & 1 ? BUTTON : 0;
        for (;;) {
            port = x_signals[x & 3] | y_signals[y & 3] | button;
            raise_interrupt();
            u8 column = mouse_x >> 1, row = mouse_y >> 1;
            follow(column, row);
            digest(screen[row * COLUMNS + column]);
            if (x == to_x && y == to_y) break;
            x = towards(x, to_x);
            y = towards(y, to_y);
        }
        if (button)
            for (u16 cell = 0; cell < ROWS * COLUMNS; cell++) digest(screen[cell]);
    }
    return DIGEST;
}
