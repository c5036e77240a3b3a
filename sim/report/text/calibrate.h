/* A calibration, for a terminal. */
#ifndef REPORT_TEXT_CALIBRATE_H
#define REPORT_TEXT_CALIBRATE_H

#include "report/text/view.h"
#include "study/validate/calibrate.h"

const char *calibrate_text(struct text_view *view, const struct calibration *calibration);

#endif
