/* Quicksort of words. */
#include "../common/kernel.h"

static u16 data[300];

static void sort(u16 *part, unsigned length) {
    unsigned i, split = 0;
    u16 pivot, held;
    if (length == 0) return;
    pivot = part[length - 1];
    for (i = 0; i < length - 1; i++) {
        if (part[i] < pivot) {
            held = part[i], part[i] = part[split], part[split] = held;
            split++;
        }
    }
    part[length - 1] = part[split], part[split] = pivot;
    sort(part, split);
    sort(part + split + 1, length - split - 1);
}

u16 kernel(u16 seed) {
    unsigned i;
    for (i = 0; i < 300; i++) data[i] = seed = seed * 5 + 12345;
    sort(data, 300);
    return data[0] ^ data[100] ^ data[299];
}
