typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned long u32;
typedef long i32;

#ifdef __OSCAR64C__
#include <string.h>
#define NOINLINE __noinline
#else
#include <stddef.h>
#define NOINLINE __attribute__((noinline))
void *memset(void *to, int byte, size_t size);
void *memmove(void *to, const void *from, size_t size);
#endif

NOINLINE u16 kernel(u16 seed);
