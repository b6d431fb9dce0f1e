/* A CRC of eight bits, a bit at a time. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 data[1024];

u16 kernel(u16 seed) {
    u8 crc = 0;
    fill(data, sizeof(data), seed);
    for (u16 at = 0; at < sizeof(data); at++) {
        crc ^= data[at];
        for (u8 bit = 0; bit < 8; bit++) crc = crc & 0x80 ? crc << 1 ^ 0x1d : crc << 1;
    }
    return crc;
}
