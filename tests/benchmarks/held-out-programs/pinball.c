/* A pinball machine's rules: the interrupt scans the switches and strobes the lamps, and the program scores. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/interrupt.h"
#include "../common/random.h"

enum { COLUMNS = 4, QUEUE = 8 };
enum { LANES, TARGETS, LOCKS, MULTIPLIER };
enum { PLAIN, HURRY, MULTIBALL };

static const u8 segments[10] = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};
static const u8 bit[8] = {1, 2, 4, 8, 16, 32, 64, 128};

/* These stand for the wires of the switches and the port of the lamps. */
static volatile u8 contacts[COLUMNS], port;
static volatile u8 lit[COLUMNS], flashing[COLUMNS], closed[QUEUE], head;
static u8 last[COLUMNS], steady[COLUMNS], ticks;

static u32 score[2];
static u8 bonus[2], boost[2], lanes[2], targets[2], locks[2];
/* `left` is the time of a hurry, or the balls of a multiball. */
static u8 up, mode, left, combo, combo_time, digits[8];

INTERRUPT on_interrupt(void) {
    u8 column = ++ticks % COLUMNS, lamps = lit[column];
    if (ticks & 16) lamps &= ~flashing[column];
    port = lamps;
    /* Contacts bounce, so a change counts only when two scans agree. */
    u8 now = contacts[column], before = last[column], held = steady[column];
    last[column] = now;
    steady[column] = (now & before) | (held & (now | before));
    for (u8 fresh = now & before & ~held, number = column << 3; fresh; fresh >>= 1, number++) {
        if (fresh & 1) {
            u8 at = head;
            closed[at % QUEUE] = number;
            head = at + 1;
        }
    }
}

static void drain(void) {
    if (mode == MULTIBALL) {
        if (--left == 1) mode = PLAIN;
        return;
    }
    score[up] += (u32)(u16)(bonus[up] * (boost[up] + 1)) * 1000;
    bonus[up] = 0, boost[up] = 0;
    up ^= 1, mode = PLAIN;
}

static void hit(u8 number) {
    u16 points;
    switch (number) {
    case 0: case 1: case 2: case 3:
        lanes[up] |= bit[number];
        if (lanes[up] == 15) {
            lanes[up] = 0;
            if (boost[up] < 5) boost[up]++;
        }
        points = 250;
        break;
    case 4: case 5:
        lanes[up] = (lanes[up] << 1 | lanes[up] >> 3) & 15;
        return;
    case 8: case 9: case 10: case 11: case 12:
        targets[up] |= bit[number - 8];
        if (targets[up] == 31 && mode == PLAIN) targets[up] = 0, mode = HURRY, left = 60;
        points = 500;
        break;
    case 16: case 17: case 18: case 19: case 20: case 21:
        points = 110;
        break;
    case 24: case 25: case 26: case 27:
        if (!combo_time)
            combo = 0;
        else if (combo < 4)
            combo++;
        combo_time = 20;
        points = 1000 << combo;
        break;
    case 28: case 29:
        if (mode == PLAIN) {
            if (++locks[up] == 3) locks[up] = 0, mode = MULTIBALL, left = 3;
            points = 2000;
        } else if (mode == HURRY) {
            mode = PLAIN;
            points = left * 500;
        } else {
            points = 25000;
        }
        break;
    case 30:
        drain();
        return;
    default:
        return;
    }
    if (bonus[up] < 255) bonus[up]++;
    if (mode == MULTIBALL) points <<= 1;
    score[up] += points;
}

static void tick(void) {
    if (combo_time) combo_time--;
    if (mode == HURRY && --left == 0) mode = PLAIN;
    lit[LANES] = lanes[up];
    lit[TARGETS] = targets[up];
    lit[LOCKS] = 0x80 | (bit[locks[up]] - 1);
    lit[MULTIPLIER] = bit[boost[up]];
    flashing[LOCKS] = mode == PLAIN ? 0 : 0x80;
}

static void display(void) {
    u32 rest = score[up];
    u8 at = 8;
    do {
        digits[--at] = segments[(u8)(rest % 10)];
        rest /= 10;
    } while (rest && at);
    while (at) digits[--at] = 0;
}

u16 kernel(u16 seed) {
    u8 tail = 0;
    random_state = seed;
    install_handler();
    for (u16 frame = 0; frame < 600; frame++) {
        u8 roll = next();
        /* A ball mostly stays on a switch for a second scan. */
        if (!(frame & 1) || roll < 40) {
            for (u8 column = 0; column < COLUMNS; column++) contacts[column] = 0;
            contacts[roll >> 3 & (COLUMNS - 1)] = bit[roll & 7];
        }
        for (u8 column = 0; column < COLUMNS; column++) {
            raise_interrupt();
            digest(port);
        }
        for (; tail != head; tail++) hit(closed[tail % QUEUE]);
        tick();
        if ((frame & 31) == 31) {
            display();
            for (u8 at = 0; at < 8; at++) digest(digits[at]);
        }
    }
    return DIGEST;
}
