/* Figures as a reader sees them, in a page or in Markdown. NAN is a dash. */
#ifndef REPORT_FORMAT_H
#define REPORT_FORMAT_H

#include "base/number.h"
#include "study/results/figure_table.h"

/* What is not 0 is never shown as 0, nor a share below 1 as 100%. An amount has decimals only
 * where it is small, and a date is in UTC. */
struct number_text quantity_text(enum unit unit, double value);

/* With a noun that takes an "s" unless the text is "1", as in "1 job" and "1.5 GPU-hours". */
const char *quantity_of(struct arena *arena, enum unit unit, double value, const char *noun);

/* As "12 GPU-hours", where `unit` is "GPU". */
const char *quantity_hours(struct arena *arena, double hours, const char *unit);

/* As "250,000 EUR" or "1.1 M EUR". With a NULL `currency`, the plain amount. */
struct number_text quantity_money(double amount, const char *currency);

/* A heading over sums of money, as "Cost, EUR". */
const char *money_heading(struct arena *arena, const char *heading, const char *currency);

/* As "a, b and c". */
const char *list_in_words(struct arena *arena, const text_list *items);

/* With a capital first; and as a sentence, with a full stop too. */
const char *capitalized(struct arena *arena, const char *text);
const char *sentence_from(struct arena *arena, const char *text);

enum date_form { TO_THE_DAY, TO_THE_MINUTE, TO_THE_SECOND };

/* Unix seconds in UTC, as "2026-03-01 08:00"; the number itself if that is no date. */
struct number_text quantity_date(double seconds, enum date_form form);

/* With its sign. A share changes by points. */
struct number_text quantity_change(enum unit unit, double difference);

#endif
