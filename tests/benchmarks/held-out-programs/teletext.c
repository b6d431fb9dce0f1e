/* A teletext decoder: the interrupt picks one page out of noisy packets, and the program colours its rows. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/interrupt.h"
#include "../common/random.h"

enum { COLUMNS = 40, ROWS = 8, WANTED_PAGE = 2, DAMAGED = 255 };

/* Any two of these differ in four bits, so one wrong bit can be put right. */
static const u8 hamming[16] = {0x15, 0x02, 0x49, 0x5e, 0x64, 0x73, 0x38, 0x2f,
                               0xd0, 0xc7, 0x8c, 0x9b, 0xa1, 0xb6, 0xfd, 0xea};
static const u8 bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
static const char *const lines[8] = {
    "\x04\x1d\x03WEATHER\x07 Tonight and tomorrow  \x1c",
    "\x12\x1e\x7c\x7f\x13\x2f\x7f\x11\x73\x35\x1f\x16\x1a\x7f\x6b\x23\x19\x7f\x70 NORTH",
    "\x06Rain will clear from the west by noon",
    "\x01\x08GALE WARNING\x09\x07" "for all sea areas",
    "\x02Leeds\x07 12\x02 York\x07 11\x02 Hull\x07  9",
    "\x03What falls but is not hurt?\x18 Snow",
    "\x17\x2c\x2c\x2c\x2c\x2c\x2c\x2c\x2c\x14\x1d\x17\x78\x7e\x7f\x7d\x74\x1c\x05Outlook",
    "\x01News \x02Sport \x03Travel \x06Index",
};

/* A header, which is row zero, has the page's number. */
static volatile u8 packet_row, packet_page, packet_text[COLUMNS];
static volatile u8 page[ROWS][COLUMNS], changed_rows, errors;
static u8 capturing, glyphs[ROWS][COLUMNS], colours[ROWS][COLUMNS], flashing_rows, flash_off;

static u8 has_odd_parity(u8 byte) {
    static const u8 odd[16] = {0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0};
    return odd[(byte ^ (byte >> 4)) & 15];
}

static u8 decode_hamming(u8 byte) {
    for (u8 value = 0; value < 16; value++) {
        u8 wrong = hamming[value] ^ byte;
        if (!(wrong & (u8)(wrong - 1))) return value;
    }
    return DAMAGED;
}

static u8 accept(void) {
    u8 row = decode_hamming(packet_row);
    if (row == DAMAGED) return 0;
    if (row == 0) {
        u8 number = decode_hamming(packet_page);
        capturing = number == WANTED_PAGE;
        if (number == DAMAGED) return 0;
    }
    if (!capturing) return 1;
    if (row >= ROWS) return 0;
    volatile u8 *stored = page[row];
    for (u8 i = 0; i < COLUMNS; i++) {
        u8 byte = packet_text[i];
        /* A damaged letter keeps what an earlier showing of the page gave. */
        if (!has_odd_parity(byte))
            errors++;
        else if (stored[i] != (byte & 0x7f))
            stored[i] = byte & 0x7f, changed_rows |= bits[row];
    }
    return 1;
}

INTERRUPT on_interrupt(void) {
    if (!accept()) errors++;
}

static void broadcast(u8 number, u8 row, u8 showing) {
    const char *line = lines[(number + row + (showing >> 1)) & 7];
    u8 i = 0, letter;
    packet_row = hamming[row], packet_page = hamming[number];
    for (; (letter = line[i]); i++) packet_text[i] = has_odd_parity(letter) ? letter : letter | 0x80;
    for (; i < COLUMNS; i++) packet_text[i] = ' ';
    for (i = 0; i < 2; i++) {
        u8 bit = bits[next() >> 5], place = next() >> 2;
        if (place < COLUMNS)
            packet_text[place] ^= bit;
        else if (place < 52)
            packet_row ^= bit;
        else
            packet_page ^= bit;
    }
}

static void draw_row(u8 row) {
    u8 ink = 7, paper = 0, mosaic = 0, font = 0x80, flashing = 0, concealed = 0, holding = 0, last_mosaic = ' ';
    u8 *row_glyphs = glyphs[row], *row_colours = colours[row];
    volatile u8 *codes = page[row];
    flashing_rows &= ~bits[row];
    for (u8 i = 0; i < COLUMNS; i++) {
        u8 code = codes[i], glyph = code;
        if (code < ' ') {
            if (!(code & 8) && (code & 7)) {
                ink = code & 7, mosaic = code & 0x10, concealed = 0;
                if (!mosaic) last_mosaic = ' ';
            } else {
                switch (code) {
                case 0x08: flashing = 1, flashing_rows |= bits[row]; break;
                case 0x09: flashing = 0; break;
                case 0x18: concealed = 1; break;
                case 0x19: font = 0x80; break;
                case 0x1a: font = 0xc0; break;
                case 0x1c: paper = 0; break;
                case 0x1d: paper = ink; break;
                case 0x1e: holding = 1; break;
                case 0x1f: holding = 0;
                }
            }
            glyph = holding ? last_mosaic : ' ';
        } else if (mosaic && (code & 0x20)) {
            /* The font has the 64 joined mosaics from 128, and then the separated ones. */
            glyph = last_mosaic = font | (code & 0x1f) | (code & 0x40) >> 1;
        }
        row_glyphs[i] = concealed || (flashing && flash_off) ? ' ' : glyph;
        row_colours[i] = ink << 4 | paper;
    }
    for (u8 i = 0; i < COLUMNS; i++) digest(row_glyphs[i] ^ row_colours[i]);
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 row = 0; row < ROWS; row++)
        for (u8 i = 0; i < COLUMNS; i++) page[row][i] = ' ';
    install_handler();
    for (u8 showing = 0; showing < 6; showing++) {
        for (u8 number = 0; number < 3; number++) {
            for (u8 row = 0; row < ROWS; row++) {
                broadcast(number, row, showing);
                raise_interrupt();
            }
            u8 rows = changed_rows | flashing_rows;
            changed_rows = 0, flash_off ^= 1;
            for (u8 row = 0; row < ROWS; row++)
                if (rows & bits[row]) draw_row(row);
        }
    }
    digest(errors);
    return DIGEST;
}
