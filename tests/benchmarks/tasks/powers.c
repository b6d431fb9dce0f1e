/* Whole powers of floating-point numbers. The result leaves out the bits that rounding changes. */
#include "../common/kernel.h"

static float power(float base, u8 exponent) {
    float product = 1;
    for (; exponent > 0; base *= base, exponent >>= 1)
        if (exponent & 1) product *= base;
    return product;
}

u16 kernel(u16 seed) {
    float base = seed, sum = 0;
    for (u8 i = 0; i < 12; i++) {
        base += 0.03125f;
        for (u8 exponent = 0; exponent < 12; exponent++) sum += power(base, exponent);
    }
    return (u16)sum;
}
