/* Dropping pieces into a well, and clearing its full rows. */
#include "../common/kernel.h"
#include "../common/random.h"

static const u16 shapes[8] = {0x000f, 0x0033, 0x0027, 0x0036, 0x0063, 0x0071, 0x1111, 0x0001};
static u8 well[20][10];

static u8 fits(u16 shape, u8 left, u8 top) {
    for (u8 y = 0; y < 4; y++)
        for (u8 x = 0; x < 4; x++)
            if (shape >> (y * 4 + x) & 1) {
                u8 column = left + x, row = top + y;
                if (column >= 10 || row >= 20 || well[row][column]) return 0;
            }
    return 1;
}

static void place(u16 shape, u8 left, u8 top) {
    for (u8 y = top; y < top + 4; y++)
        for (u8 x = left; x < left + 4; x++, shape >>= 1)
            if (shape & 1) well[y][x] = 1;
}

static u16 clear(void) {
    u16 cleared = 0;
    for (u8 y = 0; y < 20; y++) {
        u8 count = 0;
        for (u8 x = 0; x < 10; x++) count += well[y][x] != 0;
        if (count >= 6) {
            for (u8 row = y; row > 0; row--)
                for (u8 x = 0; x < 10; x++) well[row][x] = well[row - 1][x];
            memset(well[0], 0, 10);
            cleared++;
        }
    }
    return cleared;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    memset(well, 0, sizeof(well));
    for (u8 piece = 0; piece < 24; piece++) {
        u16 shape = shapes[next() % 8];
        u8 left = next() % 8, top = 0;
        if (fits(shape, left, 0)) {
            while (fits(shape, left, top + 1)) top++;
            place(shape, left, top);
            sum += top + clear() * 100;
        }
    }
    return sum;
}
