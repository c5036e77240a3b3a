/* Cutting a record of delimited text into its cells, for every reader of tables. */
#ifndef BASE_DELIMITED_H
#define BASE_DELIMITED_H

#include "base/text.h"

/* With the last two, the cells at fault keep their quotes and end at the next delimiter. */
enum quoting {
    QUOTES_SOUND,
    QUOTES_OPEN,  /* the text ends within a quoted cell, which may go on in the next line */
    QUOTES_STRAY, /* a cell begins with a quote, and goes on past the one that closes it */
};

/* The cells last until the next split, and may be changed in place. */
struct delimited {
    const char *delimiter; /* of one byte or more; " " stands for any run of blanks */
    bool quotes_are_text;
    VECTOR(char *) cells;  /* without their quotes, and the white space outside those */
    VECTOR(size_t) starts; /* where each began in the text */
};

struct delimited *delimited_create(struct arena *arena, const char *delimiter);

/* A line break in `text` ends nothing. The result is of the first cell at fault. */
enum quoting delimited_split(struct delimited *record, const char *text, size_t length);

/* After QUOTES_OPEN: whether a quoted cell would still be open after this further line. It spoils
 * the cells, so split the joined lines once it is false. */
bool delimited_stays_open(struct delimited *record, const char *line, size_t length);

#endif
