/* Merge sort of words, from the bottom up. */
#include "../common/kernel.h"

static u16 data[200], spare[200];

static void merge_runs(const u16 *from, u16 *to, unsigned width) {
    unsigned start, middle, end, left, right, i;
    for (start = 0; start < 200; start = end) {
        middle = start + width < 200 ? start + width : 200;
        end = start + 2 * width < 200 ? start + 2 * width : 200;
        left = start, right = middle;
        for (i = start; i < end; i++) {
            if (left < middle && (right >= end || from[left] <= from[right])) to[i] = from[left++];
            else to[i] = from[right++];
        }
    }
}

u16 kernel(u16 seed) {
    unsigned i;
    for (i = 0; i < 200; i++) data[i] = seed = seed * 5 + 12345;
    for (i = 1; i < 200; i *= 4) merge_runs(data, spare, i), merge_runs(spare, data, 2 * i);
    return data[0] ^ data[77] ^ data[199];
}
