#include "report/format.h"

#include "study/results/figures.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Sums of many terms leave this much where there is nothing. */
static const double DUST = 1e-9;

static struct number_text joined(const char *before, const char *text, const char *after)
{
    struct number_text result;
    snprintf(result.text, sizeof result.text, "%s%s%s", before, text, after);
    return result;
}

static struct number_text amount_text(double value)
{
    double size = fabs(value);
    if (size < 0.005)
        return joined("", size < DUST ? "0" : "<0.01", "");
    return number_grouped(value, size >= 99.95 || fabs(value - round(value)) < DUST ? 0
                                 : size < 1                                         ? 2
                                                                                    : 1);
}

static struct number_text percent_text(double share, const char *sign)
{
    if (share > DUST && share < 0.0005)
        return joined("<", "0.1", sign);
    if (share >= 0.9995 && share < 1 - DUST)
        return joined(">", "99.9", sign);
    return joined("", number_grouped(100 * share, 1).text, sign);
}

struct number_text quantity_date(double seconds, enum date_form form)
{
    struct number_text result;
    struct tm parts;
    if (!(fabs(seconds) < 1e12) || !gmtime_r(&(time_t){(time_t)floor(seconds)}, &parts))
        return number_format(seconds);
    size_t length = strftime(result.text, sizeof result.text, "%F %T", &parts);
    static const size_t LEFT_OFF[] = {[TO_THE_DAY] = 9, [TO_THE_MINUTE] = 3, [TO_THE_SECOND] = 0};
    result.text[length - LEFT_OFF[form]] = '\0';
    return result;
}

struct number_text quantity_text(enum unit unit, double value)
{
    if (!isfinite(value))
        return joined("", "–", "");
    switch (unit) {
    case UNIT_COUNT:
        return number_grouped(value, 0);
    case UNIT_SHARE:
        return percent_text(value, "%");
    case UNIT_DURATION:
        return value > DUST && value < 0.05 ? joined("<", "0.1", " s") : duration_rounded(value);
    case UNIT_DATE:
        return quantity_date(value, TO_THE_DAY);
    default:
        return amount_text(value);
    }
}

const char *quantity_of(struct arena *arena, enum unit unit, double value, const char *noun)
{
    struct number_text amount = quantity_text(unit, value);
    return arena_format(arena, "%s %s%s", amount.text, noun, strcmp(amount.text, "1") ? "s" : "");
}

const char *quantity_hours(struct arena *arena, double hours, const char *unit)
{
    return quantity_of(arena, UNIT_AMOUNT, hours, arena_format(arena, "%s-hour", unit));
}

struct number_text quantity_money(double amount, const char *currency)
{
    if (!currency || !isfinite(amount))
        return quantity_text(UNIT_AMOUNT, amount);
    if (fabs(amount) < 999999.5)
        return joined(amount_text(amount).text, " ", currency);
    return joined(number_grouped(amount / 1e6, 1).text, " M ", currency);
}

const char *money_heading(struct arena *arena, const char *heading, const char *currency)
{
    return currency ? arena_format(arena, "%s, %s", heading, currency) : heading;
}

const char *list_in_words(struct arena *arena, const text_list *items)
{
    text_buffer text = {0};
    for (size_t i = 0; i < items->count; i++)
        text_append(arena, &text, "%s%s",
                    !i                     ? ""
                    : i + 1 < items->count ? ", "
                                           : " and ",
                    items->items[i]);
    return text.count ? text.items : "";
}

const char *capitalized(struct arena *arena, const char *text)
{
    char *copy = arena_text(arena, text);
    *copy = (char)toupper((unsigned char)*copy);
    return copy;
}

const char *sentence_from(struct arena *arena, const char *text)
{
    return arena_format(arena, "%s.", capitalized(arena, text));
}

struct number_text quantity_change(enum unit unit, double difference)
{
    if (!isfinite(difference))
        return quantity_text(unit, difference);
    double size = fabs(difference);
    struct number_text text =
        unit == UNIT_SHARE ? percent_text(size, " pts") : quantity_text(unit, size);
    return joined(size <= DUST ? "" : difference < 0 ? "−" : "+", text.text, "");
}
