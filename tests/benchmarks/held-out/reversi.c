/* Playing the move that turns the most discs. */
#include "../common/kernel.h"

static const i8 ways[8] = {-11, -10, -9, -1, 1, 9, 10, 11};
static u8 board[100];

static u8 run(u8 from, i8 way, u8 player) {
    u8 at = from + way, length = 0;
    while (board[at] == (u8)(3 - player)) at += way, length++;
    return board[at] == player ? length : 0;
}

u16 kernel(u16 seed) {
    u8 player = seed;
    u16 sum = 0;
    memset(board, 3, sizeof(board));
    for (u8 row = 10; row < 90; row += 10)
        for (u8 x = 1; x < 9; x++) board[row + x] = 0;
    board[44] = board[55] = 1, board[45] = board[54] = 2;
    for (u8 turn = 0; turn < 12; turn++) {
        u8 best = 0, most = 0;
        for (u8 at = 11; at < 89; at++)
            if (board[at] == 0) {
                u8 turned = 0;
                for (u8 i = 0; i < 8; i++) turned += run(at, ways[i], player);
                if (turned > most) best = at, most = turned;
            }
        if (most > 0) {
            for (u8 i = 0; i < 8; i++) {
                u8 at = best;
                for (u8 left = run(best, ways[i], player); left > 0; left--) at += ways[i], board[at] = player;
            }
            board[best] = player;
        }
        sum += best + most;
        player = 3 - player;
    }
    return sum;
}
