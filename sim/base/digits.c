#include "base/digits.h"

#include <endian.h>
#include <string.h>

enum { WORD_DIGITS = 8, WORD_LIMIT = 100000000 };

/* The eight digits of `value`, one to a byte, with the first in the lowest. Halving all the groups
 * at once avoids a loop, whose length the processor could not predict. */
static uint64_t spread(uint64_t value)
{
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f; /* each four / 100 */
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f; /* each two / 10 */
    return tens | (twos - tens * 10) << 8;
}

static char *write_word(char *out, uint64_t digits, int count)
{
    uint64_t letters = htole64(digits | 0x3030303030303030);
    memcpy(out, &letters, sizeof letters);
    return out + count;
}

char *digits_write_long(char *out, uint64_t value)
{
    if (value >= WORD_LIMIT)
        return write_word(digits_write(out, value / WORD_LIMIT), spread(value % WORD_LIMIT),
                          WORD_DIGITS);
    uint64_t digits = spread(value);
    int leading_zeroes = __builtin_ctzll(digits) / 8;
    return write_word(out, digits >> 8 * leading_zeroes, WORD_DIGITS - leading_zeroes);
}

char *digits_write_scaled(char *out, uint64_t scaled, int decimals)
{
    out = digits_write(out, decimals == 3 ? scaled / 1000 : scaled / 1000000);
    uint64_t fraction = decimals == 3 ? scaled % 1000 * 100000 : scaled % 1000000 * 100;
    if (!fraction)
        return out;
    *out++ = '.';
    uint64_t digits = spread(fraction);
    return write_word(out, digits, WORD_DIGITS - __builtin_clzll(digits) / 8);
}
