/* A line of large letters that moves by a pixel at a time. */
#include "../common/kernel.h"
#include "../common/fill.h"

static const u8 message[] = "GREETINGS TO ALL WHO STILL COUNT CYCLES";
static u8 font[32][8], strip[8][21];

u16 kernel(u16 seed) {
    u16 sum = 0;
    fill(font[0], sizeof(font), seed);
    for (u8 n = 0; n < 6 + seed; n++) {
        const u8 *glyph = font[message[n] % 32];
        for (u8 y = 0; y < 8; y++) strip[y][20] = glyph[y];
        for (u8 step = 0; step < 8; step++) {
            for (u8 y = 0; y < 8; y++) {
                u8 carry = 0;
                for (i8 x = 20; x >= 0; x--) {
                    u8 byte = strip[y][x];
                    strip[y][x] = byte << 1 | carry, carry = byte >> 7;
                }
            }
            sum = (u16)(sum << 1 | sum >> 15) + strip[3][18];
        }
    }
    return sum;
}
