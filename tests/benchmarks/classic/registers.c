/* An interpreter for a register machine whose state is a struct. */
#include "../common/kernel.h"

static const u8 program[20] = {1, 0, 200, 2, 1, 3, 3, 3, 1, 4, 1, 0, 5, 2, 3, 6, 0, 7, 3, 0};

static struct {
    u16 registers[4];
    unsigned next;
    u8 zero;
    u16 memory[32];
} cpu;

#define FETCH() program[cpu.next++]
#define REGISTER() (FETCH() & 3)

static u8 step(void) {
    u8 a, b;
    switch (FETCH()) {
    case 1: a = REGISTER(), cpu.registers[a] = FETCH(); break;
    case 2: a = REGISTER(), b = REGISTER(), cpu.registers[a] += cpu.registers[b]; break;
    case 3: a = REGISTER(), b = REGISTER(), cpu.registers[a] ^= cpu.registers[b] << 1; break;
    case 4: a = REGISTER(), b = REGISTER(), cpu.memory[cpu.registers[b] & 31] = cpu.registers[a]; break;
    case 5: a = REGISTER(), b = REGISTER(), cpu.registers[a] = cpu.memory[cpu.registers[b] & 31]; break;
    case 6: a = REGISTER(), cpu.zero = --cpu.registers[a] == 0; break;
    case 7:
        a = FETCH();
        if (!cpu.zero) cpu.next = a;
        break;
    default: return 0;
    }
    return 1;
}

u16 kernel(u16 seed) {
    cpu.registers[3] = seed;
    while (step()) {}
    return cpu.registers[1];
}
