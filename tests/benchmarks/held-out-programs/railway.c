/* A signal box: routes lock sections and throw points, signals follow, and trains brake, call and leave. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { SECTIONS = 12, FIRST_EXIT = 10, ROUTES = 9, TRAINS = 6, NONE = 255 };
enum { EXPRESS, LOCAL, GOODS };
enum { RED, YELLOW, GREEN };
enum { FREE, LOCKED, OCCUPIED };

/* In the units that a train covers in a tick at a speed of one. */
static const u8 lengths[SECTIONS] = {200, 160, 60, 180, 180, 60, 220, 150, 70, 240, 120, 200};
static const u8 top_speeds[3] = {28, 20, 14}, bits[4] = {1, 2, 4, 8};
/* A route starts at a signal and takes one section or two. Its points and its services are bits. */
static const u8 route_from[ROUTES] = {0, 1, 1, 7, 3, 4, 6, 6, 9}, route_first[ROUTES] = {1, 2, 2, 2, 5, 5, 8, 8, 11};
static const u8 route_second[ROUTES] = {NONE, 3, 4, 4, 6, 6, 9, 10, NONE};
static const u8 route_points[ROUTES] = {0, 1, 1, 3, 4, 4, 8, 8, 0};
static const u8 route_reversed[ROUTES] = {0, 0, 1, 3, 0, 4, 0, 8, 0};
static const u8 route_serves[ROUTES] = {7, 3, 6, 7, 7, 7, 3, 4, 7};

static u8 state[SECTIONS], leads_to[SECTIONS], aspect[SECTIONS], reversed, moving[4], lamps[2 * SECTIONS];
/* A slot whose section is NONE has no train. */
static u8 service[TRAINS], section[TRAINS], to_go[TRAINS], speed[TRAINS], dwell[TRAINS];
static u16 delay[TRAINS], delays[3];

static void set_route(u8 r) {
    u8 points = route_points[r], wrong = (reversed ^ route_reversed[r]) & points, ready = 1;
    reversed ^= wrong;
    for (u8 p = 0; p < 4; p++) {
        if (wrong & bits[p]) moving[p] = 3;
        if (moving[p] && (points & bits[p])) ready = 0;
    }
    if (!ready) return;
    u8 first = route_first[r], second = route_second[r];
    leads_to[route_from[r]] = first, state[first] = LOCKED;
    if (second != NONE) leads_to[first] = second, state[second] = LOCKED;
}

static void request(u8 from, u8 service_bit) {
    for (u8 r = 0; r < ROUTES; r++) {
        if (route_from[r] != from || !(route_serves[r] & service_bit) || state[route_first[r]] != FREE) continue;
        if (route_second[r] == NONE || state[route_second[r]] == FREE) {
            set_route(r);
            return;
        }
    }
}

static void update(void) {
    for (u8 p = 0; p < 4; p++)
        if (moving[p]) moving[p]--;
    for (u8 s = 0; s < SECTIONS; s++) {
        u8 to = leads_to[s];
        aspect[s] = s >= FIRST_EXIT ? GREEN : to == NONE ? RED : aspect[to] == RED ? YELLOW : GREEN;
    }
}

static void draw_diagram(void) {
    for (u8 s = 0, at = 0; s < SECTIONS; s++) {
        lamps[at++] = "-=#"[state[s]];
        lamps[at++] = "RYG"[aspect[s]];
    }
}

static void run(u8 t) {
    u8 here = section[t], to = leads_to[here], left = to_go[t], limit = 12;
    u8 calling = dwell[t] && (here == 3 || here == 4);
    if (to == NONE && !calling) request(here, bits[service[t]]);
    if (aspect[here] == GREEN)
        limit = top_speeds[service[t]];
    else if (aspect[here] == RED && left < 48)
        limit = (u8)(left + 3) >> 2;
    u8 now = speed[t] + 2;
    if (now > limit) now = limit;
    speed[t] = now;
    if (!now) {
        if (calling)
            dwell[t]--;
        else
            delay[t]++;
    }
    if (left >= now) {
        to_go[t] = left - now;
        return;
    }
    state[here] = FREE, leads_to[here] = NONE, aspect[here] = RED;
    section[t] = to;
    if (to == NONE)
        delays[service[t]] += delay[t];
    else
        state[to] = OCCUPIED, to_go[t] = lengths[to] - (now - left);
}

static void offer(u8 t) {
    u8 roll = next(), entry = roll < 20 ? 0 : 7;
    if (roll >= 30 || state[entry] != FREE) return;
    u8 kind = roll < 10 ? EXPRESS : roll < 25 ? LOCAL : GOODS;
    state[entry] = OCCUPIED;
    service[t] = kind, section[t] = entry, to_go[t] = lengths[entry];
    speed[t] = 10, dwell[t] = kind == LOCAL ? 6 : 0, delay[t] = 0;
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 s = 0; s < SECTIONS; s++) leads_to[s] = NONE;
    for (u8 t = 0; t < TRAINS; t++) section[t] = NONE;
    for (u8 tick = 0; tick < 240; tick++) {
        u8 slot = 0;
        while (slot < TRAINS && section[slot] != NONE) slot++;
        if (slot < TRAINS) offer(slot);
        update();
        for (u8 t = 0; t < TRAINS; t++)
            if (section[t] != NONE) run(t);
        if (tick & 3) continue;
        draw_diagram();
        for (u8 i = 0; i < 2 * SECTIONS; i++) digest(lamps[i]);
    }
    return DIGEST ^ (delays[EXPRESS] * 4 + delays[LOCAL] * 2 + delays[GOODS]);
}
