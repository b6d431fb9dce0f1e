/* A role-playing game's fights: turns by speed, spells and their elements, ailments, potions and levels. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { PARTY = 3, FIGHTERS = 7, NOBODY = 255 };
enum { FIRE = 1, FROST };
enum { STRIKE, FIRE_BOLT, FROST_BOLT, FROST_STORM, LULL, MEND, DRINK };
enum { WELL, POISONED, ASLEEP };
enum { KNIGHT, WITCH, MONK, RAT, ADDER, TROLL, WRAITH, BREEDS };

static const char *const names[BREEDS] = {"Knight", "Witch", "Monk", "Rat", "Adder", "Troll", "Wraith"};
static const u8 healths[BREEDS] = {120, 70, 90, 24, 36, 90, 44}, attacks[BREEDS] = {24, 12, 18, 12, 14, 26, 14};
static const u8 defences[BREEDS] = {14, 8, 10, 4, 6, 12, 16}, speeds[BREEDS] = {30, 42, 36, 48, 38, 20, 32};
static const u8 weaknesses[BREEDS] = {0, 0, 0, 0, FROST, FIRE, 0};
static const u8 first_spells[BREEDS] = {0, FIRE_BOLT, MEND, 0, 0, 0, LULL};
static const u8 second_spells[BREEDS] = {0, FROST_STORM, LULL, 0, 0, 0, FROST_BOLT};
static const u8 costs[6] = {0, 3, 3, 7, 2, 3};

static u8 breed[FIGHTERS], level[FIGHTERS], magic[FIGHTERS], readiness[FIGHTERS], ailment[FIGHTERS], sleep[FIGHTERS];
static u16 health[FIGHTERS], full_health[FIGHTERS], experience;
static u8 potions;

static void create(u8 who, u8 kind, u8 rank) {
    breed[who] = kind, level[who] = rank;
    health[who] = full_health[who] = (u16)healths[kind] * (u8)(rank + 7) >> 3;
    magic[who] = 12 + 2 * rank;
    readiness[who] = 0, ailment[who] = WELL;
}

static void heal(u8 who, u8 amount) {
    u16 sum = health[who] + amount;
    health[who] = sum < full_health[who] ? sum : full_health[who];
    ailment[who] = WELL;
}

static void print(const char *text) {
    for (u8 i = 0; text[i]; i++) digest(text[i]);
}

static void say(u8 who, const char *what) {
    print(names[breed[who]]);
    print(what);
}

static void hurt(u8 who, u8 damage) {
    if (health[who] > damage) {
        health[who] -= damage;
        say(who, " loses ");
    } else {
        health[who] = 0;
        say(who, " falls to ");
    }
    u8 tens = '0';
    while (damage >= 10) damage -= 10, tens++;
    if (tens != '0') digest(tens);
    digest('0' + damage);
}

static u8 weakest(u8 i, u8 end) {
    u8 found = NOBODY;
    u16 least = 0xffff;
    for (; i < end; i++)
        if (health[i] && health[i] < least) least = health[i], found = i;
    return found;
}

static u8 strongest(u8 i, u8 end) {
    u8 found = NOBODY;
    u16 most = 1;
    for (; i < end; i++)
        if (health[i] >= most) most = health[i], found = i;
    return found;
}

static u8 wants(u8 who, u8 spell) { return spell && costs[spell] <= magic[who] && next() < 90; }

static u8 decide(u8 who) {
    u8 kind = breed[who];
    if (who < PARTY && potions && health[who] < full_health[who] >> 2) return DRINK;
    if (wants(who, first_spells[kind])) return first_spells[kind];
    if (wants(who, second_spells[kind])) return second_spells[kind];
    return STRIKE;
}

static void burn(u8 foe, u8 element, u8 power) {
    u8 damage = power + (next() >> 5);
    hurt(foe, weaknesses[breed[foe]] == element ? 2 * damage : damage);
}

static void strike(u8 who, u8 foe, u8 roll) {
    if (roll < speeds[breed[foe]]) {
        say(who, " misses");
        return;
    }
    say(who, " strikes");
    u8 attack = attacks[breed[who]] + 2 * level[who], guard = defences[breed[foe]] >> 1;
    u8 force = (u16)attack * (u8)(96 + (roll & 63)) >> 7;
    hurt(foe, roll >= 240 ? force * 2 : force > guard ? force - guard : 1);
    if (breed[who] == ADDER)
        ailment[foe] = POISONED;
    else if (ailment[foe] == ASLEEP)
        ailment[foe] = WELL;
}

/* Somebody is alive on each side. */
static void act(u8 who, u8 action) {
    u8 foe = 0, end = PARTY, roll = next();
    if (who < PARTY) foe = PARTY, end = FIGHTERS;
    if (action == STRIKE) {
        strike(who, weakest(foe, end), roll);
        return;
    }
    if (action == DRINK) {
        potions--;
        heal(who, 60);
        say(who, " drinks");
        return;
    }
    magic[who] -= costs[action];
    say(who, " casts");
    switch (action) {
    case FIRE_BOLT:
    case FROST_BOLT: burn(strongest(foe, end), action == FIRE_BOLT ? FIRE : FROST, 18 + level[who]); break;
    case FROST_STORM:
        for (; foe < end; foe++)
            if (health[foe]) burn(foe, FROST, 10 + level[who]);
        break;
    case LULL:
        for (; foe < end; foe++) {
            if (!health[foe] || ailment[foe]) continue;
            ailment[foe] = ASLEEP, sleep[foe] = 1 + (roll >> 7);
            break;
        }
        break;
    default: heal(who < PARTY ? weakest(0, PARTY) : weakest(PARTY, FIGHTERS), 25 + (roll >> 4));
    }
}

static void take_turn(u8 who) {
    if (ailment[who] == ASLEEP) {
        if (sleep[who]) {
            sleep[who]--;
            say(who, " sleeps");
            return;
        }
        ailment[who] = WELL;
    } else if (ailment[who] == POISONED) {
        hurt(who, full_health[who] >> 4);
    }
    if (health[who]) act(who, decide(who));
}

static u8 stands(u8 i, u8 end) {
    for (; i < end; i++)
        if (health[i]) return 1;
    return 0;
}

/* Returns whether the party won. */
static u8 fight(void) {
    for (;;) {
        for (u8 i = 0; i < FIGHTERS; i++) {
            if (!health[i]) continue;
            readiness[i] += speeds[breed[i]];
            if (readiness[i] < 100) continue;
            readiness[i] -= 100;
            take_turn(i);
            if (!stands(0, PARTY)) return 0;
            if (!stands(PARTY, FIGHTERS)) return 1;
        }
    }
}

u16 kernel(u16 seed) {
    u8 rank = 1, rests = 1;
    random_state = seed, potions = 3;
    for (u8 floor = 0; floor < 12; floor++) {
        if (rests)
            for (u8 i = 0; i < PARTY; i++) create(i, i, rank);
        for (u8 i = PARTY; i < FIGHTERS; i++) create(i, RAT + (next() >> 6), 1 + floor / 3);
        rests = !fight();
        if (rests) continue;
        potions++;
        for (u8 i = PARTY; i < FIGHTERS; i++) experience += full_health[i];
        if (experience >= 300 * rank) rank++, rests = 1;
    }
    return DIGEST ^ experience;
}
