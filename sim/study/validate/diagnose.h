/* Why a replay may differ from the record. Each cause is given only on some evidence for it. */
#ifndef STUDY_VALIDATE_DIAGNOSE_H
#define STUDY_VALIDATE_DIAGNOSE_H

#include "base/json.h"
#include "study/validate/recorded.h"

/* Sentences, the surest first; none for a trusted model. `document` has all but its causes. */
text_list validation_causes(struct arena *arena, const struct comparison *comparison,
                            const struct recorded *recorded, const cJSON *document);

#endif
