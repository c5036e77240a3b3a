/* Keeping a job's nodes together, under any placer: within one choice of a matching OR, on few
 * leaf switches, or in whole segments. Where its pieces differ, each node must fit the larger. */
#ifndef ENGINE_SELECT_ENCLOSURE_H
#define ENGINE_SELECT_ENCLOSURE_H

#include "engine/select/select.h"

/* Whether some of the nodes that fit, and are not barred, keep to the option's enclosure. */
bool enclosure_has_room(struct selector *selector, const struct view *view,
                        const struct option *option);

bool enclosure_holds(struct selector *selector, const struct placement *placement);

/* Where there is room: bars all but the fewest and fullest groups that hold the option, until
 * enclosure_open. The other bars stay as they were. */
void enclosure_close(struct selector *selector, const struct view *view,
                     const struct option *option);
void enclosure_open(struct selector *selector);

#endif
