/* An organiser prints month sheets and a week's agenda from appointments that repeat by rules. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { APPOINTMENTS = 24, BUSIEST_DAY = 6 };
enum { YEARLY, MONTHLY, WEEKLY, NTH_WEEKDAY, EVERY };

static const char *const months[12] = {"January", "February", "March",     "April",   "May",      "June",
                                       "July",    "August",   "September", "October", "November", "December"};
static const char weekdays[7][4] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
static const char *const titles[8] = {"Dentist",  "Choir",         "Pay rent", "Computer club",
                                      "Swimming", "Back up disks", "Lunch",    "Library"};
static const u8 lengths[13] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

/* Times are quarters of an hour since midnight. `detail` is a rule's month, week or period. */
static u8 rule[APPOINTMENTS], rule_day[APPOINTMENTS], detail[APPOINTMENTS];
static u8 title[APPOINTMENTS], start[APPOINTMENTS], end[APPOINTMENTS];
static u16 since[APPOINTMENTS];
static u16 year, serial;
static u8 month, day, weekday, last_day, column;

static u8 month_length(u8 m) { return m == 2 && !(year & 3) ? 29 : lengths[m]; }

/* The serial counts days since the first of January 1980, which was a Tuesday. */
static void go_to_first(void) {
    u16 years = year - 1980;
    serial = years * 365 + ((years + 3) >> 2);
    for (u8 m = 1; m < month; m++) serial += month_length(m);
    day = 1, weekday = (u16)(serial + 1) % 7, last_day = month_length(month);
}

static void next_day(void) {
    day++, serial++;
    if (++weekday == 7) weekday = 0;
}

static u8 is_due(u8 a) {
    u8 when = rule_day[a];
    switch (rule[a]) {
    case YEARLY: return month == detail[a] && day == when;
    case MONTHLY: return day == (when < last_day ? when : last_day);
    case WEEKLY: return weekday == when;
    case NTH_WEEKDAY: return weekday == when && (u8)(day - 1) / 7 == detail[a];
    default: return serial >= since[a] && (u16)(serial - since[a]) % detail[a] == 0;
    }
}

static void invent(u8 a) {
    static const u8 rules[8] = {YEARLY, MONTHLY, MONTHLY, WEEKLY, WEEKLY, NTH_WEEKDAY, NTH_WEEKDAY, EVERY};
    u8 some_day = next() % 31 + 1, some_weekday = next() % 7, kind = rules[next() >> 5];
    rule[a] = kind, rule_day[a] = kind < WEEKLY ? some_day : some_weekday;
    detail[a] = kind == YEARLY ? month : kind == EVERY ? some_weekday + 3 : some_day & 3;
    since[a] = serial + some_day;
    start[a] = 32 + (next() >> 3);
    end[a] = start[a] + 2 + (next() >> 5);
    title[a] = next() >> 5;
}

static void put(u8 letter) {
    digest(letter ^ column);
    column = letter == '\n' ? 0 : column + 1;
}

static void print(const char *text) {
    while (*text) put(*text++);
}

static void print_number(u16 number, u8 width, u8 filler) {
    u8 digits[5], count = 0;
    do digits[count++] = '0' + number % 10;
    while (number /= 10);
    for (; width > count; width--) put(filler);
    while (count) put(digits[--count]);
}

static void print_time(u8 quarters) {
    print_number(quarters >> 2, 2, '0');
    put(':');
    print_number((quarters & 3) * 15, 2, '0');
}

static void print_month(void) {
    u16 quarters = 0;
    print(months[month - 1]), put(' '), print_number(year, 0, 0), put('\n');
    for (u8 i = 0; i < 7; i++) print(weekdays[i]), put(' ');
    put('\n');
    for (u8 i = 0; i < weekday; i++) print("    ");
    for (; day <= last_day; next_day()) {
        u8 booked = 0;
        for (u8 a = 0; a < APPOINTMENTS; a++)
            if (is_due(a)) booked += end[a] - start[a];
        quarters += booked;
        print_number(day, 3, ' ');
        put(booked == 0 ? ' ' : booked < 8 ? '.' : '*');
        if (weekday == 6) put('\n');
    }
    put('\n'), print_number(quarters >> 2, 0, 0), print(" hours booked\n");
}

static void print_day(void) {
    static u8 agenda[BUSIEST_DAY];
    u8 count = 0, free_from = 0;
    for (u8 a = 0; a < APPOINTMENTS && count < BUSIEST_DAY; a++) {
        if (!is_due(a)) continue;
        u8 place = count++;
        for (; place && start[agenda[place - 1]] > start[a]; place--) agenda[place] = agenda[place - 1];
        agenda[place] = a;
    }
    print(weekdays[weekday]), put(' '), print_number(day, 0, 0), put('/'), print_number(month, 0, 0), put('\n');
    for (u8 i = 0; i < count; i++) {
        u8 a = agenda[i];
        put(' '), print_time(start[a]), put('-'), print_time(end[a]), put(' '), print(titles[title[a]]);
        while (column < 27) put(' ');
        if (start[a] < free_from) print("clash");
        put('\n');
        if (end[a] > free_from) free_from = end[a];
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    year = 1987 + (next() & 7);
    month = 9 + (next() & 3);
    go_to_first();
    for (u8 a = 0; a < APPOINTMENTS; a++) invent(a);
    for (u8 sheet = 0; sheet < 5; sheet++) {
        print_month();
        for (go_to_first(); day <= 7; next_day()) print_day();
        if (++month > 12) month = 1, year++;
        go_to_first();
    }
    return DIGEST;
}
