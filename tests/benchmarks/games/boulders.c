/* A cave in which rocks fall and roll. */
#include "../common/kernel.h"
#include "../common/random.h"

#define WIDTH 40
enum { EMPTY, EARTH, WALL, ROCK, MOVED };
static u8 cave[WIDTH * 22];

static u16 fall(void) {
    u16 moves = 0;
    for (u8 *at = cave + WIDTH; at < cave + WIDTH * 21; at++) {
        if (*at == MOVED) *at = ROCK;
        else if (*at == ROCK) {
            u8 *to;
            if (at[WIDTH] == EMPTY) to = at + WIDTH;
            else if (at[WIDTH] == ROCK && at[-1] == EMPTY && at[WIDTH - 1] == EMPTY) to = at + WIDTH - 1;
            else continue;
            *at = EMPTY, *to = MOVED;
            moves++;
        }
    }
    return moves;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u16 at = 0; at < WIDTH * 22; at++) {
        u8 roll = next();
        cave[at] = roll < 150 ? EMPTY : roll < 180 ? EARTH : ROCK;
    }
    memset(cave + WIDTH * 21, WALL, WIDTH);
    for (u8 round = 0; round < 8; round++) sum += fall();
    return sum;
}
