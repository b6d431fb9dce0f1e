/* A desk calculator with decimal floating point, precedence, brackets, square roots and a memory. */
#include "../common/kernel.h"
#include "../common/digest.h"
#include "../common/random.h"

enum { PLACES = 10, MAX_EXPONENT = 40, MINUS = 0x40, POINT = 0x80 };
enum { FINE, OVERFLOW, DIVISION_BY_ZERO, NEGATIVE_ROOT };
enum { BRACKET, ADD, SUBTRACT, MULTIPLY, DIVIDE };

/* gcc copies numbers by words, which a 68000 cannot read at odd addresses. */
#ifdef __OSCAR64C__
#define EVEN
#else
#define EVEN __attribute__((aligned(2)))
#endif

/* The first digit takes carries, and the point comes after it. */
typedef struct {
    u8 digits[PLACES], negative;
    i8 exponent;
} EVEN Number;

/* `#` stands for any digit, `r` takes the root, `n` negates, `m` adds to the memory and `R` recalls it. */
static const char keys[] =
    "###.##*1.175=m##.#+#.##*(###-##.#)/7=m2#r=R/12-####=n*.0##=1/(3-3)=9nr=(#.#+(##-#/3)*4)/1#.5=m"
    "99999999*99999999*99999999*99999999*99999999*99999999=R*R+###=r.000#/8####=";
static const u8 segments[10] = {0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};
static const u8 ranks[5] = {0, 1, 1, 2, 2};
/* Zero's exponent is below every other, so it compares as the smallest. */
static const Number zero = {{0}, 0, -MAX_EXPONENT - 1}, half = {{0, 5}, 0, 0};

/* Arithmetic takes `x` and `y`, and leaves its result in `x`. */
static Number x, y, shown, memory, pending[8];
static u8 work[PLACES], operators[8], depth, typing, typed, after_point, fault, lit[12];

static void add_digits(u8 *sum, const u8 *other) {
    u8 carry = 0;
    for (u8 i = PLACES; i--;) {
        u8 digit = sum[i] + other[i] + carry;
        carry = 0;
        if (digit >= 10) digit -= 10, carry = 1;
        sum[i] = digit;
    }
}

static void subtract_y(void) {
    u8 borrow = 0;
    for (u8 i = PLACES; i--;) {
        u8 digit = x.digits[i] - y.digits[i] - borrow;
        borrow = 0;
        if (digit & 0x80) digit += 10, borrow = 1;
        x.digits[i] = digit;
    }
}

static u8 digits_below_y(void) {
    for (u8 i = 0; i < PLACES; i++)
        if (x.digits[i] != y.digits[i]) return x.digits[i] < y.digits[i];
    return 0;
}

static void shift_right(u8 *digits) {
    for (u8 i = PLACES - 1; i; i--) digits[i] = digits[i - 1];
    digits[0] = 0;
}

static void shift_left(void) {
    for (u8 i = 0; i < PLACES - 1; i++) x.digits[i] = x.digits[i + 1];
    x.digits[PLACES - 1] = 0;
}

static void negate(Number *number) {
    if (number->digits[1]) number->negative ^= 1;
}

static void normalise(void) {
    u8 first = 0;
    while (first < PLACES && !x.digits[first]) first++;
    if (first == PLACES) {
        x = zero;
        return;
    }
    if (first == 0) shift_right(x.digits), x.exponent++;
    while (!x.digits[1]) shift_left(), x.exponent--;
    if (x.exponent > MAX_EXPONENT) fault = OVERFLOW;
    if (x.exponent < -MAX_EXPONENT) x = zero;
}

static void plus(void) {
    if (x.exponent < y.exponent || (x.exponent == y.exponent && digits_below_y())) {
        Number small = x;
        x = y;
        y = small;
    }
    u8 gap = x.exponent - y.exponent;
    if (gap > PLACES) gap = PLACES;
    for (; gap; gap--) shift_right(y.digits);
    if (x.negative == y.negative)
        add_digits(x.digits, y.digits);
    else
        subtract_y();
    normalise();
}

static void take_work(void) {
    for (u8 i = 0; i < PLACES; i++) x.digits[i] = work[i];
    x.negative ^= y.negative;
    normalise();
}

static void times(void) {
    for (u8 i = 0; i < PLACES; i++) work[i] = 0;
    for (u8 i = PLACES - 1; i; i--) {
        for (u8 count = y.digits[i]; count; count--) add_digits(work, x.digits);
        shift_right(work);
    }
    x.exponent += y.exponent;
    take_work();
}

static void over(void) {
    if (!y.digits[1]) {
        fault = DIVISION_BY_ZERO;
        return;
    }
    for (u8 i = 0; i < PLACES; i++) {
        u8 digit = 0;
        while (!digits_below_y()) subtract_y(), digit++;
        work[i] = digit;
        shift_left();
    }
    x.exponent -= y.exponent;
    take_work();
}

static void root(void) {
    static Number guess;
    if (shown.negative) fault = NEGATIVE_ROOT;
    if (fault || !shown.digits[1]) return;
    guess = half;
    guess.exponent = (shown.exponent + 1) >> 1;
    for (u8 i = 0; i < 6; i++) {
        x = shown;
        y = guess;
        over();
        plus();
        y = half;
        times();
        guess = x;
    }
    shown = guess;
}

static void type_in(u8 key) {
    if (!typing) {
        shown = zero;
        shown.exponent = 0, typing = 1, typed = 0, after_point = 0;
    }
    if (key == '.') {
        after_point = 1;
    } else if (typed < PLACES - 2) {
        shown.digits[++typed] = key - '0';
        if (!after_point) shown.exponent++;
    }
}

static void reduce(u8 rank) {
    while (!fault && depth && ranks[operators[depth - 1]] >= rank) {
        x = pending[--depth];
        y = shown;
        switch (operators[depth]) {
        case ADD: plus(); break;
        case SUBTRACT: negate(&y), plus(); break;
        case MULTIPLY: times(); break;
        case DIVIDE: over();
        }
        shown = x;
    }
}

static void push(u8 operation) {
    if (operation != BRACKET) reduce(ranks[operation]);
    if (fault) return;
    if (depth == 8) {
        fault = OVERFLOW;
        return;
    }
    pending[depth] = shown;
    operators[depth++] = operation;
}

static void press(u8 key) {
    if ((key >= '0' && key <= '9') || key == '.') {
        type_in(key);
        return;
    }
    if (typing) {
        typing = 0;
        x = shown;
        normalise();
        shown = x;
    }
    switch (key) {
    case '+': push(ADD); break;
    case '-': push(SUBTRACT); break;
    case '*': push(MULTIPLY); break;
    case '/': push(DIVIDE); break;
    case '(': push(BRACKET); break;
    case ')':
    case '=':
        reduce(1);
        if (depth) depth--;
        break;
    case 'r': root(); break;
    case 'n': negate(&shown); break;
    case 'm':
        x = memory;
        y = shown;
        plus();
        if (!fault) memory = x;
        break;
    case 'R': shown = memory;
    }
}

/* The segments to light: a sign, eight digits, and the exponent with its own sign. */
static void display(void) {
    u8 size = shown.exponent;
    lit[0] = shown.negative ? MINUS : 0;
    for (u8 i = 1; i < 9; i++) lit[i] = segments[shown.digits[i]];
    lit[9] = lit[10] = lit[11] = 0;
    if (size <= 8) {
        lit[size] |= POINT;
    } else if (shown.digits[1]) {
        u8 tens = 0;
        if (size & 0x80) size = -size, lit[9] = MINUS;
        while (size >= 10) size -= 10, tens++;
        lit[10] = segments[tens], lit[11] = segments[size];
    }
}

u16 kernel(u16 seed) {
    random_state = seed;
    shown = zero;
    memory = zero;
    for (u8 at = 0; keys[at]; at++) {
        press(keys[at] == '#' ? '0' + next() % 10 : keys[at]);
        if (fault) {
            digest(fault - 1);
            shown = zero;
            depth = 0, fault = FINE;
        }
        display();
        for (u8 i = 0; i < 12; i++) digest(lit[i]);
    }
    return DIGEST;
}
