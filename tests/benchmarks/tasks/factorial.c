/* Factorials of 32 bits, by recursion. */
#include "../common/kernel.h"

static u32 factorial(u8 n) { return n < 2 ? 1 : n * factorial(n - 1); }

u16 kernel(u16 seed) {
    u32 sum = 0;
    for (u8 n = 0; n < 120; n++) sum += factorial((u8)(n + seed) % 13);
    return sum ^ factorial(seed + 11) >> 16;
}
