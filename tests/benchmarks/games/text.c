/* Wrapping words into a window, and printing numbers. */
#include "../common/kernel.h"

static const u8 story[] = "YOU STAND IN A NARROW PASSAGE. WATER DRIPS FROM THE ROOF AND A COLD WIND COMES FROM THE NORTH. "
                          "A RUSTY LAMP LIES HERE, BESIDE A COIL OF ROPE.";
static u8 cells[1000], x, y, width;
static const u16 powers[5] = {10000, 1000, 100, 10, 1};

static void put(u8 letter) { cells[y * 40 + x] = letter & 63, x++; }

static void wrap(const u8 *text) {
    for (;;) {
        u8 length = 0;
        while (text[length] && text[length] != 32) length++;
        if (x + length > width) x = 0, y++;
        for (u8 i = 0; i < length; i++) put(text[i]);
        put(32);
        if (!text[length]) return;
        text += length + 1;
    }
}

static void number(u16 number) {
    for (u8 i = 0; i < 5; i++) {
        u8 digit = 48;
        while (number >= powers[i]) number -= powers[i], digit++;
        put(digit);
    }
}

u16 kernel(u16 sum) {
    memset(cells, 0, sizeof(cells));
    for (width = 14; width < 39; width++) {
        x = 0, y = 1;
        wrap(story);
        sum += cells[width + 80] * 97 + y;
        x = y = 0;
        number(sum);
        sum ^= cells[3];
    }
    return sum;
}
