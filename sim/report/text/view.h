/* How much of a command's findings a terminal gets: the answer, one table and the notes that could
 * change the decision; or with --details, everything. */
#ifndef REPORT_TEXT_VIEW_H
#define REPORT_TEXT_VIEW_H

#include "report/summary/summary.h"

struct text_view {
    struct arena *arena;
    bool details, deploy; /* the options of those names */
    const char *folder;   /* that holds report.html, or NULL */
    text_list notes;
    text_list withheld;       /* what --details would add */
    const char *other_option; /* a sentence on what another option would add, or NULL */
};

/* Whether to print a detail. If not, the last line names it as `what`. */
bool text_view_shows(struct text_view *view, const char *what);

#define TEXT_NOTE(view, ...) text_note((view)->arena, &(view)->notes, __VA_ARGS__)

/* For a command with no `struct answer`, whose cautions would say so: notes on made-up data. */
void text_view_note_origin(struct text_view *view, const struct preamble *about);

/* A note on the rows that no figure includes, if there are any. */
void text_view_note_dropped(struct text_view *view, const struct preamble *about);

/* Notes on where to see what the replay misses, and on the settings that it lacks, unless it
 * matches the record all the same. */
void text_view_note_not_modelled(struct text_view *view, const struct preamble *about);

/* A note if the policy knows what no real scheduler can. */
void text_view_note_oracle(struct text_view *view, const struct policy_result *policy);

/* Appends one part of an answer, as a paragraph behind its topic. */
void text_view_put_part(const struct text_view *view, const struct answer_part *part,
                        text_buffer *out);

/* Appends the notes, the assumptions (a detail; may be NULL) and where the rest is. Gives `out`. */
const char *text_view_end(struct text_view *view, const text_list *assumptions, text_buffer *out);

#endif
