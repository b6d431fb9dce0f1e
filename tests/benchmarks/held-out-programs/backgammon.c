/* Backgammon: the computer plays both sides, from the opening and from a late position. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { OFF = 0, HOME = 6, BAR = 25, ILLEGAL = 255, DIE_PLAYED = 1000, NOBODY = 2 };

static const u8 worth[25] = {0, 1, 2, 5, 9, 12, 11, 9, 6, 4, 3, 3, 2, 4, 1, 1, 2, 2, 5, 3, 8, 7, 3, 2, 2};
static const u8 layouts[2][10] = {{24, 2, 13, 5, 8, 3, 6, 5, 0, 0}, {9, 1, 5, 2, 4, 2, 2, 1, 0, 9}};

/* Each side numbers the points from its own home. */
static u8 mover[26], other[26], stake, last_doubler;
static u8 best_from[2], best_to[2];
static i16 best_score;

static u8 rearmost(const u8 *men) {
    u8 point = BAR;
    while (point && !men[point]) point--;
    return point;
}

static u16 pips(const u8 *men) {
    u16 sum = 0;
    u8 behind = 0;
    for (u8 point = BAR; point; point--) behind += men[point], sum += behind;
    return sum;
}

static u8 target(u8 from, u8 die) {
    if (from != BAR && mover[BAR]) return ILLEGAL;
    if (from > die) {
        u8 to = from - die;
        return other[BAR - to] < 2 ? to : ILLEGAL;
    }
    u8 last = rearmost(mover);
    return last <= HOME && (from == die || from == last) ? OFF : ILLEGAL;
}

static u8 make(u8 from, u8 to) {
    mover[from]--, mover[to]++;
    if (to == OFF || !other[BAR - to]) return 0;
    other[BAR - to] = 0, other[BAR]++;
    return 1;
}

static void take_back(u8 from, u8 to, u8 hit) {
    mover[to]--, mover[from]++;
    if (hit) other[BAR - to] = 1, other[BAR]--;
}

static i16 evaluate(void) {
    u8 threat = BAR - rearmost(other), wall = 0;
    i16 score = 16 * mover[OFF] + 14 * other[BAR];
    for (u8 point = 1; point < BAR; point++) {
        u8 count = mover[point];
        if (count >= 2) {
            wall += 2;
            score += (u8)(worth[point] + wall) - count;
        } else {
            wall = 0;
            if (count && point > threat) score -= (u8)(14 - (point >> 1));
        }
    }
    return score;
}

static void consider(u8 from, u8 to, u8 second_from, u8 second_to) {
    i16 score = evaluate();
    if (second_from) score += DIE_PLAYED;
    if (score <= best_score) return;
    best_score = score;
    best_from[0] = from, best_to[0] = to, best_from[1] = second_from, best_to[1] = second_to;
}

static void try_order(u8 first_die, u8 second_die) {
    for (u8 from = BAR; from; from--) {
        if (!mover[from]) continue;
        u8 to = target(from, first_die);
        if (to == ILLEGAL) continue;
        u8 hit = make(from, to), stuck = 1;
        /* The other order of the dice covers a second man from further back. */
        for (u8 second_from = from; second_from; second_from--) {
            if (!mover[second_from]) continue;
            u8 second_to = target(second_from, second_die);
            if (second_to == ILLEGAL) continue;
            u8 second_hit = make(second_from, second_to);
            consider(from, to, second_from, second_to);
            take_back(second_from, second_to, second_hit);
            stuck = 0;
        }
        if (stuck) consider(from, to, 0, 0);
        take_back(from, to, hit);
    }
}

static void take_turn(u8 player, u8 a, u8 b) {
    u16 mine = pips(mover), theirs = pips(other);
    if (last_doubler != player && mine + mine / 10 < theirs) stake <<= 1, last_doubler = player;
    u8 high = a > b ? a : b, low = a > b ? b : a;
    for (u8 plays = a == b ? 2 : 1; plays; plays--) {
        best_score = -32767, best_from[0] = best_from[1] = 0;
        try_order(high, low);
        if (high != low) try_order(low, high);
        for (u8 i = 0; i < 2 && best_from[i]; i++) {
            make(best_from[i], best_to[i]);
            digest(best_from[i]);
            digest(best_to[i]);
        }
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 game = 0; game < 2; game++) {
        const u8 *layout = layouts[game];
        for (u8 point = 0; point <= BAR; point++) mover[point] = other[point] = 0;
        for (u8 i = 0; i < 10; i += 2) mover[layout[i]] = other[layout[i]] = layout[i + 1];
        stake = 1, last_doubler = NOBODY;
        for (u8 turn = 0; turn < 14; turn++) {
            u8 a = next() % 6 + 1, b = next() % 6 + 1;
            take_turn(turn & 1, a, b);
            if (mover[OFF] == 15) break;
            for (u8 point = 0; point <= BAR; point++) {
                u8 count = mover[point];
                mover[point] = other[point], other[point] = count;
            }
        }
        digest(stake);
        digest(pips(other));
    }
    return DIGEST;
}
