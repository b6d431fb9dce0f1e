/* Bubble sort of signed words. */
#include "../common/kernel.h"

static i16 data[80];

u16 kernel(u16 seed) {
    unsigned pass, i;
    i16 held;
    for (i = 0; i < 80; i++) data[i] = seed = seed * 5 + 12345;
    for (pass = 1; pass < 80; pass++) {
        for (i = 0; i < 80 - pass; i++) {
            if (data[i] > data[i + 1]) held = data[i], data[i] = data[i + 1], data[i + 1] = held;
        }
    }
    return data[3] ^ data[60];
}
