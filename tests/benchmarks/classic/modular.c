/* Powers modulo a prime, with products of 32 bits. */
#include "../common/kernel.h"

static u16 power(u16 base, u16 exponent, u16 modulus) {
    u16 result = 1;
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1) result = (u32)result * base % modulus;
        base = (u32)base * base % modulus;
    }
    return result;
}

u16 kernel(u16 seed) {
    u16 n, sum = 0;
    for (n = 0; n < 12; n++) sum += power(n * 4001 + seed, 40000U + n, 65521U - 2 * n);
    return sum;
}
