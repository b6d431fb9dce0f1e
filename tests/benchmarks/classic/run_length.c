/* Run-length coding, there and back. */
#include "../common/kernel.h"
#include "../common/fill.h"

static u8 plain[800], packed[1600];

static unsigned pack(const u8 *plain, unsigned length, u8 *packed) {
    unsigned read = 0, written = 0;
    u8 byte, run;
    while (read < length) {
        byte = plain[read];
        for (run = 0; read < length && plain[read] == byte && run < 255; run++) read++;
        packed[written] = run, packed[written + 1] = byte;
        written += 2;
    }
    return written;
}

static unsigned unpack(const u8 *packed, unsigned length, u8 *plain) {
    unsigned read, written = 0;
    u8 run;
    for (read = 0; read < length; read += 2) {
        for (run = packed[read]; run != 0; run--) plain[written++] = packed[read + 1];
    }
    return written;
}

u16 kernel(u16 seed) {
    unsigned i, length;
    fill(plain, 800, seed);
    for (i = 0; i < 800; i++) plain[i] = plain[i] > 200;
    length = pack(plain, 800, packed);
    length += unpack(packed, length, plain);
    return length + plain[77];
}
