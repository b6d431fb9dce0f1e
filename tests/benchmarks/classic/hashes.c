/* FNV-1a of bytes from a linear congruential generator. */
#include "../common/kernel.h"

u16 kernel(u16 seed) {
    u32 state = seed, hash = 0x811c9dc5UL;
    u8 i;
    for (i = 0; i < 200; i++) {
        state = state * 1103515245UL + 12345;
        hash = (hash ^ (u8)(state >> 16)) * 0x01000193UL;
    }
    return hash ^ hash >> 16;
}
