/* A football manager's season: fixtures, teams picked by form, matches, injuries and a printed table. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

/* A squad has three players for each role, in the order of the roles. */
enum { CLUBS = 6, SQUAD = 9, PLAYERS = CLUBS * SQUAD, TURNING = CLUBS - 1, NOBODY = 255 };
enum { HOME, AWAY };

static const char *const names[CLUBS] = {"Rovers", "Athletic", "Wanderers", "Albion", "Town", "United"};

static u8 skill[PLAYERS], energy[PLAYERS], weeks_out[PLAYERS], player_goals[PLAYERS], picked[PLAYERS];
static u8 won[CLUBS], drawn[CLUBS], lost[CLUBS], scored[CLUBS], conceded[CLUBS], points[CLUBS], table[CLUBS];
static u32 takings[CLUBS];
static u8 fixture[2], backs[2], middles[2], forwards[2], goals[2];

static void print(const char *text, u8 width) {
    u8 i = 0;
    for (; text[i]; i++) digest(text[i]);
    for (; i < width; i++) digest(' ');
}

static void print_number(u16 number, u8 width) {
    u8 digits[5], count = 0;
    for (; number >= 10; number /= 10) digits[count++] = number % 10;
    digits[count++] = number;
    for (; width > count; width--) digest(' ');
    while (count) digest('0' + digits[--count]);
}

/* Picks the best two who are fit, of the three from `first` on, and returns their strength. */
static u8 pick(u8 first) {
    u8 strength = 0, end = first + 3;
    for (u8 n = 0; n < 2; n++) {
        u8 best = NOBODY, best_form = 0;
        for (u8 i = first; i < end; i++) {
            if (weeks_out[i] || picked[i]) continue;
            u8 form = skill[i] + (energy[i] >> 2);
            if (form >= best_form) best = i, best_form = form;
        }
        if (best != NOBODY) picked[best] = 1, strength += best_form;
    }
    return strength;
}

static void credit_goal(u8 club) {
    for (u8 first = club * SQUAD, i = first + SQUAD; i != first;) {
        if (!picked[--i] || next() >= 100) continue;
        player_goals[i]++;
        return;
    }
}

static void recover(u8 club) {
    for (u8 i = club * SQUAD, end = i + SQUAD; i < end; i++) {
        if (picked[i]) {
            u8 roll = next(), effort = 10 + (roll & 15);
            energy[i] = energy[i] > effort ? energy[i] - effort : 0;
            if (roll < 16) weeks_out[i] = 1 + (roll >> 2);
            picked[i] = 0;
        } else {
            energy[i] = energy[i] < 70 ? energy[i] + 30 : 100;
            if (weeks_out[i]) weeks_out[i]--;
        }
    }
}

static void add_result(u8 club, u8 ours, u8 theirs) {
    scored[club] += ours;
    conceded[club] += theirs;
    if (ours > theirs)
        won[club]++, points[club] += 3;
    else if (ours == theirs)
        drawn[club]++, points[club]++;
    else
        lost[club]++;
}

/* The odds are as the strengths. */
static u8 beats(u8 ours, u8 theirs) {
    u8 total = (ours >> 1) + (theirs >> 1);
    return (u16)((u16)next() * total) >> 7 < ours;
}

static void play(u8 home, u8 away) {
    fixture[HOME] = home, fixture[AWAY] = away;
    for (u8 side = HOME; side <= AWAY; side++) {
        u8 first = fixture[side] * SQUAD;
        backs[side] = pick(first);
        middles[side] = pick(first + 3);
        forwards[side] = pick(first + 6);
        goals[side] = 0;
    }
    middles[HOME] += 12;
    for (u8 chance = 0; chance < 18; chance++) {
        u8 side = beats(middles[HOME], middles[AWAY]) ? HOME : AWAY;
        if (beats(forwards[side], backs[side ^ 1]) && next() < 80) {
            goals[side]++;
            credit_goal(fixture[side]);
        }
    }
    for (u8 side = HOME; side <= AWAY; side++) {
        add_result(fixture[side], goals[side], goals[side ^ 1]);
        recover(fixture[side]);
    }
    u16 crowd = 4000 + 150 * (u8)(points[home] + points[away]);
    takings[home] += (u32)crowd * 6;
    print(names[home], 0), digest(' ');
    print_number(goals[HOME], 0), digest('-'), print_number(goals[AWAY], 0);
    digest(' '), print(names[away], 0), digest(10);
}

static u8 is_below(u8 club, u8 other) {
    if (points[club] != points[other]) return points[club] < points[other];
    i8 difference = scored[club] - conceded[club], other_difference = scored[other] - conceded[other];
    if (difference != other_difference) return difference < other_difference;
    return scored[club] < scored[other];
}

static u8 turned(u8 club) {
    while (club >= TURNING) club -= TURNING;
    return club;
}

/* The last club stays in its place, and the others go round it. */
static void play_week(u8 week) {
    for (u8 pair = 0; pair < CLUBS / 2; pair++) {
        u8 first = turned(week + pair), second = pair ? turned(week + TURNING - pair) : TURNING;
        if (week & 1)
            play(second, first);
        else
            play(first, second);
    }
    for (u8 sorted = 1; sorted < CLUBS; sorted++) {
        u8 club = table[sorted], place = 0;
        while (place < sorted && !is_below(table[place], club)) place++;
        for (u8 i = sorted; i > place; i--) table[i] = table[i - 1];
        table[place] = club;
    }
}

static void print_table(void) {
    for (u8 i = 0; i < CLUBS; i++) {
        u8 club = table[i];
        print(names[club], 10);
        print_number(won[club], 3), print_number(drawn[club], 3), print_number(lost[club], 3);
        print_number(scored[club], 4), print_number(conceded[club], 3), print_number(points[club], 4);
        digest(10);
    }
}

static void print_summary(void) {
    for (u8 club = 0, i = 0; club < CLUBS; club++) {
        u8 most = 0;
        for (u8 n = 0; n < SQUAD; n++, i++)
            if (player_goals[i] > most) most = player_goals[i];
        print(names[club], 10);
        print_number(most, 3), print_number(takings[club] / 1000, 5);
        digest('k'), digest(10);
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 i = 0; i < PLAYERS; i++) skill[i] = 10 + (next() >> 3), energy[i] = 100;
    for (u8 i = 0; i < CLUBS; i++) table[i] = i;
    for (u8 week = 0; week < 2 * TURNING; week++) {
        play_week(week);
        if (week & 1) print_table();
    }
    print_summary();
    return DIGEST;
}
