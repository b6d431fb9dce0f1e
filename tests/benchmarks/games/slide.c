/* Sliding and merging the tiles of a board. */
#include "../common/kernel.h"
#include "../common/random.h"

static u8 board[4][4];

static NOINLINE u16 slide(void) {
    u16 s = 0;
    for (u8 y = 0; y < 4; y++) {
        u8 out[4] = {0, 0, 0, 0}, n = 0, last = 0;
        for (u8 x = 0; x < 4; x++) {
            u8 t = board[y][x];
            if (!t) continue;
            if (t == last) {
                out[n - 1] = t + 1;
                s += 1 << (t & 7);
                last = 0;
            } else {
                out[n++] = t;
                last = t;
            }
        }
        for (u8 x = 0; x < 4; x++) board[y][x] = out[x];
    }
    return s;
}

static NOINLINE void turn(void) {
    u8 old[4][4];
    for (u8 y = 0; y < 4; y++)
        for (u8 x = 0; x < 4; x++) old[y][x] = board[y][x];
    for (u8 y = 0; y < 4; y++)
        for (u8 x = 0; x < 4; x++) board[y][x] = old[3 - x][y];
}

u16 kernel(u16 seed) {
    random_state = seed;
    u16 s = 0;
    for (u8 i = 0; i < 200; i++) {
        u8 r = next();
        if (!board[r & 3][r >> 6]) board[r & 3][r >> 6] = 1;
        s += slide();
        turn();
    }
    return s;
}
