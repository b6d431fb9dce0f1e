/* The towers of Hanoi, with real pegs. */
#include "../common/kernel.h"

struct pegs {
    u8 heights[3];
    u16 moves;
};

static void carry(struct pegs *pegs, u8 disks, u8 from, u8 to, u8 spare) {
    if (disks == 0) return;
    carry(pegs, disks - 1, from, spare, to);
    pegs->heights[from]--;
    pegs->heights[to]++;
    pegs->moves++;
    carry(pegs, disks - 1, spare, to, from);
}

u16 kernel(u16 seed) {
    static struct pegs pegs;
    pegs.heights[0] = seed + 9;
    carry(&pegs, seed + 9, 0, 2, 1);
    return pegs.moves + pegs.heights[2];
}
