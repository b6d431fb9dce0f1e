/* A player of three voices, with vibrato and envelopes. */
#include "../common/kernel.h"

static const u16 pitches[12] = {35115, 37203, 39415, 41759, 44242, 46873, 49660, 52613, 55741, 59056, 62567, 65535};
static const i8 vibrato[8] = {0, 9, 14, 9, 0, -9, -14, -9};
static const u8 lead[] = {0x30, 4, 0x34, 4, 0x37, 8, 0x40, 2, 0x3b, 6, 0x39, 12};
static const u8 bass[] = {0x10, 12, 0x17, 12, 0x15, 6, 0x14, 6};
static const u8 chords[] = {0x50, 1, 0x54, 1, 0x57, 2, 0x4b, 3, 0x52, 1};
static struct voice { const u8 *track; u8 length, position, wait; u16 pitch; u8 phase, volume; } voices[3];
static u8 chip[21];

static void play(struct voice *self, u8 *registers) {
    if (self->wait == 0) {
        if (self->position == self->length) self->position = 0;
        u8 note = self->track[self->position];
        self->wait = self->track[self->position + 1];
        self->position += 2;
        self->pitch = pitches[note & 15] >> (7 - (note >> 4));
        self->volume = 15;
    }
    self->wait--, self->phase++;
    self->volume = self->volume > 2 ? self->volume - 2 : 0;
    u16 pitch = self->pitch + vibrato[self->phase % 8];
    registers[0] = pitch, registers[1] = pitch >> 8;
    registers[4] = self->wait > 0 ? 0x41 : 0x40;
    registers[6] = self->volume << 4;
}

static NOINLINE void tick(void) {
    for (u8 i = 0; i < 3; i++) play(voices + i, chip + i * 7);
}

u16 kernel(u16 seed) {
    u16 sum = 0;
    voices[0].track = lead, voices[1].track = bass, voices[2].track = chords;
    voices[0].length = sizeof(lead), voices[1].length = sizeof(bass), voices[2].length = sizeof(chords);
    for (u8 i = 0; i < 3; i++) voices[i].phase = seed;
    for (u16 frame = 0; frame < 400; frame++) tick(), sum += chip[frame % 16];
    return sum;
}
