/* Scrolling 21 rows to the left and upwards, with the library. */
#include "../common/kernel.h"
#include "../common/random.h"

static u8 screen[1000];

static NOINLINE void left(void) {
    for (u8 y = 0; y < 21; y++) {
        u8 *row = screen + y * 40;
        memmove(row, row + 1, 39);
        row[39] = next();
    }
}

static NOINLINE void up(void) { memmove(screen, screen + 40, 840); }

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 frame = 0; frame < 10; frame++) left(), up(), sum += screen[199 - frame];
    return sum;
}
