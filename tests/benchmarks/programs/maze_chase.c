/* A chase through a maze of dots, by four ghosts that each aim at a square of their own. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { WIDTH = 19, HEIGHT = 13, GHOSTS = 4, HERO = 4, DEN_X = 9, DEN_Y = 6 };
enum { UP, LEFT, DOWN, RIGHT };
enum { WAITING, HUNTING, FRIGHTENED, EATEN };

static const char plan[] = "###################"
                           "#o.......#.......o#"
                           "#.##.###.#.###.##.#"
                           "#.................#"
                           "#.##.#.#####.#.##.#"
                           "#....#...#...#....#"
                           "####.###   ###.####"
                           "    .... # ....    "
                           "####.#.#####.#.####"
                           "#........ ........#"
                           "#.##.###.#.###.##.#"
                           "#o.......#.......o#"
                           "###################";
static const u8 row_starts[HEIGHT] = {0, 19, 38, 57, 76, 95, 114, 133, 152, 171, 190, 209, 228};
static const i8 dx[4] = {0, -1, 0, 1}, dy[4] = {-1, 0, 1, 0};
static const i8 corner_x[4] = {18, 0, 18, 0}, corner_y[4] = {0, 0, 12, 12};
static const u8 speeds[4] = {0, 90, 50, 200};

/* The hero is the walker after the ghosts. */
static i8 xs[5], ys[5], target_x, target_y;
static u8 directions[5], progress[5], moods[GHOSTS], timers[GHOSTS], maze[WIDTH * HEIGHT], deaths;
static u16 score, bounty;

static void place_walkers(void) {
    for (u8 i = 0; i <= HERO; i++) {
        xs[i] = DEN_X, ys[i] = DEN_Y;
        directions[i] = LEFT, progress[i] = 0;
    }
    ys[HERO] = 9;
    for (u8 i = 0; i < GHOSTS; i++) moods[i] = WAITING, timers[i] = i * 10;
}

/* The tunnel leads round to the other side. */
static inline i8 wrap(i8 x) { return x < 0 ? WIDTH - 1 : x == WIDTH ? 0 : x; }

static inline u8 index_of(i8 x, i8 y) { return row_starts[(u8)y] + x; }

static u8 distance(i8 across, i8 down) {
    if (across < 0) across = -across;
    if (down < 0) down = -down;
    return across + down;
}

/* Returns whether it came to a new square. Oscar64 gets it wrong when it is inlined. */
static NOINLINE u8 walk(u8 who, u8 speed) {
    progress[who] += speed;
    if (progress[who] >= speed) return 0;
    u8 direction = directions[who];
    xs[who] = wrap(xs[who] + dx[direction]);
    ys[who] += dy[direction];
    return 1;
}

static u8 hero_cost(i8 x, i8 y, u8 tile) {
    u8 danger = 0;
    for (u8 i = 0; i < GHOSTS; i++) {
        if (moods[i] != HUNTING) continue;
        u8 away = distance(xs[i] - x, ys[i] - y);
        if (away < 5) danger += 5 - away;
    }
    return danger * 8 + (tile == ' ' ? 6 : 0) + (next() >> 6);
}

/* Takes the cheapest way on. Nobody turns back. */
static void choose(u8 who) {
    u8 back = directions[who] ^ 2, best = back, least = 255;
    for (u8 direction = 0; direction < 4; direction++) {
        if (direction == back) continue;
        i8 x = wrap(xs[who] + dx[direction]), y = ys[who] + dy[direction];
        u8 tile = maze[index_of(x, y)];
        if (tile == '#') continue;
        u8 cost = who == HERO ? hero_cost(x, y, tile) : distance(x - target_x, y - target_y);
        if (cost < least) least = cost, best = direction;
    }
    directions[who] = best;
}

static void move_hero(void) {
    if (!walk(HERO, 100)) return;
    u8 at = index_of(xs[HERO], ys[HERO]);
    if (maze[at] == '.') {
        score++;
    } else if (maze[at] == 'o') {
        score += 5, bounty = 20;
        for (u8 i = 0; i < GHOSTS; i++)
            if (moods[i] == HUNTING) moods[i] = FRIGHTENED, timers[i] = 80;
    }
    maze[at] = ' ';
    choose(HERO);
}

static void aim_at_corner(u8 corner) { target_x = corner_x[corner], target_y = corner_y[corner]; }

static void aim_at_hero(u8 ghost) {
    target_x = xs[HERO], target_y = ys[HERO];
    switch (ghost) {
    case 1:
        target_x += 4 * dx[directions[HERO]];
        target_y += 4 * dy[directions[HERO]];
        break;
    case 2:
        target_x += target_x - xs[0];
        target_y += target_y - ys[0];
        break;
    case 3:
        if (distance(xs[3] - target_x, ys[3] - target_y) <= 6) aim_at_corner(3);
    }
}

static void move_ghost(u8 i, u8 scatter) {
    u8 mood = moods[i];
    if (mood == WAITING || mood == FRIGHTENED) {
        if (timers[i])
            timers[i]--;
        else
            moods[i] = mood = HUNTING;
    }
    if (!walk(i, speeds[mood])) return;
    if (mood == EATEN && xs[i] == DEN_X && ys[i] == DEN_Y) moods[i] = mood = WAITING, timers[i] = 15;
    if (mood == EATEN)
        target_x = DEN_X, target_y = DEN_Y;
    else if (mood == FRIGHTENED)
        aim_at_corner(next() >> 6);
    else if (scatter)
        aim_at_corner(i);
    else
        aim_at_hero(i);
    choose(i);
}

static void collide(void) {
    for (u8 i = 0; i < GHOSTS; i++) {
        if (xs[i] != xs[HERO] || ys[i] != ys[HERO]) continue;
        if (moods[i] == FRIGHTENED) {
            moods[i] = EATEN;
            score += bounty;
            bounty <<= 1;
        } else if (moods[i] == HUNTING) {
            deaths++;
            place_walkers();
            return;
        }
    }
}

static void show(u8 who) {
    u8 x = xs[who] * 8, y = ys[who] * 8, pixels = progress[who] >> 5;
    switch (directions[who]) {
    case UP: y -= pixels; break;
    case LEFT: x -= pixels; break;
    case DOWN: y += pixels; break;
    default: x += pixels;
    }
    digest(x);
    digest(y);
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 i = 0; i < WIDTH * HEIGHT; i++) maze[i] = plan[i];
    place_walkers();
    for (u16 frame = 0; frame < 280; frame++) {
        u8 scatter = !(frame & 0x60);
        move_hero();
        for (u8 i = 0; i < GHOSTS; i++) move_ghost(i, scatter);
        collide();
        show(HERO);
        for (u8 i = 0; i < GHOSTS; i++) show(i);
    }
    digest(deaths);
    return DIGEST ^ score;
}
