/* The rules of chess: positions are read, their legal moves are listed, and the greediest is played. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { NONE, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, KINDS = 7, WHITE = 8, BLACK = 16, SIDES = 24, OFF = 0x88 };

static const char *const positions[3] = {
    "r3k2r/pp1n1ppp/2p1b3/3pP3/1b4q1/2N2N2/PPPQ1PPP/R3K2R",
    "8/1P3k2/8/3p4/8/2P1K3/5pp1/7R",
    "6k1/5ppp/8/8/8/1b6/5PPP/4R1K1",
};
/* Four straight lines, four diagonals and eight jumps. */
static const i8 steps[16] = {1, -1, 16, -16, 15, -15, 17, -17, 14, -14, 18, -18, 31, -31, 33, -33};
static const u8 first_steps[7] = {0, 0, 8, 4, 0, 0, 0}, last_steps[7] = {0, 0, 16, 8, 4, 8, 8};
static const u8 worths[7] = {0, 10, 30, 32, 50, 90, 0};
static const char letters[] = " PNBRQK";

/* A square's rank is in the upper four bits and its file in the lower, so a step off the board sets a bit of OFF. */
static u8 board[128], kings[2], turn;
static u8 move_from[80], move_to[80], move_count, moved, taken;

static void put(u8 square, u8 piece) {
    board[square] = piece;
    if ((piece & KINDS) == KING) kings[piece >> 4] = square;
}

static void read_position(const char *text) {
    u8 square = 0x70;
    memset(board, NONE, sizeof(board));
    turn = WHITE;
    for (u8 i = 0, letter; (letter = text[i]); i++) {
        if (letter == '/') {
            square -= 24;
        } else if (letter <= '8') {
            square += letter - '0';
        } else {
            u8 kind = PAWN;
            while (letters[kind] != (letter & 0x5f)) kind++;
            put(square++, kind | (letter & 0x20 ? BLACK : WHITE));
        }
    }
}

static u8 is_attacked(u8 square, u8 side) {
    u8 from = side == WHITE ? square - 15 : square + 17;
    if (!(from & OFF) && board[from] == (side | PAWN)) return 1;
    from -= 2;
    if (!(from & OFF) && board[from] == (side | PAWN)) return 1;
    for (u8 i = 8; i < 16; i++) {
        from = square + steps[i];
        if (!(from & OFF) && board[from] == (side | KNIGHT)) return 1;
    }
    for (u8 i = 0; i < 8; i++) {
        i8 by = steps[i];
        from = square;
        do from += by;
        while (!(from & OFF) && !board[from]);
        if (from & OFF) continue;
        u8 piece = board[from] ^ side;
        if (piece == QUEEN || piece == (i < 4 ? ROOK : BISHOP)) return 1;
        if (piece == KING && from == (u8)(square + by)) return 1;
    }
    return 0;
}

static u8 is_in_check(u8 side) { return is_attacked(kings[side >> 4], side ^ SIDES); }

static void add_move(u8 from, u8 to) {
    move_from[move_count] = from;
    move_to[move_count++] = to;
}

static void pawn_moves(u8 from) {
    u8 enemy = turn ^ SIDES, to = turn == WHITE ? from + 16 : from - 16;
    if (!board[to]) {
        add_move(from, to);
        u8 far = 2 * to - from;
        if ((from & 0x70) == (turn == WHITE ? 0x10 : 0x60) && !board[far]) add_move(from, far);
    }
    if ((to & 7) != 0 && (board[to - 1] & enemy)) add_move(from, to - 1);
    if ((to & 7) != 7 && (board[to + 1] & enemy)) add_move(from, to + 1);
}

/* Castling and taking in passing are left out. */
static void list_moves(void) {
    move_count = 0;
    for (u8 from = 0; from < 128; from = (from + 9) & ~8) {
        if (!(board[from] & turn)) continue;
        u8 kind = board[from] & KINDS;
        if (kind == PAWN) {
            pawn_moves(from);
            continue;
        }
        u8 slides = kind != KNIGHT && kind != KING;
        for (u8 i = first_steps[kind]; i < last_steps[kind]; i++) {
            for (u8 to = from + steps[i]; !(to & OFF); to += steps[i]) {
                u8 target = board[to];
                if (!(target & turn)) add_move(from, to);
                if (target || !slides) break;
            }
        }
    }
}

static void play(u8 from, u8 to) {
    moved = board[from];
    taken = board[to];
    board[from] = NONE;
    if ((moved & KINDS) == PAWN && (to < 0x10 || to >= 0x70))
        board[to] = turn | QUEEN;
    else
        put(to, moved);
}

/* An illegal move scores 0. */
static u8 score_of(u8 from, u8 to) {
    u8 score = 0;
    play(from, to);
    if (!is_in_check(turn)) {
        score = 100 + worths[taken & KINDS];
        if (is_attacked(to, turn ^ SIDES))
            score -= worths[moved & KINDS];
        else if (board[to] != moved)
            score += 40;
        if (is_in_check(turn ^ SIDES)) score += 8;
    }
    board[to] = taken;
    put(from, moved);
    return score;
}

static u8 take_turn(void) {
    u8 best = 0, chosen = 0;
    list_moves();
    for (u8 i = 0; i < move_count; i++) {
        u8 score = score_of(move_from[i], move_to[i]);
        if (!score) continue;
        score += next() >> 6;
        if (score >= best) best = score, chosen = i;
    }
    if (!best) {
        digest(is_in_check(turn) ? '#' : '=');
        return 0;
    }
    u8 to = move_to[chosen];
    play(move_from[chosen], to);
    turn ^= SIDES;
    digest(letters[moved & KINDS]);
    if (taken) digest('x');
    digest('a' + (to & 7));
    digest('1' + (to >> 4));
    digest(best);
    return 1;
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 i = 0; i < 3; i++) {
        read_position(positions[i]);
        for (u8 ply = 0; ply < 3; ply++)
            if (!take_turn()) break;
    }
    return DIGEST;
}
