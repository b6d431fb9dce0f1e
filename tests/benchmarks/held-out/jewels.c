/* Finding rows of three, removing them, and letting the rest fall. */
#include "../common/kernel.h"
#include "../common/random.h"

static u8 cells[8][8], marked[8][8];

static void mark(void) {
    for (u8 y = 0; y < 8; y++)
        for (u8 x = 0; x < 8; x++) {
            u8 jewel = cells[y][x];
            if (x < 6 && cells[y][x + 1] == jewel && cells[y][x + 2] == jewel) marked[y][x] = marked[y][x + 1] = marked[y][x + 2] = 1;
            if (y < 6 && cells[y + 1][x] == jewel && cells[y + 2][x] == jewel) marked[y][x] = marked[y + 1][x] = marked[y + 2][x] = 1;
        }
}

static u16 collapse(void) {
    u16 removed = 0;
    for (u8 x = 0; x < 8; x++) {
        u8 to = 8;
        for (i8 y = 7; y >= 0; y--) {
            if (!marked[y][x]) cells[--to][x] = cells[y][x];
            marked[y][x] = 0;
        }
        removed += to;
        for (u8 y = 0; y < to; y++) cells[y][x] = next() % 4;
    }
    return removed;
}

u16 kernel(u16 seed) {
    u16 score = 0;
    random_state = seed;
    memset(cells, 0, sizeof(cells)), memset(marked, 0, sizeof(marked));
    for (u8 round = 0; round < 20; round++) {
        mark();
        score += collapse();
        u8 x = next() % 4, y = next() % 8, held = cells[y][x];
        cells[y][x] = cells[y][x + 1], cells[y][x + 1] = held;
    }
    return score;
}
