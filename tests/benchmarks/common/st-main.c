/* Start-up for gcc, and the library routines that it calls. Debian's C library is for the 68020. */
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

void *memcpy(void *to, const void *from, size_t size) {
    u8 *next = to;
    const u8 *source = from;
    if ((((size_t)next | (size_t)source) & 1) == 0) {
        for (; size >= 4; size -= 4, next += 4, source += 4) *(u32 *)next = *(const u32 *)source;
    }
    while (size--) *next++ = *source++;
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if (to < from) return memcpy(to, from, size);
    while (size--) ((u8 *)to)[size] = ((const u8 *)from)[size];
    return to;
}
