/* Drawing a level of 2 by 2 blocks as characters and colours. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 level[64 * 12], blocks[32][5], screen[1000], colours[1000];

static NOINLINE void draw(u8 left) {
    for (u8 y = 0; y < 12; y++) {
        const u8 *row = level + y * 64 + left;
        u8 *characters = screen + y * 80, *inks = colours + y * 80;
        for (u8 x = 0; x < 20; x++) {
            const u8 *block = blocks[row[x] % 32];
            u8 at = x * 2;
            characters[at] = block[0], characters[at + 1] = block[1], characters[at + 40] = block[2], characters[at + 41] = block[3];
            inks[at] = inks[at + 1] = inks[at + 40] = inks[at + 41] = block[4];
        }
    }
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    fill(level, sizeof(level), seed);
    fill(blocks[0], sizeof(blocks), seed + 1);
    for (u8 left = 0; left < 8; left++) {
        draw(left * 5);
        sum += screen[left * 100] ^ colours[left + 500];
    }
    return sum;
}
