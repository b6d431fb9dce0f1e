/* The sieve of Eratosthenes. */
#include "../common/kernel.h"

static u8 composite[4000];

u16 kernel(u16 seed) {
    u16 count = seed;
    unsigned n, multiple;
    memset(composite, 0, sizeof(composite));
    for (n = 2; n < 4000; n++) {
        if (!composite[n]) {
            count++;
            for (multiple = n + n; multiple < 4000; multiple += n) composite[multiple] = 1;
        }
    }
    return count;
}
