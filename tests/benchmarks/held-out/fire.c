/* Flames that rise and cool, through a table of colours. */
#include "../common/kernel.h"
#include "../common/random.h"

static const u8 shades[8] = {0, 9, 2, 8, 10, 7, 7, 1};
static u8 heat[14][40], colours[12][40];

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 frame = 0; frame < 6; frame++) {
        for (u8 x = 0; x < 40; x++) heat[12][x] = next() % 64, heat[13][x] = 63;
        for (u8 y = 0; y < 12; y++)
            for (u8 x = 1; x < 39; x++) {
                u8 around = heat[y + 1][x - 1] + heat[y + 1][x] + heat[y + 1][x + 1] + heat[y + 2][x];
                u8 cooled = around / 4;
                cooled = cooled > 2 ? cooled - 2 : 0;
                heat[y][x] = cooled;
                colours[y][x] = shades[cooled >> 3];
            }
        sum += colours[11 - frame][frame + 9] + heat[9][frame + 20];
    }
    return sum;
}
