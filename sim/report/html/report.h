/* report.html, of a comparison or of a trace as it was recorded. */
#ifndef REPORT_HTML_REPORT_H
#define REPORT_HTML_REPORT_H

#include "report/output_files.h"
#include "study/advise/advice.h"
#include "study/inspect/inspect.h"
#include "study/results/typed.h"
#include "study/trend/trend.h"

struct report_origin {
    const char *command; /* that repeats it, as a shell reads it */
    const char *note;    /* the user's own caution; or NULL */
};

const char *report_of_comparison(struct arena *arena, const struct comparison *comparison,
                                 const struct results *results, const struct records *records,
                                 struct report_origin origin);

const char *report_of_trend(struct arena *arena, const struct trend *trend,
                            struct report_origin origin);

/* The advice, and then the comparison of its options. */
const char *report_of_advice(struct arena *arena, const struct advice *advice,
                             const struct records *records, struct report_origin origin);

const char *report_of_inspection(struct arena *arena, const struct inspected *found,
                                 struct report_origin origin);

#endif
