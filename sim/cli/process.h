/* Running another program, with no shell and no input. What it prints goes through pipes, and so
 * never touches a disk. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "base/text.h"

struct process {
    text_list words;       /* the first is sought on the PATH */
    text_list environment; /* none for our own */
    fsim_time patience;    /* it is killed once it has been silent for this long; 0 for never */
    bool shares_stderr;

    /* Is given standard output as it comes. With none, that gathers in `output`. */
    void (*take)(void *context, const char *bytes, size_t length);
    void *context;

    text_buffer output, messages; /* standard output and error; never NULL after a run */
    enum { PROCESS_ABSENT, PROCESS_EXITED, PROCESS_KILLED, PROCESS_SILENT } ending;
    int code; /* by the ending: an errno, the exit status, or the signal */
};

bool process_is_on_path(struct arena *arena, const char *program);

/* Whether it ended with status 0. */
bool process_run(struct arena *arena, struct process *process);

/* As in "sacct ended with status 1". */
const char *process_ending(struct arena *arena, const struct process *process);

#endif
