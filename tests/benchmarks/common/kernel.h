#include <stddef.h>

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned long u32;
typedef long i32;

void *memset(void *to, int byte, size_t size);
u16 kernel(u16 seed);
