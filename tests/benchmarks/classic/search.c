/* Counting the places where a short text occurs in a long one. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 text[1000];

static u16 count(const u8 *text, unsigned length, const u8 *word, unsigned letters) {
    u16 found = 0;
    unsigned start, i;
    for (start = 0; start + letters <= length; start++) {
        for (i = 0; i < letters && text[start + i] == word[i]; i++) {}
        if (i == letters) found++;
    }
    return found;
}

u16 kernel(u16 seed) {
    unsigned i;
    u16 sum = 0;
    fill(text, 1000, seed);
    for (i = 0; i < 1000; i++) text[i] = text[i] >> 3 & 3;
    for (i = 0; i < 6; i++) sum += count(text, 1000, text + i * 50, 3 + i);
    return sum;
}
