/* Filling an area from a stack of places. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 grid[25][40];
static const i8 DX[4] = {1, -1, 0, 0}, DY[4] = {0, 0, 1, -1};

static NOINLINE u16 flood(u8 x, u8 y, u8 colour) {
    static u8 sx[200], sy[200];
    u8 top = 1;
    u16 count = 0;
    sx[0] = x;
    sy[0] = y;
    while (top) {
        top--;
        x = sx[top];
        y = sy[top];
        for (u8 d = 0; d < 4; d++) {
            u8 nx = x + DX[d], ny = y + DY[d];
            if (nx < 40 && ny < 25 && grid[ny][nx] >= 100 && top < 200) {
                grid[ny][nx] = colour;
                sx[top] = nx;
                sy[top] = ny;
                top++;
                count++;
            }
        }
    }
    return count;
}

u16 kernel(u16 seed) {
    fill(&grid[0][0], 1000, seed);
    u16 s = 0;
    for (u8 n = 1; n < 6; n++) s += flood(n * 7, n * 4, n);
    return s;
}
