/* The RC4 stream cipher. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 key[16], state[256];

u16 kernel(u16 seed) {
    unsigned n;
    u8 i, j = 0, held;
    u16 sum = 0;
    fill(key, 16, seed);
    for (n = 0; n < 256; n++) state[n] = n;
    for (n = 0; n < 256; n++) {
        j += state[n] + key[n % 16];
        held = state[n], state[n] = state[j], state[j] = held;
    }
    for (i = j = 0, n = 0; n < 1500; n++) {
        j += state[++i];
        held = state[i], state[i] = state[j], state[j] = held;
        sum += state[(u8)(state[i] + state[j])];
    }
    return sum;
}
