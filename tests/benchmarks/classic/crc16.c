/* CRC-16/CCITT, a bit at a time. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 data[500];

u16 kernel(u16 seed) {
    u16 crc = 0xffff;
    unsigned i;
    u8 bit;
    fill(data, 500, seed);
    for (i = 0; i < 500; i++) {
        crc ^= data[i] << 8;
        for (bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
    }
    return crc;
}
