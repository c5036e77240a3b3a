/* Why a replay differs from the record, as far as the record shows. */
#ifndef STUDY_VALIDATE_DIAGNOSE_H
#define STUDY_VALIDATE_DIAGNOSE_H

#include "study/validate/validate.h"

/* Sentences, the surest first; none for a trusted model. `validation` has all but its causes. */
text_list validation_causes(struct arena *arena, const struct comparison *comparison,
                            const struct validation *validation);

#endif
