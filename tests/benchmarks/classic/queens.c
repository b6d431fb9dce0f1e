/* Recursion with backtracking. */
#include "../common/kernel.h"

static u16 place(u8 *columns, u8 row, u8 size) {
    u16 found = 0;
    u8 column, earlier, other;
    if (row == size) return 1;
    for (column = 0; column < size; column++) {
        for (earlier = 0; earlier < row; earlier++) {
            other = columns[earlier];
            if (other == column || other + earlier == column + row || other + row == column + earlier) break;
        }
        if (earlier == row) {
            columns[row] = column;
            found += place(columns, row + 1, size);
        }
    }
    return found;
}

u16 kernel(u16 seed) {
    static u8 columns[8];
    return place(columns, 0, seed + 6);
}
