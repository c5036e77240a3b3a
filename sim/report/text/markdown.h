/* A page of GitHub Markdown, and the one way that text gets into it. */
#ifndef REPORT_TEXT_MARKDOWN_H
#define REPORT_TEXT_MARKDOWN_H

#include "report/summary/summary.h"

struct markdown {
    struct arena *arena;
    text_buffer out;
};

/* `text` is escaped, between two pieces of markup. */
void markdown_put(struct markdown *page, const char *before, const char *text, const char *after);

/* `note` is the user's own caution, or NULL. */
void markdown_put_answer(struct markdown *page, const struct answer *answer, const char *note);

/* The warnings and the assumptions, folded. */
void markdown_put_notes(struct markdown *page, const struct preamble *about);

#endif
