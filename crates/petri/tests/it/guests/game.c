struct player { int x; unsigned char lives[2][2]; } player = { -3, { { 1, 2 }, { 3, 4 } } };
unsigned char score;

static int reward(int round) {
    int points = round * 2;
    score += points; /* scoring */
    return points;
}

int main(void) {
    int round;
    for (round = 1; round < 4; round++)
        player.x += reward(round); /* calling */
    for (;;) {} /* ending */
}
