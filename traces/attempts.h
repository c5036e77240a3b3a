/* The attempts of one job: rows that name each other under previous_attempt. */
#ifndef TRACES_ATTEMPTS_H
#define TRACES_ATTEMPTS_H

#include "traces/trace.h"

#define NO_ATTEMPT SIZE_MAX

/* For a reader, once all jobs are in. Fills in previous_attempt where ids such as 7#1, 7#2 and 7
 * show a job that was requeued, and checks the whole column. */
bool attempts_link(struct trace *trace, fsim_error *error);

/* By job: its previous attempt, or NO_ATTEMPT. They form chains, with no fork and no ring.
 * NULL if the trace names none. */
const size_t *attempts_previous(struct arena *arena, const struct trace *trace);

/* By job: whether it is another's previous attempt. */
const bool *attempts_followed(struct arena *arena, const struct trace *trace);

/* Whether its state is one of Slurm's for a job that did not complete. */
bool attempt_failed(const struct trace *trace, size_t job);

/* Whether a state, such as "CANCELLED by 7", begins with that word, in any letter case. */
bool attempt_state_is(const char *state, const char *word);

static inline bool attempt_ended_as(const struct trace *trace, size_t job, const char *word)
{
    return attempt_state_is(names_text(trace->states, trace->jobs.items[job].state), word);
}

#endif
