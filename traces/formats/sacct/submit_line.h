/* sacct's SubmitLine: the words of an sbatch, salloc or srun, joined by blanks with their quotes
 * gone. It lacks the options of #SBATCH lines and of the environment. It may hold secrets, so
 * nothing leaves here but the options below, with values of their own syntax. */
#ifndef TRACES_FORMATS_SACCT_SUBMIT_LINE_H
#define TRACES_FORMATS_SACCT_SUBMIT_LINE_H

#include "base/arena.h"

enum submit_option {
    SUBMIT_ARRAY,
    SUBMIT_CONSTRAINT,
    SUBMIT_DEPENDENCY,
    SUBMIT_EXCLUDE,
    SUBMIT_NICE,
    SUBMIT_NODELIST,
    SUBMIT_PARTITION,
    SUBMIT_RESERVATION,
    SUBMIT_SEGMENT,
    SUBMIT_SWITCHES,
    SUBMIT_OPTION_COUNT
};

struct submit_options {
    const char *values[SUBMIT_OPTION_COUNT]; /* NULL if not given */
};

/* Whether it begins with one of those commands. */
bool submit_line_has_command(const char *line);

/* The options of one component of a heterogeneous job; 0 for any other job. */
struct submit_options submit_line_options(struct arena *arena, const char *line, size_t component);

/* The line with only its command and those options, as in "sbatch --dependency=afterok:3". It reads
 * as the line itself does. "" if the line has no such command. */
const char *submit_line_scheduling(struct arena *arena, const char *line);

/* Whether it is made of what a constraint may be. */
bool submit_is_constraint(const char *text);

/* The time of --switches=COUNT@TIME, in seconds; NAN if it gives none. */
double submit_switch_wait(const char *value);

#endif
