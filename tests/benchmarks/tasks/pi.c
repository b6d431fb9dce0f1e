/* Digits of pi, four at a time, by the spigot method. */
#include "../common/kernel.h"

static u16 rests[113];

u16 kernel(u16 sum) {
    u16 carry = 0;
    for (u8 i = 0; i < 113; i++) rests[i] = 2000;
    for (u8 length = 112; length > 0; length -= 14) {
        u32 held = 0;
        for (u8 i = length; i > 0; i--) {
            held += (u32)rests[i] * 10000;
            u16 divisor = 2 * i - 1;
            rests[i] = held % divisor;
            held /= divisor;
            if (i > 1) held *= i - 1;
        }
        sum = sum * 3 + carry + (u16)(held / 10000);
        carry = held % 10000;
    }
    return sum;
}
