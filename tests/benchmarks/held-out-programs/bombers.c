/* Four bombers blast their ways through a walled yard, pick up prizes and dodge each other's flames. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { WIDTH = 13, HEIGHT = 11, CELLS = WIDTH * HEIGHT, BOMBS = 12, FUSE = 7, STAY = 4 };
enum { FLOOR, MORE_BOMBS, MORE_REACH, EMBERS, FLAME, BOMB, CRATE, WALL };

static const i8 steps[4] = {-WIDTH, 1, WIDTH, -1};
static const u8 corners[4] = {WIDTH + 1, 2 * WIDTH - 2, CELLS - 2 * WIDTH + 1, CELLS - WIDTH - 2};

static u8 tiles[CELLS], danger[CELLS];
/* A slot with no fuse is free. */
static u8 bomb_at[BOMBS], bomb_owner[BOMBS], bomb_reach[BOMBS], bomb_fuse[BOMBS];
static u8 place[4], heading[4], stock[4], reach[4], score[4], alive[4];

static void build(void) {
    u8 at = 0;
    for (u8 y = 0; y < HEIGHT; y++) {
        for (u8 x = 0; x < WIDTH; x++, at++) {
            if (x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1 || !((x | y) & 1))
                tiles[at] = WALL;
            else if ((x < 4 || x >= WIDTH - 4) && (y < 4 || y >= HEIGHT - 4))
                tiles[at] = FLOOR;
            else
                tiles[at] = next() < 170 ? CRATE : FLOOR;
        }
    }
    for (u8 b = 0; b < BOMBS; b++) bomb_fuse[b] = 0;
    for (u8 who = 0; who < 4; who++) {
        place[who] = corners[who];
        heading[who] = 0, stock[who] = 1, reach[who] = 2, score[who] = 0, alive[who] = 1;
    }
}

static void explode(u8 b) {
    u8 owner = bomb_owner[b];
    tiles[bomb_at[b]] = FLAME;
    stock[owner]++;
    for (u8 way = 0; way < 4; way++) {
        u8 at = bomb_at[b];
        for (u8 left = bomb_reach[b]; left; left--) {
            at += steps[way];
            u8 tile = tiles[at];
            if (tile < BOMB) {
                tiles[at] = FLAME;
                continue;
            }
            if (tile == CRATE) {
                u8 roll = next();
                score[owner]++;
                tiles[at] = roll < 50 ? MORE_BOMBS : roll < 100 ? MORE_REACH : FLAME;
            } else if (tile == BOMB) {
                u8 other = 0;
                while (!bomb_fuse[other] || bomb_at[other] != at) other++;
                bomb_fuse[other] = 1;
            }
            break;
        }
    }
}

static void burn(void) {
    for (u8 at = 0; at < CELLS; at++) {
        if (tiles[at] == FLAME)
            tiles[at] = EMBERS;
        else if (tiles[at] == EMBERS)
            tiles[at] = FLOOR;
    }
    for (u8 b = 0; b < BOMBS; b++)
        if (bomb_fuse[b] && --bomb_fuse[b] == 0) explode(b);
}

static void map_danger(void) {
    memset(danger, 0, CELLS);
    for (u8 b = 0; b < BOMBS; b++) {
        if (!bomb_fuse[b]) continue;
        for (u8 way = 0; way < 4; way++) {
            u8 at = bomb_at[b];
            /* Danger falls with distance, which leads a bomber out of the blast. */
            for (u8 level = bomb_reach[b] + 1; level; level--) {
                if (danger[at] < level) danger[at] = level;
                at += steps[way];
                if (tiles[at] >= CRATE) break;
            }
        }
    }
}

/* Zero where no bomber can go. */
static u8 appeal(u8 at) {
    u8 tile = tiles[at];
    if (tile > MORE_REACH) return 0;
    return (tile == FLOOR ? 128 : 140) - (danger[at] << 4);
}

static u8 has_target(u8 at) {
    for (u8 way = 0; way < 4; way++) {
        u8 to = at + steps[way];
        if (tiles[to] == CRATE) return 1;
        for (u8 rival = 0; rival < 4; rival++)
            if (alive[rival] && place[rival] == to) return 1;
    }
    return 0;
}

static void act(u8 who) {
    u8 at = place[who];
    if (has_target(at) && stock[who] && !danger[at] && tiles[at] == FLOOR) {
        for (u8 b = 0; b < BOMBS; b++) {
            if (bomb_fuse[b]) continue;
            bomb_at[b] = at, bomb_owner[b] = who, bomb_reach[b] = reach[who], bomb_fuse[b] = FUSE;
            tiles[at] = BOMB, stock[who]--;
            break;
        }
    }
    u8 best = appeal(at), choice = STAY, back = heading[who] ^ 2;
    for (u8 way = 0; way < 4; way++) {
        u8 value = appeal(at + steps[way]);
        if (!value) continue;
        value += (next() >> 6) + (way == back ? 1 : 4);
        if (value > best) best = value, choice = way;
    }
    if (choice == STAY) return;
    at += steps[choice];
    place[who] = at, heading[who] = choice;
    if (tiles[at] == MORE_BOMBS) stock[who]++;
    if (tiles[at] == MORE_REACH && reach[who] < 5) reach[who]++;
    tiles[at] = FLOOR;
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 round = 0; round < 2; round++) {
        build();
        u8 standing = 4;
        for (u8 tick = 0; tick < 32 && standing >= 2; tick++) {
            burn();
            map_danger();
            for (u8 who = 0; who < 4; who++) {
                if (!alive[who]) continue;
                u8 tile = tiles[place[who]];
                if (tile == FLAME || tile == EMBERS) {
                    alive[who] = 0, standing--;
                } else {
                    act(who);
                    digest(place[who]);
                }
            }
        }
        for (u8 who = 0; who < 4; who++) digest(score[who]);
    }
    return DIGEST;
}
