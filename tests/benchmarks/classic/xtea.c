/* The XTEA block cipher. */
#include "../common/kernel.h"

static u32 key[4] = {0x01234567UL, 0x89abcdefUL, 0, 0x76543210UL};

u16 kernel(u16 seed) {
    u32 a = 1, b = 2, sum;
    u8 block, round;
    key[2] = seed;
    for (block = 0; block < 12; block++) {
        sum = 0;
        for (round = 0; round < 32; round++) {
            a += ((b << 4 ^ b >> 5) + b) ^ (sum + key[sum & 3]);
            sum += 0x9e3779b9UL;
            b += ((a << 4 ^ a >> 5) + a) ^ (sum + key[sum >> 11 & 3]);
        }
    }
    return a ^ b;
}
