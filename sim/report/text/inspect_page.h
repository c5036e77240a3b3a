/* What the sections of inspect_text share. */
#ifndef REPORT_TEXT_INSPECT_PAGE_H
#define REPORT_TEXT_INSPECT_PAGE_H

#include "report/text/table.h"
#include "report/text/wait_split.h"
#include "study/inspect/inspect.h"

enum { INSPECT_INDENT = 2 };

struct inspect_page {
    struct arena *arena;
    const struct inspected *found;
    int top;
    text_buffer text;
};

void inspect_page_heading(struct inspect_page *page, const char *heading);
void inspect_page_say(struct inspect_page *page, const char *format, ...) FSIM_PRINTF(2, 3);
void inspect_page_table(struct inspect_page *page, const struct text_table *table);

/* Enough for GPU-hours of this size, so that a small amount does not show as none. */
int inspect_page_decimals(const struct inspect_page *page);

/* The one table of the brief view: the size, use and waits of each team. */
void inspect_page_teams(struct inspect_page *page);

/* The recorded waits and outcomes, requested against measured, and the idle holders. */
void inspect_page_use(struct inspect_page *page);

#endif
