/* Division: digit sums and greatest common divisors. */
#include "../common/kernel.h"

u16 kernel(u16 seed) {
    u16 total = 0, n, a, b, rest;
    for (n = 0; n < 150; n++) {
        a = n * 397 + seed, b = 30030;
        for (rest = a; rest != 0; rest /= 10) total += rest % 10;
        while (b != 0) rest = a % b, a = b, b = rest;
        total += a;
    }
    return total;
}
