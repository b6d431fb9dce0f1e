/* Unpacking literals, runs and copies. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 packed[600], plain[6000];

static NOINLINE u16 unpack(const u8 *from, u16 size, u8 *start) {
    const u8 *end = from + size - 10;
    u8 *to = start + 256;
    while (from < end) {
        u8 token = *from++, length;
        if (token >> 6 == 0) {
            length = (token & 7) + 1;
            for (u8 i = 0; i < length; i++) to[i] = from[i];
            from += length;
        } else if (token >> 6 == 1) {
            u8 byte = *from++;
            length = (token & 31) + 2;
            for (u8 i = 0; i < length; i++) to[i] = byte;
        } else {
            const u8 *earlier = to - *from++ - 1;
            length = (token & 15) + 3;
            for (u8 i = 0; i < length; i++) to[i] = earlier[i];
        }
        to += length;
    }
    return to - start;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    for (u8 round = 0; round < 3; round++) {
        fill(packed, sizeof(packed), seed + round);
        u16 end = unpack(packed, sizeof(packed), plain);
        sum += end + plain[end - 7];
    }
    return sum;
}
