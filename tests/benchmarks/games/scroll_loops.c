/* Scrolling 21 rows of characters and colours, with two nested loops. */
#include "../common/kernel.h"
#include "../common/random.h"

static u8 screen[1000], colours[25][40];

static NOINLINE void left(void) {
    for (u8 y = 0; y < 21; y++) {
        for (u8 x = 0; x < 39; x++) screen[y * 40 + x] = screen[y * 40 + x + 1], colours[y][x] = colours[y][x + 1];
        screen[y * 40 + 39] = next(), colours[y][39] = y;
    }
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 frame = 0; frame < 10; frame++) left(), sum += screen[199 - frame] ^ colours[frame][35];
    return sum;
}
