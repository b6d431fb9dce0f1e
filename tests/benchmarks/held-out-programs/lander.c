/* A lunar lander flies by autopilot over fractal mountains, with exhaust sparks and a line of instruments. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

/* Positions are in 64ths of a pixel, and a column of the ground is four pixels wide. */
enum { COLUMNS = 64, PIXEL = 64, COLUMN = 4 * PIXEL, GRAVITY = 2, SPARKS = 8 };

/* The engine's push, sideways and upwards, at each tilt from hard left to hard right. */
static const i8 thrust_x[7] = {-5, -4, -2, 0, 2, 4, 5}, thrust_y[7] = {3, 5, 6, 6, 6, 5, 3};

static u8 heights[COLUMNS + 1], panel[40], cursor, spark_life[SPARKS];
static i16 pad_x, x, y, speed_x, speed_y, spark_x[SPARKS], spark_y[SPARKS], spark_dx[SPARKS], spark_dy[SPARKS];
static i8 tilt;
static u16 fuel;

static i16 size(i16 n) { return n < 0 ? -n : n; }
static i16 limit(i16 n, i16 most) { return n > most ? most : n < -most ? -most : n; }

static void make_moon(void) {
    heights[0] = heights[COLUMNS] = 40;
    for (u8 span = COLUMNS / 2; span; span >>= 1) {
        for (u8 middle = span; middle < COLUMNS; middle += 2 * span) {
            u8 level = (u8)(heights[middle - span] + heights[middle + span]) >> 1;
            level += next() & (2 * span - 1);
            heights[middle] = level > span ? level - span : 0;
        }
    }
    u8 pad = 16 + (next() >> 3), level = heights[pad];
    for (u8 i = 0; i < 5; i++) heights[pad - 2 + i] = level;
    pad_x = pad * COLUMN;
}

static i16 ground(i16 at) {
    if (at < 0) at = 0;
    if (at >= COLUMNS * COLUMN) at = COLUMNS * COLUMN - 1;
    u8 column = at >> 8, along = (u8)at >> 2, left = heights[column];
    i8 slope = heights[column + 1] - left;
    return left * PIXEL + slope * along;
}

static i16 altitude(void) {
    i16 left = ground(x - 3 * PIXEL), right = ground(x + 3 * PIXEL);
    return y - (left > right ? left : right);
}

/* Tilts the ship, and says whether to burn. */
static u8 autopilot(void) {
    i16 offset = pad_x - x, error = limit(offset / 32, 70) - speed_x, clearance = altitude();
    if (size(offset) > COLUMN) {
        /* Away from the pad it keeps above the ground that lies ahead. */
        i16 ahead = x;
        for (u8 look = 0; look < 3; look++) {
            ahead += speed_x * 8;
            i16 above = y - ground(ahead);
            if (above < clearance) clearance = above;
        }
        clearance -= 12 * PIXEL;
    }
    i16 fall = clearance / 32;
    if (fall > 70) fall = 70;
    i8 wanted = limit(error / 4, 3);
    if (wanted > tilt) tilt++;
    if (wanted < tilt) tilt--;
    return speed_y < -fall - 10 || size(error) > 24;
}

static void exhaust(u8 angle) {
    for (u8 i = 0; i < SPARKS; i++) {
        if (spark_life[i]) continue;
        spark_x[i] = x, spark_y[i] = y, spark_life[i] = 10;
        spark_dx[i] = speed_x - thrust_x[angle] * 16 + (next() >> 3) - 16;
        spark_dy[i] = speed_y - thrust_y[angle] * 16;
        return;
    }
}

static void fly(void) {
    u8 burn = autopilot() && fuel, angle = tilt + 3;
    if (burn) {
        speed_x += thrust_x[angle], speed_y += thrust_y[angle];
        fuel = fuel > 3 ? fuel - 3 : 0;
    }
    speed_y -= GRAVITY;
    x += speed_x, y += speed_y;
    if (burn) exhaust(angle);
}

static void move_sparks(void) {
    for (u8 i = 0; i < SPARKS; i++) {
        if (!spark_life[i]) continue;
        spark_life[i]--;
        spark_x[i] += spark_dx[i], spark_y[i] += spark_dy[i];
        if (spark_y[i] < ground(spark_x[i])) spark_dy[i] = size(spark_dy[i]) >> 1;
        digest((spark_x[i] ^ spark_y[i]) >> 6);
    }
}

static void print(const char *text) {
    while (*text) panel[cursor++] = *text++;
}

static void field(const char *label, i16 number, u8 width) {
    u8 letters[6], count = 0;
    u16 rest = size(number);
    print(label);
    do letters[count++] = '0' + rest % 10;
    while (rest /= 10);
    if (number < 0) letters[count++] = '-';
    for (; width > count; width--) panel[cursor++] = ' ';
    while (count) panel[cursor++] = letters[--count];
}

static void show_panel(void) {
    while (cursor < 40) panel[cursor++] = ' ';
    cursor = 0;
    for (u8 i = 0; i < 40; i++) digest(panel[i]);
}

static void mission(void) {
    i16 height = 0;
    make_moon();
    x = (64 + (next() >> 1)) * PIXEL, y = 110 * PIXEL;
    speed_x = 30, speed_y = 0, tilt = 0, fuel = 600;
    for (u8 frame = 0; frame < 250; frame++) {
        fly();
        move_sparks();
        height = altitude();
        if (height <= 0) break;
        if (frame & 15) continue;
        field("ALT", height >> 6, 4), field(" ACROSS", speed_x, 4), field(" UP", speed_y, 4), field(" FUEL", fuel, 4);
        show_panel();
    }
    if (height > 0)
        print("OUT OF TIME");
    else if (speed_y < -24 || size(speed_x) > 12 || size(tilt) > 1)
        field("YOU MADE A CRATER ", size(speed_y), 0), print(" FEET DEEP");
    else if (size(pad_x - x) > COLUMN)
        print("YOU MISSED THE PAD");
    else
        field("A FINE LANDING: ", 500 + fuel * 2, 0), print(" POINTS");
    show_panel();
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 i = 0; i < 3; i++) mission();
    return DIGEST;
}
