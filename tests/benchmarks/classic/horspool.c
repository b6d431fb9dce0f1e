/* Horspool's string search. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 text[1500], skips[256];

static u16 count(const u8 *text, unsigned length, const u8 *word, unsigned letters) {
    unsigned last = letters - 1, start, i;
    u16 found = 0;
    memset(skips, letters, 256);
    for (i = 0; i < last; i++) skips[word[i]] = last - i;
    for (start = 0; start + last < length; start += skips[text[start + last]]) {
        for (i = letters; i > 0 && text[start + i - 1] == word[i - 1]; i--) {}
        if (i == 0) found++;
    }
    return found;
}

u16 kernel(u16 seed) {
    unsigned i;
    u16 sum = 0;
    fill(text, 1500, seed);
    for (i = 0; i < 1500; i++) text[i] = 97 + (text[i] >> 2 & 7);
    for (i = 0; i < 5; i++) sum += count(text, 1500, text + i * 100, 3 + i);
    return sum;
}
