/* A pen plotter: the program turns commands into strokes, and the interrupt steps the motors along them. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/interrupt.h"
#include "../common/random.h"

enum { QUEUE = 8, PAPER_X = 300, PAPER_Y = 200, PEN_UP = 0 };
enum { IDLE, SETTLING, MOVING };

static const char job[] = "SP1;PU;PA10,10;ER90,60;PR8,8;PD;PR12,25,12,-10,12,22,12,-30,12,18;PU;PA14,74;LB1986;"
                          "SP2;PA70,40;CI16;ZZ4;PR-9,-9;PD;PR18,18;PU;SP3;PR5,-45;LB23.5;PA40,-30;PD;PR0,25;PU;LB407;";
static const i8 sines[16] = {0, 24, 45, 59, 64, 59, 45, 24, 0, -24, -45, -59, -64, -59, -45, -24};
/* Each glyph is one line through the keys of a number pad: 1 is bottom left, and 9 top right. */
static const char glyphs[11][8] = {"17931",  "28",  "796413",  "7964631", "74693", "974631",
                                   "971364", "792", "4793146", "139746",  "12"};
static const u8 key_x[9] = {0, 3, 6, 0, 3, 6, 0, 3, 6}, key_y[9] = {0, 0, 0, 5, 5, 5, 10, 10, 10};
/* The coils to drive at each half step of a motor. */
static const u8 coils[8] = {1, 3, 2, 6, 4, 12, 8, 9};

static volatile i16 stroke_x[QUEUE], stroke_y[QUEUE];
static volatile u8 stroke_pen[QUEUE], queued, finished, port;

static i16 position[2];
static i8 direction[2];
static u16 distance[2], error[2], length, steps_left;
static u8 state, held_pen, settling;

static i16 origin_x, origin_y, at_x, at_y, first, second;
static u8 pen = 1, down, cursor;

static void aim(u8 motor, i16 target) {
    i16 way = target - position[motor];
    if (way > 0)
        direction[motor] = 1, distance[motor] = way;
    else
        direction[motor] = -1, distance[motor] = -way;
}

static u8 step(u8 motor) {
    error[motor] += distance[motor];
    if (error[motor] >= length) error[motor] -= length, position[motor] += direction[motor];
    return coils[position[motor] & 7];
}

static void start(u8 slot) {
    u8 wanted = stroke_pen[slot];
    aim(0, stroke_x[slot]);
    aim(1, stroke_y[slot]);
    steps_left = length = distance[0] > distance[1] ? distance[0] : distance[1];
    error[0] = error[1] = length >> 1;
    /* A pen bounces when it is raised or lowered. */
    state = wanted == held_pen ? MOVING : SETTLING;
    held_pen = wanted, settling = 3 + wanted;
}

INTERRUPT on_interrupt(void) {
    switch (state) {
    case IDLE:
        if (queued != finished) start(finished & (QUEUE - 1));
        break;
    case SETTLING:
        if (settling)
            settling--;
        else
            state = MOVING;
        break;
    case MOVING:
        if (steps_left)
            steps_left--, port = step(0) << 4 | step(1);
        else
            finished++, state = IDLE;
    }
}

static void wait_until_backlog(u8 most) {
    while ((u8)(queued - finished) > most) {
        raise_interrupt();
        digest(port);
    }
}

static void go(i16 x, i16 y, u8 draws) {
    at_x = x, at_y = y;
    wait_until_backlog(QUEUE - 1);
    u8 slot = queued & (QUEUE - 1);
    stroke_x[slot] = x < 0 ? 0 : x > PAPER_X ? PAPER_X : x;
    stroke_y[slot] = y < 0 ? 0 : y > PAPER_Y ? PAPER_Y : y;
    stroke_pen[slot] = draws ? pen : PEN_UP;
    queued++;
}

static u8 argument(i16 *result) {
    u8 negative = 0, digit;
    i16 number = 0;
    if (job[cursor] == ',') cursor++;
    if (job[cursor] == '-') cursor++, negative = 1;
    u8 from = cursor;
    for (; (digit = job[cursor] - '0') < 10; cursor++) number = number * 10 + digit;
    *result = negative ? -number : number;
    return cursor != from;
}

static u8 pair(void) { return argument(&first) && argument(&second); }

static void circle(i16 radius) {
    i16 x = at_x, y = at_y;
    for (u8 angle = 0; angle <= 16; angle++)
        go(x + (radius * sines[(angle + 4) & 15] >> 6), y + (radius * sines[angle & 15] >> 6), angle);
    go(x, y, 0);
}

static void label(void) {
    for (; job[cursor] != ';'; cursor++) {
        i16 x = at_x, y = at_y;
        u8 digit = job[cursor] - '0';
        const char *glyph = glyphs[digit < 10 ? digit : 10];
        for (u8 i = 0; glyph[i]; i++) {
            u8 key = glyph[i] - '1';
            go(x + key_x[key], y + key_y[key], i);
        }
        go(x + 9, y, 0);
    }
}

#define NAME(a, b) ((a) << 8 | (b))

static u8 obey(void) {
    u16 name = NAME(job[cursor], job[cursor + 1]);
    i16 x = at_x, y = at_y;
    cursor += 2;
    switch (name) {
    case NAME('S', 'P'):
        if (!argument(&first)) return 0;
        pen = first;
        break;
    case NAME('P', 'U'): down = 0; break;
    case NAME('P', 'D'): down = 1; break;
    case NAME('P', 'A'):
        while (pair()) go(origin_x + first, origin_y + second, down);
        break;
    case NAME('P', 'R'):
        while (pair()) go(at_x + first, at_y + second, down);
        break;
    case NAME('E', 'R'):
        if (!pair()) return 0;
        go(x + first, y, 1), go(x + first, y + second, 1), go(x, y + second, 1), go(x, y, 1);
        break;
    case NAME('C', 'I'):
        if (!argument(&first)) return 0;
        circle(first);
        break;
    case NAME('L', 'B'): label(); break;
    default: return 0;
    }
    return 1;
}

u16 kernel(u16 seed) {
    random_state = seed;
    install_handler();
    for (u8 copy = 0; copy < 2; copy++) {
        origin_x = next();
        origin_y = next() >> 3;
        for (cursor = 0; job[cursor]; cursor++) {
            u8 letter = job[cursor];
            if (!obey()) digest(letter);
            while (job[cursor] != ';') cursor++;
        }
    }
    wait_until_backlog(0);
    return DIGEST;
}
