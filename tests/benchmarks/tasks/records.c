/* A mix like that of Dhrystone: calls, copies of records, enums, arrays and comparisons of strings. */
#include "../common/kernel.h"

enum { LOW, MIDDLE, HIGH };
struct record { u8 grade; i16 number; u8 name[31]; };
static const struct record first = {LOW, 0, "A RECORD WITH A NAME OF THIRTY"};
static struct record old, fresh;
static i16 list[20], table[20][20];

static NOINLINE i16 sum(i16 a, i16 b) { return a + b + 2; }

static NOINLINE u8 regrade(u8 grade, i16 number) { return grade == LOW ? MIDDLE : grade == MIDDLE && number > 100 ? HIGH : LOW; }

static NOINLINE void follow(struct record *from, struct record *to) {
    *to = *from;
    to->number = sum(from->number & 255, 10);
    to->grade = regrade(from->grade, to->number);
    if (to->grade == HIGH) to->name[20] ^= 1;
    *from = *to;
}

static NOINLINE void note(u8 at, i16 value) {
    list[at + 1] = list[at], list[at] = value;
    for (u8 i = at; i < at + 2; i++) table[at][i] = value;
    table[at + 5][at]++;
}

static u8 same(const u8 *a, const u8 *b) {
    for (u8 i = 0; i < 30; i++)
        if (a[i] != b[i]) return 0;
    return 1;
}

u16 kernel(u16 seed) {
    i16 total = 0;
    memset(list, 0, sizeof(list)), memset(table, 0, sizeof(table));
    old = first, old.number = seed;
    for (i16 round = 0; round < 100; round++) {
        follow(&old, &fresh);
        note(round % 8, sum(round, old.number) * 5 / (round % 8 + 1));
        total += same(old.name, first.name) + list[3] % 16;
    }
    return total + table[6][1];
}
