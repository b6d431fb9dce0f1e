/* Adding to a score of decimal digits, and ranking it in a table. */
#include "../common/kernel.h"
#include "../common/random.h"

static struct score { u8 digits[6], name[3]; } table[10], entry;

static void add(i8 place, u8 carry) {
    u8 *digits = entry.digits;
    for (; place >= 0; place--) {
        digits[place] += carry;
        if (digits[place] < 10) return;
        digits[place] -= 10;
        carry = 1;
    }
}

static u8 is_less(const u8 *a, const u8 *b) {
    u8 i = 0;
    while (i < 5 && a[i] == b[i]) i++;
    return a[i] < b[i];
}

static u8 rank(void) {
    u8 place = 0;
    while (place < 10 && !is_less(table[place].digits, entry.digits)) place++;
    if (place == 10) return 10;
    for (u8 at = 9; at > place; at--) table[at] = table[at - 1];
    table[place] = entry;
    return place;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    memset(table, 0, sizeof(table));
    for (u8 game = 0; game < 40; game++) {
        for (u8 i = 0; i < 6; i++) entry.digits[i] = 0;
        entry.name[0] = game, entry.name[1] = next(), entry.name[2] = 65;
        for (u8 left = next() % 64; left > 0; left--) {
            u8 roll = next();
            add(5 - roll % 4, roll >> 5);
        }
        sum += rank();
    }
    return sum + table[3].name[1];
}
