/* The sieve of Eratosthenes, with a bit for each odd number. */
#include "../common/kernel.h"

#define COUNT 8000
static u8 crossed[COUNT / 8];

u16 kernel(u16 primes) {
    memset(crossed, 0, sizeof(crossed));
    for (u16 i = 0; i < COUNT; i++)
        if (!(crossed[i / 8] & 1 << (i % 8))) {
            u16 prime = 2 * i + 3;
            for (u16 multiple = i + prime; multiple < COUNT; multiple += prime) crossed[multiple / 8] |= 1 << (multiple % 8);
            primes++;
        }
    return primes;
}
