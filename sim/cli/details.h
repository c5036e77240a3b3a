/* --details, which every command that prints an answer takes. */
#ifndef CLI_DETAILS_H
#define CLI_DETAILS_H

#include "cli/command.h"
#include "report/text/view.h"

extern const struct option_spec DETAILS_OPTIONS[];

/* As the options ask. `folder` is where the command wrote report.html, or NULL. */
struct text_view *details_view(const struct invocation *invocation, const char *folder);

#endif
