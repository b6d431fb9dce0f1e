/* Cars that turn and speed up, in fixed point with a table of sines. */
#include "../common/kernel.h"
#include "../common/random.h"

static const i8 sines[16] = {0, 24, 45, 59, 64, 59, 45, 24, 0, -24, -45, -59, -64, -59, -45, -24};
static const struct { i16 x, y; } gates[4] = {{4000, 500}, {4500, 3000}, {600, 2800}, {400, 400}};
static struct car { i16 x, y; u8 angle, speed, gate, laps; } cars[4];

static i16 size(i16 x) { return x < 0 ? -x : x; }

static void drive(struct car *car) {
    i16 dx = (i16)(gates[car->gate].x - car->x) >> 6, dy = (i16)(gates[car->gate].y - car->y) >> 6;
    i16 sin = sines[car->angle >> 4], cos = sines[(u8)(car->angle + 64) >> 4];
    i16 side = cos * dy - sin * dx, turn = side / 64;
    car->angle += turn < -12 ? -12 : turn > 12 ? 12 : turn;
    if (size(side) > 1500) car->speed -= car->speed / 8;
    else car->speed = car->speed > 117 ? 120 : car->speed + 3;
    car->x += (i16)(cos * car->speed) >> 6;
    car->y += (i16)(sin * car->speed) >> 6;
    if (size(dx) + size(dy) < 8) car->gate = (car->gate + 1) % 4, car->laps++;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    random_state = seed;
    for (u8 i = 0; i < 4; i++) cars[i].angle = next();
    for (u8 frame = 0; frame < 100; frame++)
        for (u8 i = 0; i < 4; i++) drive(cars + i);
    for (u8 i = 0; i < 4; i++) sum += (cars[i].x ^ cars[i].y) + cars[i].laps;
    return sum;
}
