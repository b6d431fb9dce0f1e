/* CRC-32, a bit at a time. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 data[400];

u16 kernel(u16 seed) {
    u32 crc = 0xffffffffUL;
    unsigned i;
    u8 bit;
    fill(data, 400, seed);
    for (i = 0; i < 400; i++) {
        crc = crc ^ data[i];
        for (bit = 0; bit < 8; bit++) {
            if (crc & 1) crc = crc >> 1 ^ 0xedb88320UL;
            else crc >>= 1;
        }
    }
    return crc >> 16 ^ crc;
}
