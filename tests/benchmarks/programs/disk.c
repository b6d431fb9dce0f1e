/* A drive's file system: chains of sectors, a map of the free ones, and a directory searched with wildcards. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { TRACKS = 8, MOST_SECTORS = 11, INTERLEAVE = 4, PAYLOAD = 29, ENTRIES = 16, LONGEST = 300, END = 255 };
enum { FINE, NOT_FOUND = 62, EXISTS = 63, DIRECTORY_FULL = 71, DISK_FULL = 72 };
enum { UNUSED, OPEN, CLOSED };

/* A link of `END` tracks ends the chain. */
typedef struct {
    u8 track, sector, length, data[PAYLOAD];
} Sector;

static const u8 sector_counts[TRACKS] = {11, 11, 11, 10, 10, 9, 9, 8};
static const u8 track_starts[TRACKS] = {0, 11, 22, 33, 43, 53, 62, 71};
/* The head stays near the middle for as long as it can. */
static const u8 track_order[TRACKS] = {3, 4, 2, 5, 1, 6, 0, 7};
static const u16 bits[MOST_SECTORS] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};
static const u16 all_free[TRACKS] = {0x7ff, 0x7ff, 0x7ff, 0x3ff, 0x3ff, 0x1ff, 0x1ff, 0xff};
static const u8 ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
static const char *const stems[8] = {"LETTER", "LEVEL", "LOADER", "SCORES", "SPRITES", "TUNE", "TITLE", "MAP"};
static const char *const patterns[4] = {"LE*", "S??????2", "T*", "MAP?"};

static Sector surface[79];
/* A set bit is a free sector. */
static u16 map[TRACKS];
static u8 states[ENTRIES], names[ENTRIES * 8], first_tracks[ENTRIES], first_sectors[ENTRIES], blocks[ENTRIES];
static u8 name[8], track, sector, source[LONGEST], buffer[LONGEST];
static u16 loaded;

static Sector *current(void) { return surface + (u8)(track_starts[track] + sector); }

static void clear_map(void) {
    for (u8 i = 0; i < TRACKS; i++) map[i] = all_free[i];
}

/* Moves `track` and `sector` on to a free one. */
static u8 allocate(void) {
    u8 i = 0;
    while (!map[track_order[i]])
        if (++i == TRACKS) return 0;
    track = track_order[i];
    u16 free = map[track];
    u8 count = sector_counts[track], at = sector + INTERLEAVE;
    if (at >= count) at -= count;
    while (!(free & bits[at]))
        if (++at == count) at = 0;
    map[track] = free & ~bits[at];
    sector = at;
    return 1;
}

static void make_name(const char *stem, u8 version) {
    u8 i = 0;
    for (; stem[i]; i++) name[i] = stem[i];
    name[i++] = '0' + version;
    while (i < 8) name[i++] = ' ';
}

static u8 matches(u8 entry, const char *pattern) {
    for (u8 i = 0, at = entry * 8; i < 8; i++, at++) {
        u8 wanted = pattern[i];
        if (wanted == '*') return 1;
        if (!wanted) return names[at] == ' ';
        if (wanted != names[at] && wanted != '?') return 0;
    }
    return 1;
}

static u8 has_name(u8 entry) {
    for (u8 i = 0, at = entry * 8; i < 8; i++, at++)
        if (names[at] != name[i]) return 0;
    return 1;
}

/* A file that does not fit stays open, until the disk is validated. */
static u8 save(const u8 *bytes, u16 left) {
    u8 entry;
    for (entry = 0; entry < ENTRIES; entry++)
        if (states[entry] && has_name(entry)) return EXISTS;
    for (entry = 0; states[entry];)
        if (++entry == ENTRIES) return DIRECTORY_FULL;
    sector = 0;
    if (!allocate()) return DISK_FULL;
    for (u8 i = 0, at = entry * 8; i < 8; i++, at++) names[at] = name[i];
    states[entry] = OPEN, blocks[entry] = 0;
    first_tracks[entry] = track, first_sectors[entry] = sector;
    for (;;) {
        Sector *s = current();
        u8 length = left < PAYLOAD ? left : PAYLOAD, *data = s->data;
        s->track = END, s->length = length;
        for (u8 i = 0; i < length; i++) data[i] = bytes[i];
        blocks[entry]++;
        bytes += length, left -= length;
        if (!left) break;
        if (!allocate()) return DISK_FULL;
        s->track = track, s->sector = sector;
    }
    states[entry] = CLOSED;
    return FINE;
}

static void open_chain(u8 entry) { track = first_tracks[entry], sector = first_sectors[entry]; }

static const Sector *follow(void) {
    const Sector *s = current();
    track = s->track, sector = s->sector;
    return s;
}

static u8 load(const char *pattern) {
    u8 entry = 0, *to = buffer;
    while (states[entry] != CLOSED || !matches(entry, pattern))
        if (++entry == ENTRIES) return NOT_FOUND;
    for (open_chain(entry); track != END;) {
        const Sector *s = follow();
        const u8 *data = s->data;
        u8 length = s->length;
        for (u8 i = 0; i < length; i++) to[i] = data[i];
        to += length;
    }
    loaded = to - buffer;
    return FINE;
}

static u8 scratch(const char *pattern) {
    u8 count = 0;
    for (u8 entry = 0; entry < ENTRIES; entry++) {
        if (!states[entry] || !matches(entry, pattern)) continue;
        for (open_chain(entry); track != END; follow()) map[track] |= bits[sector];
        states[entry] = UNUSED;
        count++;
    }
    return count;
}

static void validate(void) {
    clear_map();
    for (u8 entry = 0; entry < ENTRIES; entry++) {
        if (states[entry] == CLOSED)
            for (open_chain(entry); track != END; follow()) map[track] -= bits[sector];
        else
            states[entry] = UNUSED;
    }
}

static void list(void) {
    u8 free = 0;
    for (u8 entry = 0; entry < ENTRIES; entry++) {
        if (!states[entry]) continue;
        digest(blocks[entry]);
        for (u8 i = 0, at = entry * 8; i < 8; i++, at++) digest(names[at]);
        digest(states[entry] == CLOSED ? ' ' : '*');
        digest(first_tracks[entry] << 4 | first_sectors[entry]);
    }
    for (u8 i = 0; i < TRACKS; i++)
        for (u16 rest = map[i]; rest; rest >>= 4) free += ones[rest & 15];
    digest(free);
}

u16 kernel(u16 seed) {
    random_state = seed;
    clear_map();
    for (u16 i = 0; i < LONGEST; i++) source[i] = next();
    for (u8 turn = 0; turn < 180; turn++) {
        u8 command = next(), argument = next(), status = FINE;
        if (command < 130) {
            u8 skipped = next();
            make_name(stems[argument & 7], argument >> 6);
            status = save(source + skipped, LONGEST - skipped);
        } else if (command < 190) {
            status = load(patterns[argument & 3]);
            if (!status)
                for (u16 i = 0; i < loaded; i++) digest(buffer[i]);
        } else if (command < 220) {
            digest(scratch(patterns[argument & 3]));
        } else if (command < 236) {
            validate();
        } else {
            list();
        }
        if (status) digest(status);
    }
    return DIGEST;
}
