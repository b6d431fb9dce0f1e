/* A tape loader: the interrupt turns pulses into bytes, and the program corrects them and gathers the blocks. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/interrupt.h"
#include "../common/random.h"

/* A record is a block's number, its bytes and their check. */
enum { BLOCKS = 5, BLOCK_SIZE = 12, RECORD_SIZE = BLOCK_SIZE + 2, LEADER = 0x02, SYNC = 0x09 };
enum { SEARCHING, IN_LEADER, IN_RECORD };
enum { NO_EVENT, START, BYTE };
enum { UNREADABLE = 0x81, BAD_CHECK, BAD_NUMBER };

/* Any two differ in four bits, so that one wrong bit can be put right and two are noticed. */
static const u8 codes[16] = {0x00, 0x1e, 0x2d, 0x33, 0x4b, 0x55, 0x66, 0x78,
                             0x87, 0x99, 0xaa, 0xb4, 0xcc, 0xd2, 0xe1, 0xff};

/* This stands for the timer that measures each pulse. */
static volatile u8 timer;
static volatile u8 event, event_byte;
static u8 phase, shifter, bits, left;
/* Eight times the length that parts short pulses from long ones. It follows the motor's speed. */
static u16 threshold = 60 * 8;

static u8 record[RECORD_SIZE], nibbles, damaged, corrected, loaded[BLOCKS], memory[BLOCKS * BLOCK_SIZE];
static u8 file[BLOCKS * BLOCK_SIZE], short_pulse;
static i8 wander;

INTERRUPT on_interrupt(void) {
    u8 length = timer, limit = threshold >> 3, byte = shifter << 1;
    if (length > limit) {
        byte |= 1;
        length -= length >> 2;
    } else {
        length += length >> 1;
    }
    threshold = threshold - limit + length;
    shifter = byte;
    if (phase == SEARCHING) {
        if (byte == LEADER) phase = IN_LEADER, bits = 8;
        return;
    }
    if (--bits) return;
    bits = 8;
    if (phase == IN_RECORD) {
        event_byte = byte;
        event = BYTE;
        if (!--left) phase = SEARCHING;
    } else if (byte == SYNC) {
        phase = IN_RECORD;
        left = 2 * RECORD_SIZE;
        event = START;
    } else if (byte != LEADER) {
        phase = SEARCHING;
    }
}

static u8 check(const u8 *bytes) {
    u8 sum = 0x5a;
    for (u8 i = 0; i <= BLOCK_SIZE; i++) sum = (u8)(sum << 1 | sum >> 7) ^ bytes[i];
    return sum;
}

static u8 decode(u8 code) {
    if (codes[code >> 4] == code) return code >> 4;
    for (u8 nibble = 0; nibble < 16; nibble++) {
        u8 wrong = codes[nibble] ^ code;
        if (wrong & (u8)(wrong - 1)) continue;
        corrected++;
        return nibble;
    }
    damaged = 1;
    return 0;
}

static u8 finish(void) {
    u8 number = record[0];
    if (damaged) return UNREADABLE;
    if (check(record) != record[RECORD_SIZE - 1]) return BAD_CHECK;
    if (number >= BLOCKS) return BAD_NUMBER;
    if (!loaded[number]) {
        loaded[number] = 1;
        for (u8 i = 1, to = number * BLOCK_SIZE; i <= BLOCK_SIZE; i++, to++) memory[to] = record[i];
    }
    return number;
}

static void handle(u8 what) {
    if (what == START) {
        nibbles = 0;
        damaged = 0;
        return;
    }
    u8 nibble = decode(event_byte), at = nibbles >> 1;
    record[at] = record[at] << 4 | nibble;
    if (++nibbles == 2 * RECORD_SIZE) digest(finish());
}

/* A worn recorder, whose speed wanders and whose tape has drop-outs. */
static void play_byte(u8 byte) {
    for (u8 i = 0; i < 8; i++, byte <<= 1) {
        u8 noise = next(), length = short_pulse;
        if (noise < 3) byte ^= 0x80;
        if (byte & 0x80) length <<= 1;
        timer = length + (noise & 7) - 4;
        raise_interrupt();
        u8 what = event;
        if (what) {
            event = NO_EVENT;
            handle(what);
        }
    }
    short_pulse += wander;
    if (short_pulse < 33 || short_pulse >= 52) wander = -wander;
}

static void play_block(u8 number) {
    static u8 sent[RECORD_SIZE];
    sent[0] = number;
    for (u8 i = 1, from = number * BLOCK_SIZE; i <= BLOCK_SIZE; i++, from++) sent[i] = file[from];
    sent[RECORD_SIZE - 1] = check(sent);
    for (u8 i = 0; i < 3; i++) play_byte(LEADER);
    play_byte(SYNC);
    for (u8 i = 0; i < RECORD_SIZE; i++) {
        play_byte(codes[sent[i] >> 4]);
        play_byte(codes[sent[i] & 15]);
    }
}

static void report(void) {
    for (u8 number = 0; number < BLOCKS; number++) {
        if (loaded[number])
            for (u8 i = 0, from = number * BLOCK_SIZE; i < BLOCK_SIZE; i++, from++) digest(memory[from]);
        else
            digest('?');
    }
    digest(corrected);
}

u16 kernel(u16 seed) {
    random_state = seed;
    short_pulse = 40;
    wander = 1;
    for (u8 i = 0; i < BLOCKS * BLOCK_SIZE; i++) file[i] = next();
    install_handler();
    /* The file is on the tape twice. */
    for (u8 copy = 0; copy < 2; copy++)
        for (u8 number = 0; number < BLOCKS; number++) play_block(number);
    report();
    return DIGEST;
}
