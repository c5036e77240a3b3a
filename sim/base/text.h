/* Small operations on text. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"

typedef VECTOR(const char *) text_list;

/* Text that grows. Once anything was appended, `items` ends in a NUL that `count` leaves out. */
typedef VECTOR(char) text_buffer;

void text_append_n(struct arena *arena, text_buffer *buffer, const char *text, size_t length);
void text_append(struct arena *arena, text_buffer *buffer, const char *format, ...)
    FSIM_PRINTF(3, 4);

/* Adds a sentence to a list of warnings or assumptions, unless it is there already. */
void text_note(struct arena *arena, text_list *notes, const char *format, ...) FSIM_PRINTF(3, 4);

/* Trimmed copies of the parts between separators. One inside [brackets] does not separate. */
text_list text_split(struct arena *arena, const char *text, char separator);
const char *text_join(struct arena *arena, const text_list *parts, const char *separator);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
bool text_is_listed(const text_list *list, const char *text);

/* Whether `word` is one of `words`, which spaces separate. It may be NULL. */
bool text_is_among(const char *word, const char *words);

/* For qsort, of an array of texts. The second puts n9 before n10. */
int text_compare(const void *left, const void *right);
int text_compare_numbered(const void *left, const void *right);

/* Valid UTF-8, with a stray byte as \xNN. Returns `text` itself if it is valid already. */
const char *text_valid(struct arena *arena, const char *text);

/* As text_valid, and control characters become \xNN too: safe on a terminal. */
const char *text_printable(struct arena *arena, const char *text);

/* As one word of a shell's command: printable, and in single quotes unless it is plain. */
const char *text_quoted(struct arena *arena, const char *text);

/* The candidate that `word` is a near miss of, in any letter case; or NULL. */
const char *text_nearest(const char *word, const text_list *candidates);

/* Begins the error "unknown WHAT 'word'", with a near miss or else a few choices as remedy. */
bool text_unknown(fsim_error *error, const char *what, const char *word, const text_list *known);

#endif
