/* Insertion sort of bytes. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 data[150];

u16 kernel(u16 seed) {
    u8 i, j, key;
    u16 sum = 0;
    fill(data, 150, seed);
    for (i = 1; i < 150; i++) {
        key = data[i];
        for (j = i; j > 0 && data[j - 1] > key; j--) data[j] = data[j - 1];
        data[j] = key;
    }
    for (i = 0; i < 150; i++) sum = (u16)(sum << 1 | sum >> 15) ^ data[i];
    return sum;
}
