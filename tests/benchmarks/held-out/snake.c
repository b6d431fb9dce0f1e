/* A snake in a ring buffer, which turns before it would hit something. */
#include "../common/kernel.h"
#include "../common/random.h"

static const struct { i8 dx, dy; } steps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
static struct { u8 x, y; } body[64];
static u8 field[20][32];

u16 kernel(u16 seed) {
    u8 head = 0, tail = 0, way = 0;
    u16 eaten = 0;
    random_state = seed;
    memset(field, 0, sizeof(field)), memset(body, 0, sizeof(body));
    body[0].x = body[0].y = 10;
    field[10][10] = 1;
    for (u16 tick = 0; tick < 600; tick++) {
        if (tick % 4 == 0) {
            u8 x = next() % 32, y = next() % 16 + 2;
            if (field[y][x] == 0) field[y][x] = 2;
        }
        for (u8 turn = 0; turn < 4; turn++) {
            u8 x = body[head].x + steps[way].dx, y = body[head].y + steps[way].dy;
            if (x >= 32 || y >= 20 || field[y][x] == 1) {
                way = (way + 1) & 3;
                continue;
            }
            u8 food = field[y][x] == 2;
            head = (head + 1) & 63;
            body[head].x = x, body[head].y = y;
            field[y][x] = 1;
            eaten += food;
            if (!food || eaten > 20) {
                field[body[tail].y][body[tail].x] = 0;
                tail = (tail + 1) & 63;
            }
            break;
        }
        if (next() < 40) way = (way + 1) & 3;
    }
    return eaten * 256 + body[head].x + body[head].y;
}
