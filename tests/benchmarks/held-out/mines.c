/* Counting the mines around each square, and opening a clearing. */
#include "../common/kernel.h"
#include "../common/random.h"

#define SIZE 14
#define MINE 9
static u8 counts[SIZE][SIZE], open[SIZE][SIZE];
static struct { u8 x, y; } stack[120];

u16 kernel(u16 seed) {
    u8 depth = 1;
    u16 opened = 0;
    random_state = seed;
    memset(counts, 0, sizeof(counts)), memset(open, 0, sizeof(open)), memset(stack, 0, sizeof(stack));
    for (u8 n = 0; n < 14; n++) {
        u8 y = next() % 8 + 5;
        counts[y][next() % 8 + 3] = MINE;
    }
    for (u8 y = 1; y < SIZE - 1; y++)
        for (u8 x = 1; x < SIZE - 1; x++)
            if (counts[y][x] != MINE) {
                u8 mines = 0;
                for (u8 row = y - 1; row < y + 2; row++)
                    for (u8 column = x - 1; column < x + 2; column++) mines += counts[row][column] == MINE;
                counts[y][x] = mines;
            }
    stack[0].x = stack[0].y = 1;
    while (depth > 0) {
        depth--;
        u8 x = stack[depth].x, y = stack[depth].y;
        for (u8 row = y - 1; row <= y + 1; row++)
            for (u8 column = x - 1; column <= x + 1; column++) {
                if (row < 1 || row >= SIZE - 1 || column < 1 || column >= SIZE - 1 || open[row][column]) continue;
                open[row][column] = 1;
                opened += 1 + counts[row][column];
                if (counts[row][column] == 0) stack[depth].x = column, stack[depth].y = row, depth++;
            }
    }
    return opened;
}
