/* Shuffling a deck, and scoring its hands. */
#include "../common/kernel.h"
#include "../common/random.h"

static u8 deck[52];

static void shuffle(void) {
    for (u8 last = 51; last > 0; last--) {
        u8 other = next() % (u8)(last + 1), held = deck[last];
        deck[last] = deck[other], deck[other] = held;
    }
}

static u16 value(const u8 *hand) {
    u8 ranks[13], suits[4];
    u16 seen = 0, sum = 0;
    for (u8 i = 0; i < 13; i++) ranks[i] = 0;
    for (u8 i = 0; i < 4; i++) suits[i] = 0;
    for (u8 i = 0; i < 5; i++) ranks[hand[i] >> 2]++, suits[hand[i] & 3]++, seen |= 1 << (hand[i] >> 2);
    for (u8 i = 0; i < 13; i++) sum += ranks[i] == 2 ? 1 : ranks[i] == 3 ? 4 : ranks[i] == 4 ? 20 : 0;
    while (!(seen & 1)) seen >>= 1;
    for (u8 i = 0; i < 4; i++)
        if (suits[i] == 5) sum += 12;
    return seen == 31 ? sum + 9 : sum;
}

u16 kernel(u16 seed) {
    u16 score = 0;
    random_state = seed;
    for (u8 i = 0; i < 52; i++) deck[i] = i;
    for (u8 round = 0; round < 12; round++) {
        shuffle();
        for (u8 first = 0; first < 50; first += 5) score += value(deck + first);
    }
    return score;
}
