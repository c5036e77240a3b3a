/* The first screen, which a director can act on, and the rest of the answer under it. */
#ifndef REPORT_HTML_SECTIONS_ANSWER_H
#define REPORT_HTML_SECTIONS_ANSWER_H

#include "report/html/sections/sections.h"
#include "report/html/widgets/ranges.h"
#include "report/summary/summary.h"

/* Of options in the chart. */
enum { MOST_CHARTED = 7 };

struct tile {
    const char *what, *figure, *detail;
};

struct first_screen {
    VECTOR(struct tile) gains; /* none where no change is put forward */
    struct ranges chart;
};

struct first_screen first_screen_of_comparison(const struct report *report,
                                               const struct answer *answer);
struct first_screen first_screen_of_advice(const struct report *report, const struct advice *advice,
                                           const struct answer *answer);

/* Adds a bar. They are kept in order, the largest first or else the smallest. */
void first_screen_chart(struct arena *arena, struct first_screen *screen, struct ranged_bar bar,
                        bool largest_first);

/* Leaves out the last bars that are not chosen, if there are too many, and says so in the note. */
void first_screen_fit(struct arena *arena, struct first_screen *screen);

void section_first_screen(const struct report *report, const struct answer *answer,
                          const struct first_screen *screen);

/* The parts of the answer that the first screen has no room for. */
void section_reasoning(const struct report *report, const struct answer *answer,
                       const struct first_screen *screen);

/* Says how to learn what a comparison cannot tell. */
void section_how_to_advise(const struct report *report);

/* The whole answer, of a page that compares nothing. */
void section_plain_answer(const struct report *report, const struct answer *answer);

/* Keeps "2.0 h" on one line. */
const char *unbroken(struct arena *arena, const char *text);

#endif
