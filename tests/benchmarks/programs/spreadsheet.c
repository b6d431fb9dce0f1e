/* A spreadsheet: formulas are copied down, follow inserted rows, and are worked out on demand and shown. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { COLUMNS = 5, ROWS = 14, WIDTH = 8, CELLS = ROWS * 8 };
enum { EMPTY, LABEL, NUMBER, ADD, TIMES, SHARE, SUM, LARGEST };
enum { FINE, CIRCULAR, DIVISION, TEXT, STALE };

/* A place is a byte, with the row above the column's three bits. */
#define AT(column, row) ((row) * 8 + (column))

static const char *const labels[] = {"Item",    "Count", "Price",     "Cost",   "Share",  "Disks",
                                     "Ribbons", "Paper", "Joysticks", "Cables", "Labels", "many"};
static const char *const fault_names[] = {"#CIRC", "#DIV/0", "#TEXT"};

static u8 kinds[CELLS], firsts[CELLS], seconds[CELLS], states[CELLS], line[COLUMNS * WIDTH];
/* In hundredths. A formula keeps its result here. */
static i32 numbers[CELLS];

static void set(u8 place, u8 kind, u8 first, u8 second) {
    kinds[place] = kind;
    firsts[place] = first;
    seconds[place] = second;
    numbers[place] = 0;
}

static void set_number(u8 place, i32 number) {
    kinds[place] = NUMBER;
    numbers[place] = number;
}

static void copy(u8 to, u8 from) {
    kinds[to] = kinds[from];
    firsts[to] = firsts[from];
    seconds[to] = seconds[from];
    numbers[to] = numbers[from];
}

/* References to the cell's own row move with it. */
static void copy_down(u8 from, u8 last_row) {
    u8 end = AT(0, last_row + 1);
    for (u8 to = from + 8; to < end; to += 8) {
        copy(to, from);
        if (kinds[to] < ADD) continue;
        if ((firsts[to] ^ from) < 8) firsts[to] += to - from;
        if ((seconds[to] ^ from) < 8) seconds[to] += to - from;
    }
}

static void insert_row(u8 row) {
    u8 start = AT(0, row);
    for (u8 to = AT(0, ROWS - 1); to > start; to -= 8)
        for (u8 i = to; i < (u8)(to + COLUMNS); i++) copy(i, i - 8);
    for (u8 i = 0; i < COLUMNS; i++) set(start + i, EMPTY, 0, 0);
    for (u8 i = 0; i < CELLS; i++) {
        if (kinds[i] < ADD) continue;
        if (firsts[i] >= start) firsts[i] += 8;
        if (seconds[i] >= start) seconds[i] += 8;
    }
}

static u8 evaluate(u8 place);

static u8 work_out(u8 place) {
    u8 kind = kinds[place], first = firsts[place], second = seconds[place];
    u8 fault = evaluate(first);
    if (fault) return fault;
    i32 result = numbers[first];
    if (kind >= SUM) {
        for (first += 8; first <= second; first += 8) {
            if ((fault = evaluate(first))) return fault;
            if (kind == SUM)
                result += numbers[first];
            else if (numbers[first] > result)
                result = numbers[first];
        }
    } else {
        if ((fault = evaluate(second))) return fault;
        i32 other = numbers[second];
        if (kind == ADD)
            result += other;
        else if (kind == TIMES)
            result = result * other / 100;
        else if (other)
            result = result * 10000 / other;
        else
            return DIVISION;
    }
    numbers[place] = result;
    return FINE;
}

/* Unless it returns a fault, the value is in `numbers`. */
static u8 evaluate(u8 place) {
    u8 kind = kinds[place];
    if (kind < ADD) return kind == LABEL ? TEXT : FINE;
    if (states[place] == STALE) {
        states[place] = CIRCULAR;
        u8 fault = work_out(place);
        states[place] = fault;
    }
    return states[place];
}

static void put_text(u8 field, const char *text) {
    for (u8 i = 0; i < WIDTH && text[i]; i++) line[field++] = text[i];
}

static void put_number(u8 field, i32 number) {
    u32 size = number < 0 ? -number : number;
    if (size > 0xffff) {
        put_text(field, "********");
        return;
    }
    u16 rest = size;
    field += WIDTH;
    for (u8 count = 0; rest || count < 4; count++) {
        if (count == 2) {
            line[--field] = '.';
        } else {
            line[--field] = '0' + rest % 10;
            rest /= 10;
        }
    }
    if (number < 0) line[--field] = '-';
}

static void show(void) {
    memset(states, STALE, CELLS);
    for (u8 row = 0; row < CELLS; row += 8) {
        memset(line, ' ', sizeof(line));
        for (u8 place = row, field = 0; field < COLUMNS * WIDTH; place++, field += WIDTH) {
            if (kinds[place] == LABEL) {
                put_text(field, labels[firsts[place]]);
            } else if (kinds[place]) {
                u8 fault = evaluate(place);
                if (fault)
                    put_text(field, fault_names[fault - 1]);
                else
                    put_number(field, numbers[place]);
            }
        }
        for (u8 i = 0; i < COLUMNS * WIDTH; i++) digest(line[i]);
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    for (u8 column = 0; column < COLUMNS; column++) set(column, LABEL, column, 0);
    for (u8 row = 1; row <= 6; row++) {
        set(AT(0, row), LABEL, 4 + row, 0);
        set_number(AT(2, row), next() * 5);
    }
    set(AT(3, 1), TIMES, AT(1, 1), AT(2, 1));
    set(AT(4, 1), SHARE, AT(3, 1), AT(3, 7));
    copy_down(AT(3, 1), 6);
    copy_down(AT(4, 1), 6);
    set(AT(2, 7), LARGEST, AT(2, 1), AT(2, 6));
    set(AT(3, 7), SUM, AT(3, 1), AT(3, 6));
    set_number(AT(2, 8), 15);
    set(AT(3, 8), TIMES, AT(3, 7), AT(2, 8));
    set(AT(3, 9), ADD, AT(3, 7), AT(3, 8));
    show();
    for (u8 row = 1; row <= 6; row++) {
        set_number(AT(1, row), ((i16)(next() >> 3) - 6) * 100);
        show();
    }
    set(AT(1, 2), LABEL, 11, 0);
    show();
    set(AT(1, 2), ADD, AT(3, 9), AT(1, 1));
    show();
    set_number(AT(1, 2), 9000);
    show();
    for (u8 row = 3; row <= 6; row += 3) {
        insert_row(row);
        for (u8 column = 0; column < COLUMNS; column++) copy_down(AT(column, row - 1), row);
        set_number(AT(1, row), 200);
        show();
    }
    return DIGEST;
}
