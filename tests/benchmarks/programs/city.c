/* A city builder's months: power spreads, smoke drifts, zones grow with demand, and taxes pay for more. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

/* A place is a byte, with its row in the upper four bits. Water lies all round the land. */
enum { WIDTH = 16, HEIGHT = 12, LOTS = WIDTH * HEIGHT, FIRST = WIDTH + 1, END = LOTS - WIDTH - 1 };
enum { PLANT_PLACE = 4 * WIDTH + 3, CAPACITY = 100 };
/* Those from ROAD on conduct. */
enum { WATER, BARE, PARK, ROAD, PLANT, HOMES, SHOPS, WORKS };

static const i16 prices[8] = {0, 0, 20, 10, 3000, 100, 100, 100};
static const i8 around[4] = {-WIDTH, -1, 1, WIDTH};

static u8 lots[LOTS], sizes[LOTS], powered[LOTS], smoke[LOTS], tax, roads, dark;
static i8 demand[3];
static i16 people[3];
static i32 funds;

static void build(u8 place, u8 lot) {
    if (lots[place] != BARE || funds < prices[lot]) return;
    funds -= prices[lot];
    lots[place] = lot;
}

static void plan(u8 count) {
    for (; count; count--) {
        u8 x = next() >> 4, y = next() % HEIGHT, roll = next();
        build(y << 4 | x, roll < 120 ? HOMES : roll < 170 ? SHOPS : roll < 230 ? WORKS : PARK);
    }
}

/* The nearest lots are served first, until the plant has no more to give. */
static void spread_power(void) {
    static u8 queue[CAPACITY];
    memset(powered, 0, LOTS);
    powered[PLANT_PLACE] = 1;
    queue[0] = PLANT_PLACE;
    for (u8 head = 0, tail = 1; head < tail; head++) {
        u8 from = queue[head];
        for (u8 i = 0; i < 4; i++) {
            u8 place = from + around[i];
            if (lots[place] < ROAD || powered[place]) continue;
            if (tail == CAPACITY) return;
            queue[tail++] = place;
            powered[place] = 1;
        }
    }
}

static inline u8 add_smoke(u8 level, u8 more) {
    level += more;
    return level < more ? 255 : level;
}

static void spread_smoke(void) {
    for (u8 place = FIRST; place < END; place++) {
        u8 lot = lots[place];
        if (lot == WATER) continue;
        u16 sum = 2 * smoke[place] + smoke[place - WIDTH] + smoke[place - 1] + smoke[place + 1] + smoke[place + WIDTH];
        u8 level = sum >> 3;
        switch (lot) {
        case PLANT: level = add_smoke(level, 90); break;
        case WORKS: level = add_smoke(level, sizes[place] * 12); break;
        case ROAD: level += 3; break;
        case PARK: level >>= 1;
        }
        smoke[place] = level;
    }
}

static i16 appeal_of(u8 place, u8 usage) {
    u8 bonus = 0;
    i8 access = -40;
    for (u8 i = 0; i < 4; i++) {
        u8 other = place + around[i], lot = lots[other];
        if (lot == ROAD)
            access = 40;
        else if (lot == WATER || lot == PARK)
            bonus += 12;
        else if (lot == HOMES && usage == SHOPS)
            bonus += sizes[other] * 4;
    }
    i16 appeal = (i8)(demand[usage - HOMES] + access) + bonus;
    return usage == HOMES ? appeal - smoke[place] : appeal;
}

static void grow(void) {
    people[0] = people[1] = people[2] = 0;
    roads = dark = 0;
    for (u8 place = FIRST; place < END; place++) {
        u8 lot = lots[place];
        if (lot == ROAD) roads++;
        if (lot < HOMES) continue;
        i16 appeal = -100;
        if (powered[place])
            appeal = appeal_of(place, lot);
        else
            dark++;
        u8 roll = next() >> 1, size = sizes[place];
        if (appeal > roll) {
            if (size < 7) size++;
        } else if (appeal + roll < 0) {
            if (size) size--;
        }
        sizes[place] = size;
        people[lot - HOMES] += (u8)(size * 8);
    }
}

static i8 demand_for(i16 wanted) {
    wanted = wanted / 2 - tax * 2;
    return wanted < -60 ? -60 : wanted > 60 ? 60 : wanted;
}

static void balance(void) {
    i16 residents = people[0], clerks = people[1], workers = people[2];
    demand[0] = demand_for(clerks + workers + 100 - residents);
    demand[1] = demand_for(residents / 3 - clerks);
    demand[2] = demand_for(residents * 2 / 3 + 40 - workers);
    funds += (i32)(residents + 2 * clerks + workers) * tax / 10 - (roads * 2 + 50);
    if (funds < 500) {
        if (tax < 20) tax++;
    } else if (tax > 4) {
        tax--;
    }
}

static void found(void) {
    funds = 10000;
    tax = 7;
    demand[0] = 40, demand[2] = 20;
    for (u8 y = 1; y < HEIGHT - 1; y++) {
        for (u8 x = 1; x < WIDTH - 1; x++) {
            u8 place = y << 4 | x;
            lots[place] = BARE;
            if ((y & 3) == 3 || x == 8) build(place, ROAD);
        }
    }
    build(PLANT_PLACE, PLANT);
    plan(120);
}

u16 kernel(u16 seed) {
    random_state = seed;
    found();
    for (u8 month = 0; month < 9; month++) {
        spread_power();
        spread_smoke();
        grow();
        balance();
        plan(10);
        digest(dark);
        for (u8 i = 0; i < 3; i++) digest(demand[i]);
    }
    for (u8 place = FIRST; place < END; place++)
        if (lots[place] != WATER) digest(smoke[place]);
    return DIGEST ^ (u16)funds;
}
