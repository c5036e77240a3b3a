/* Writing decimal digits in place, for files of millions of numbers, where snprintf would show.
 * Each returns the end of what it wrote, adds no NUL, and may spoil the rest of DIGITS_ROOM. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <stdint.h>

enum { DIGITS_ROOM = 32 };

char *digits_write_long(char *out, uint64_t value);

static inline char *digits_write(char *out, uint64_t value)
{
    if (value >= 10)
        return digits_write_long(out, value);
    *out = (char)('0' + value);
    return out + 1;
}

/* `scaled` / 10^decimals, with no final zeroes after the point. `decimals` is 3 or 6. */
char *digits_write_scaled(char *out, uint64_t scaled, int decimals);

#endif
