/* Blurring a grid, with two indices. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 grid[20][32], next[20][32];

static void blur(u8 (*from)[32], u8 (*to)[32]) {
    unsigned x, y;
    for (y = 1; y < 19; y++) {
        for (x = 1; x < 31; x++) to[y][x] = (u16)(from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
    }
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    u8 i;
    fill(grid[0], sizeof(grid), seed);
    memset(next, 0, sizeof(next));
    for (i = 0; i < 2; i++) blur(grid, next), blur(next, grid);
    for (i = 0; i < 20; i++) sum += grid[i][9];
    return sum;
}
