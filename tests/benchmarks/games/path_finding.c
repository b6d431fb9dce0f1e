/* The distances from a square to all others, breadth first. */
#include "../common/kernel.h"
#include "../common/fill.h"

#define WIDTH 20
#define HEIGHT 16
static u8 walls[HEIGHT][WIDTH], distances[HEIGHT][WIDTH], end;
static struct { u8 x, y; } queue[64];

static void visit(u8 x, u8 y, u8 distance) {
    if (x < WIDTH && y < HEIGHT && walls[y][x] < 200 && distances[y][x] == 255) {
        distances[y][x] = distance;
        queue[end % 64].x = x, queue[end % 64].y = y, end++;
    }
}

static u16 spread(u8 x, u8 y) {
    u8 start = end;
    u16 sum = 0;
    memset(distances, 255, sizeof(distances));
    visit(x, y, 0);
    while (start != end) {
        x = queue[start % 64].x, y = queue[start % 64].y, start++;
        u8 distance = distances[y][x] + 1;
        sum += distance;
        visit(x + 1, y, distance), visit(x - 1, y, distance), visit(x, y + 1, distance), visit(x, y - 1, distance);
    }
    return sum;
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    fill(walls[0], sizeof(walls), seed);
    for (u8 n = 1; n < 5; n++) sum += spread(n * 4, n * 3);
    return sum;
}
