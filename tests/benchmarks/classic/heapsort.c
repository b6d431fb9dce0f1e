/* Heapsort of bytes. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 data[200];

static void sift(u8 *heap, unsigned length, unsigned root) {
    unsigned child;
    u8 held;
    while ((child = 2 * root + 1) < length) {
        if (child + 1 < length && heap[child] < heap[child + 1]) child++;
        if (heap[root] >= heap[child]) return;
        held = heap[root], heap[root] = heap[child], heap[child] = held;
        root = child;
    }
}

u16 kernel(u16 seed) {
    unsigned i;
    u8 held;
    fill(data, 200, seed);
    for (i = 100; i-- != 0;) sift(data, 200, i);
    for (i = 199; i != 0; i--) {
        held = data[0], data[0] = data[i], data[i] = held;
        sift(data, i, 0);
    }
    return data[20] << 8 | data[150];
}
