/* What an import has to leave out of a site: the cluster file's `not_modelled`. */
#ifndef TRACES_CLUSTER_NOT_MODELLED_H
#define TRACES_CLUSTER_NOT_MODELLED_H

#include "base/text.h"

struct omissions;

struct omissions *omissions_create(struct arena *arena);

/* Notes `what` of the thing `name`; or of the whole site, for NULL. */
void omissions_add(struct omissions *omissions, const char *name, const char *what);

/* Each once, with the first few names. */
text_list omissions_list(const struct omissions *omissions);

#endif
