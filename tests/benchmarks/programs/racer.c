/* A racing game with a road in perspective, whose raster interrupt splits the screen and times the laps. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/interrupt.h"
#include "../common/random.h"

enum { COLUMNS = 40, ROWS = 10, RIVALS = 5, LAP = 2048 };
enum { SKY, ROAD, PANEL };

/* How far ahead each row of the screen looks, from the bottom up. */
static const u8 depths[ROWS] = {0, 6, 14, 24, 36, 52, 74, 104, 150, 220};
static const u8 half_widths[ROWS] = {15, 13, 12, 10, 9, 7, 6, 4, 3, 2};
/* The bend of each 256 units of the track, and how fast rivals take it. */
static const i8 bends[8] = {0, 3, 6, 0, -4, -7, 2, 0};
static const u8 limits[8] = {150, 126, 102, 150, 118, 94, 134, 150};
static const u8 pulls[4] = {9, 6, 4, 2}, tops[4] = {60, 120, 180, 240};

/* Each part of the time is two decimal digits. */
static volatile u8 seconds, hundredths, shown_horizon, shown_grass;
/* These stand for the video chip's registers: the next raster line, the colour and the scroll. */
static volatile u8 registers[3];
static u8 band, speed, gear, horizon, rival_speed[RIVALS], screen[ROWS][COLUMNS], panel[8];
/* The road's edges are at -64 and 64. */
static i8 side, rival_side[RIVALS];
static u16 distance, rival_distance[RIVALS], best;

static u8 add_decimal(u8 digits, u8 amount) {
    digits += amount;
    return (digits & 15) > 9 ? digits + 6 : digits;
}

INTERRUPT on_interrupt(void) {
    if (band == SKY) {
        registers[0] = 120, registers[1] = 14, registers[2] = shown_horizon & 7;
        band = ROAD;
    } else if (band == ROAD) {
        registers[0] = 200, registers[1] = shown_grass, registers[2] = 0;
        band = PANEL;
    } else {
        u8 digits = add_decimal(hundredths, 2);
        if (digits == 0xa0) {
            digits = 0;
            seconds = add_decimal(seconds, 1);
        }
        hundredths = digits;
        registers[0] = 50, registers[1] = 0, registers[2] = 0;
        band = SKY;
    }
}

static inline u8 stretch(u16 at) { return (u8)(at >> 8) & 7; }

static inline u16 gap_to(u8 rival) { return (rival_distance[rival] - distance) & (LAP - 1); }

static inline u8 is_off_road(void) { return side < -64 || side > 64; }

static i8 clamp(i16 value, i8 low, i8 high) {
    if (value < low) return low;
    if (value > high) return high;
    return value;
}

static void drive(void) {
    speed += pulls[gear];
    if (speed >= tops[gear]) {
        speed = tops[gear];
        if (gear < 3) gear++;
    } else if (gear && speed < (u8)(tops[gear - 1] - 20)) {
        gear--;
    }
    i8 goal = 0, bend = bends[stretch(distance)];
    for (u8 i = 0; i < RIVALS; i++) {
        if (gap_to(i) >= 160) continue;
        goal = rival_side[i] < 0 ? 40 : -40;
        break;
    }
    i8 drift = (bend * (i16)speed) >> 7, steering = clamp(goal - side, -5, 5);
    side = clamp(side + steering - drift, -90, 90);
    if (is_off_road()) speed -= speed >> 3;
    horizon += bend;
    distance += speed >> 2;
    if (distance >= LAP) {
        u16 time = (u16)seconds << 8 | hundredths;
        seconds = 0, hundredths = 0;
        if (time < best) best = time;
        distance -= LAP;
    }
}

static void move_rivals(void) {
    for (u8 i = 0; i < RIVALS; i++) {
        if (rival_speed[i] < limits[stretch(rival_distance[i])])
            rival_speed[i] += 3;
        else
            rival_speed[i] -= 4;
        i8 across = rival_side[i] + (next() >> 6) * 2 - 3;
        if (across < -48) across = -48;
        if (across > 48) across = 48;
        rival_side[i] = across;
        rival_distance[i] = (rival_distance[i] + (rival_speed[i] >> 2)) & (LAP - 1);
        if (gap_to(i) < 24 && (u8)(side - across + 19) < 39) speed = rival_speed[i] >> 1;
    }
}

static inline u8 on_screen(i8 column) { return column < 0 ? 0 : column >= COLUMNS ? COLUMNS - 1 : column; }

static void draw(void) {
    static i8 centres[ROWS];
    /* In 64ths of a column. */
    i16 x = (20 * 8 - side) * 8, slope = (side * 3) >> 2;
    for (u8 i = 0; i < ROWS; i++) {
        u16 at = distance + depths[i];
        slope += bends[stretch(at)] * 2;
        x += slope;
        i8 centre = x >> 6;
        u8 left = on_screen(centre - half_widths[i]), right = on_screen(centre + half_widths[i]);
        u8 grass = '.', kerb = '#', column = 0, *row = screen[i];
        if (at & 32) grass = ',', kerb = '=';
        for (; column < left; column++) row[column] = grass;
        for (; column < right; column++) row[column] = ' ';
        for (; column < COLUMNS; column++) row[column] = grass;
        row[left] = kerb, row[right] = kerb;
        centres[i] = centre;
    }
    for (u8 i = 0; i < RIVALS; i++) {
        u16 gap = gap_to(i);
        if (gap > depths[ROWS - 1]) continue;
        u8 row = 0;
        while (depths[row] < (u8)gap) row++;
        u8 column = centres[row] + ((rival_side[i] * (i16)half_widths[row]) >> 6);
        if (column < COLUMNS) screen[row][column] = 'A' + i;
    }
    shown_horizon = horizon;
    shown_grass = is_off_road() ? 13 : 5;
}

static void fill_panel(void) {
    u8 whole = seconds, part = hundredths, rest = speed, hundreds = 0, tens = 0;
    while (rest >= 100) rest -= 100, hundreds++;
    while (rest >= 10) rest -= 10, tens++;
    panel[0] = whole >> 4, panel[1] = whole & 15;
    panel[2] = part >> 4, panel[3] = part & 15;
    panel[4] = hundreds, panel[5] = tens, panel[6] = rest;
    panel[7] = gear + 1;
}

u16 kernel(u16 seed) {
    random_state = seed, best = 0xffff, shown_grass = 5;
    for (u8 i = 0; i < RIVALS; i++) {
        rival_distance[i] = 100 + 300 * i;
        rival_side[i] = (next() >> 2) - 32;
        rival_speed[i] = 40;
    }
    install_handler();
    for (u8 frame = 0, row = 0; frame < 72; frame++) {
        for (u8 split = 0; split < 3; split++) {
            raise_interrupt();
            for (u8 i = 0; i < 3; i++) digest(registers[i]);
        }
        drive();
        move_rivals();
        draw();
        fill_panel();
        const u8 *cells = screen[row];
        for (u8 i = 0; i < COLUMNS; i++) digest(cells[i]);
        for (u8 i = 0; i < 8; i++) digest('0' + panel[i]);
        if (++row == ROWS) row = 0;
    }
    return DIGEST ^ best;
}
