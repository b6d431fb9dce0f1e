/* Deep recursion that does almost nothing else. */
#include "../common/kernel.h"

static u16 ackermann(u16 m, u16 n) {
    if (m == 0) return n + 1;
    if (n == 0) return ackermann(m - 1, 1);
    return ackermann(m - 1, ackermann(m, n - 1));
}

u16 kernel(u16 seed) {
    return ackermann(seed + 1, seed + 19);
}
