/* Square roots of longs, and greatest common divisors. */
#include "../common/kernel.h"

static u16 square_root(u32 rest) {
    u32 root = 0, bit;
    for (bit = 1UL << 30; bit != 0; bit >>= 2) {
        if (rest >= root + bit) rest -= root + bit, root = (root >> 1) + bit;
        else root >>= 1;
    }
    return root;
}

static u16 divisor(u16 a, u16 b) {
    u16 held;
    while (b != 0) held = a % b, a = b, b = held;
    return a;
}

u16 kernel(u16 seed) {
    u16 n, root, sum = 0;
    for (n = 1; n < 60; n++) {
        root = square_root((u32)(n + seed) * 1000003UL);
        sum += root + divisor(root, n * 35);
    }
    return sum;
}
