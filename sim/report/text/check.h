/* The verdict of check_run, for a terminal and for a CI server. */
#ifndef REPORT_TEXT_CHECK_H
#define REPORT_TEXT_CHECK_H

#include "study/check/check.h"

const char *check_text(struct arena *arena, const struct gate_verdict *verdict);

/* JUnit's XML: a test case for each check, with its policy as the class. */
const char *check_junit(struct arena *arena, const struct gate_verdict *verdict);

#endif
