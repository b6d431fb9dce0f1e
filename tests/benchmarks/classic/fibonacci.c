/* Recursion. */
#include "../common/kernel.h"

static u16 fibonacci(u8 n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

u16 kernel(u16 seed) {
    return fibonacci(seed + 17);
}
