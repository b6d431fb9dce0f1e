/* Binary search in a table. */
#include "../common/kernel.h"

static u16 table[400];

static int find(const u16 *table, unsigned high, u16 key) {
    unsigned low = 0, middle;
    while (low < high) {
        middle = (low + high) / 2;
        if (table[middle] == key) return middle;
        else if (table[middle] < key) low = middle + 1;
        else high = middle;
    }
    return -1;
}

u16 kernel(u16 seed) {
    u16 i, sum = 0;
    int at;
    for (i = 0; i < 400; i++) table[i] = i * 3 + seed;
    for (i = 0; i < 300; i++) {
        if ((at = find(table, 400, i * 4)) >= 0) sum += at;
    }
    return sum;
}
