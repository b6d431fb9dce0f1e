/* A bytecode interpreter. */
#include "../common/kernel.h"

static const u8 program[17] = {1, 250, 5, 4, 6, 3, 1, 77, 2, 5, 7, 9, 2, 8, 4, 2, 0};
static u16 stack[16];

u16 kernel(u16 seed) {
    unsigned top = 0, next = 0;
    u16 held;
    stack[0] = seed;
    for (;;) {
        switch (program[next++]) {
        case 0: return stack[top];
        case 1: stack[++top] = program[next++]; break;
        case 2: top--, stack[top] += stack[top + 1]; break;
        case 3: top--, stack[top] ^= stack[top + 1]; break;
        case 4: top++, stack[top] = stack[top - 1]; break;
        case 5: held = stack[top], stack[top] = stack[top - 1], stack[top - 1] = held; break;
        case 6: stack[top] <<= 1; break;
        case 7: stack[top]--; break;
        case 8: top--; break;
        default: next = stack[top] ? program[next] : next + 1;
        }
    }
}
