/* Start-up for gcc, and the two library routines that it calls. Debian's C library is for the 68020. */
#include "kernel.h"

__asm__(".section .init\n.globl _start\n_start: clr.l -(%sp)\nmove.w #0x20,-(%sp)\ntrap #1\n"
        "move.w #0x2700,%sr\npea 1\njsr kernel\nillegal\n.text");

void *memset(void *to, int byte, size_t size) {
    u8 *next = to;
    u32 four = (u8)byte * 0x01010101UL;
    if (((size_t)next & 1) == 0) {
        for (; size >= 16; size -= 16, next += 16) ((u32 *)next)[0] = ((u32 *)next)[1] = ((u32 *)next)[2] = ((u32 *)next)[3] = four;
    }
    while (size--) *next++ = byte;
    return to;
}

void *memmove(u8 *to, const u8 *from, size_t size) {
    size_t i;
    for (i = 0; i < size; i++) to[to < from ? i : size - 1 - i] = from[to < from ? i : size - 1 - i];
    return to;
}
