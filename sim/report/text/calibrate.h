/* A calibration, for a terminal. */
#ifndef REPORT_TEXT_CALIBRATE_H
#define REPORT_TEXT_CALIBRATE_H

#include "study/validate/calibrate.h"

const char *calibrate_text(struct arena *arena, const struct calibration *calibration);

#endif
