/* A spelling checker reads a badly typed letter, strips endings, and suggests the nearest words it knows. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { LONGEST = 12, ENDINGS = 9, LEARNT = 8 };

/* Sorted words. A digit starts each, and counts the letters that it shares with the one before. */
static const char dictionary[] =
    "0a1bout1fter1gain1ll2so1n2d2swer1re2rive1s2k1t0be2cause2en2fore1ox1ring1ut1y0call2n1ome2py2uld0day1e"
    "ar2liver1isk1o1rive0each1nd0find2rst1or1riend2om0get1ive1ood0have1elp2re1ope0i1f1n1s1t0know0last2te1"
    "etter1ike1ook0machine2ke2y1onth2re1uch0new2xt1o2t2w0of1n2e1pen1r2der1ther1ur2t0page2per2rt2y1lease1o"
    "st1rice3nt1ut0read2ply2turn0same1ee2nd1hall2ould1o2me2on1till0take1hank3t2e3m3n3re3y2is1ime1o1wo0und"
    "er1p1se0very0wait2nt2s1e2ek2ll2re1hat2en2ich1ill2th1ork2uld1rite0year1ou3r";
static const char letter_text[] =
    "Dear Sir, thank you for your letter. The printer we ordered last month arrived this week, "
    "but the paper and two boxes of disks were not delivered with it. Please send them soon, or return our payment. "
    "We are still waiting for replies about the printer, and hope you will be writing shortly.";
/* Each ending, and what it took the place of. */
static const char endings[ENDINGS][5] = {"s", "es", "ies", "ed", "ed", "ing", "ing", "ly", "ment"};
static const u8 ending_lengths[ENDINGS] = {1, 2, 3, 2, 2, 3, 3, 2, 4};
static const u8 replaced[ENDINGS] = {0, 0, 'y', 0, 'e', 0, 'e', 0, 0};

/* Where the words with each initial begin. */
static const char *thumb_index[26], *reader;
/* Words end with a zero. */
static char word[LONGEST + 1], entry[LONGEST + 1], stem[LONGEST + 1], nearest[LONGEST + 1], learnt[LEARNT][LONGEST + 1];
static u8 word_length, entry_length, learnt_count, row[LONGEST];

static void copy(char *to, const char *from) {
    u8 i = 0;
    while ((to[i] = from[i])) i++;
}

static i8 compare(const char *a, const char *b) {
    u8 i = 0;
    while (a[i] && a[i] == b[i]) i++;
    return a[i] - b[i];
}

static u8 advance(void) {
    const char *at = reader;
    if (!*at) return 0;
    u8 length = *at++ - '0';
    while (*at >= 'a') entry[length++] = *at++;
    entry[length] = 0, entry_length = length, reader = at;
    return 1;
}

static u8 lists(const char *wanted) {
    reader = thumb_index[(u8)(wanted[0] - 'a')];
    if (!reader) return 0;
    while (advance()) {
        i8 order = compare(entry, wanted);
        if (order >= 0) return order == 0;
    }
    return 0;
}

static u8 knows(void) {
    if (lists(word)) return 1;
    for (u8 i = 0; i < LEARNT; i++)
        if (!compare(learnt[i], word)) return 1;
    for (u8 e = 0; e < ENDINGS; e++) {
        i8 length = word_length - ending_lengths[e];
        if (length < 2 || compare(word + length, endings[e])) continue;
        copy(stem, word);
        stem[length] = replaced[e], stem[length + 1] = 0;
        if (lists(stem)) return 1;
    }
    return 0;
}

/* The fewest letters to add, drop or change between the word and the entry, or else at least the limit. */
static u8 distance(u8 limit) {
    u8 gap = word_length > entry_length ? word_length - entry_length : entry_length - word_length, left = 0;
    if (gap >= limit) return limit;
    for (u8 column = 0; column < entry_length; column++) row[column] = column + 1;
    for (u8 done = 0; done < word_length; done++) {
        u8 diagonal = done, least = 255;
        char letter = word[done];
        left = done + 1;
        for (u8 column = 0; column < entry_length; column++) {
            u8 above = row[column];
            if (above < left) left = above;
            left++;
            if (letter != entry[column]) diagonal++;
            if (diagonal < left) left = diagonal;
            row[column] = left, diagonal = above;
            if (left < least) least = left;
        }
        if (least >= limit) return limit;
    }
    return left;
}

static void check(void) {
    if (knows()) {
        digest(word_length);
        return;
    }
    u8 limit = word_length > 4 ? 3 : 2;
    reader = dictionary, nearest[0] = 0;
    while (limit > 1 && advance()) {
        u8 apart = distance(limit);
        if (apart < limit) limit = apart, copy(nearest, entry);
    }
    if (nearest[0]) {
        for (u8 i = 0; nearest[i]; i++) digest(nearest[i]);
    } else {
        copy(learnt[learnt_count++ & (LEARNT - 1)], word);
        digest('?');
    }
}

static void push(u8 letter) {
    if (word_length < LONGEST) word[word_length++] = letter;
}

static void mistype(u8 letter) {
    u8 roll = next();
    if (roll < 2 && word_length) return;
    if (roll == 2 || roll == 3) letter = 'a' + next() % 26;
    if (roll == 4) push(letter);
    push(letter);
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (const char *at = dictionary; *at; at++)
        if (*at == '0') thumb_index[(u8)(at[1] - 'a')] = at;
    for (const char *at = letter_text; *at; at++) {
        u8 letter = *at | 0x20;
        if (letter >= 'a' && letter <= 'z') {
            mistype(letter);
        } else if (word_length) {
            word[word_length] = 0;
            check();
            word_length = 0;
        }
    }
    return DIGEST;
}
