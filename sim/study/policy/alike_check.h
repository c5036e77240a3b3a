/* The engine asks some hooks about one job, and applies the answer to all that are alike. This
 * replays a stack to find two such jobs about which a module answers differently. It puts more
 * questions than the engine would, so that replay's schedule is of no use. */
#ifndef STUDY_POLICY_ALIKE_CHECK_H
#define STUDY_POLICY_ALIKE_CHECK_H

#include "engine/replay.h"

/* Whether the module has any hook whose answers are shared. */
bool alike_check_applies(const fsim_module *module);

/* Checks `terms.modules[suspect]`. The error names the module, the hook and two jobs. A stack that
 * cannot be set up passes, since its own replay will say why. */
bool alike_check(struct arena *arena, struct replay_terms terms, size_t suspect, fsim_error *error);

#endif
