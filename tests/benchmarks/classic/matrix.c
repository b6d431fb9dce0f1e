/* Matrix multiplication. */
#include "../common/kernel.h"

static i16 a[20][20], b[20][20], c[20][20];

u16 kernel(u16 seed) {
    u8 i, j, k;
    i16 sum;
    for (i = 0; i < 20; i++) {
        for (j = 0; j < 20; j++) a[i][j] = i + j - seed, b[i][j] = i ^ j;
    }
    for (i = 0; i < 20; i++) {
        for (j = 0; j < 20; j++) {
            for (sum = 0, k = 0; k < 20; k++) sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    }
    for (sum = 0, i = 0; i < 20; i++) {
        for (j = 0; j < 20; j++) sum ^= c[i][j];
    }
    return sum;
}
