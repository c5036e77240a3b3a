#include "traces/formats/unsupported.h"

#include "base/error.h"

#include <fnmatch.h>
#include <string.h>

enum { LINES_TRIED = 20, BYTES_TRIED = 400 };

static const char FROM_LSF[] =
    "make a table of lsb.acct with 'awk -f lsf.awk lsb.acct* > jobs.csv'; the script is in "
    "docs/examples, and docs/other-schedulers.md has the steps";
static const char FROM_GRID_ENGINE[] =
    "make a table of the accounting file with 'awk -v gpu=RESOURCE -v per=slot -f grid-engine.awk "
    "accounting > jobs.csv'; the script is in docs/examples, and docs/other-schedulers.md has the "
    "steps";
static const char FROM_PBS[] = "give the daily logs in server_priv/accounting, as in docs/pbs.md";

#define TIME "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]"

/* Each pattern is of a whole line, as the shell would match it. */
static const struct {
    struct foreign_file file;
    const char *patterns[4];
} KINDS[] = {
    {{"an accounting or event log of LSF", FROM_LSF},
     {"\"[A-Z][A-Z][A-Z]*_*\" \"[0-9]*\" " TIME "*"}},
    {{"the output of LSF's bacct or bhist", FROM_LSF},
     {"Accounting information about jobs that are:*", "Summary of time in seconds spent in *",
      "Job <[0-9]*>, *User <*"}},
    {{"the output of LSF's bjobs", FROM_LSF},
     {"JOBID*[ ,;|^\t]STAT[ ,;|^\t]*", "JOBID*EXEC_HOST*", "*\"COMMAND\":*\"bjobs\"*"}},
    {{"an accounting file of Grid Engine", FROM_GRID_ENGINE},
     {"*:*:*:*:*:[0-9]*:*:*:" TIME "*:[0-9]*:[0-9]*:[0-9]*:[0-9]*:*", "{*\"job_number\":*"}},
    {{"the output of Grid Engine's qacct or qstat", FROM_GRID_ENGINE},
     {"qname  *", "*WALLCLOCK  *UTIME  *STIME *", "job-ID  *prior  *name *"}},
    {{"the output of PBS's qstat", FROM_PBS},
     {"Job Id: [0-9]*", "Job [iI][dD]  *Name  *User*", "Job ID  *Username *Queue*",
      "*\"pbs_version\":*"}},
    {{"a daemon's log of PBS", FROM_PBS}, {"[01]*/*/* *:*:*;[0-9][0-9a-f][0-9a-f][0-9a-f];*;*;*"}},
};

const struct foreign_file *foreign_file_of(struct arena *arena, const char *head)
{
    for (int lines = 0; *head && lines < LINES_TRIED; lines++) {
        size_t length = strcspn(head, "\n");
        const char *line = arena_text_n(arena, head, length < BYTES_TRIED ? length : BYTES_TRIED);
        for (size_t i = 0; i < COUNT_OF(KINDS); i++)
            for (size_t j = 0; j < COUNT_OF(KINDS[i].patterns) && KINDS[i].patterns[j]; j++)
                if (!fnmatch(KINDS[i].patterns[j], line, 0))
                    return &KINDS[i].file;
        head += length + (head[length] != '\0');
    }
    return NULL;
}

bool foreign_refuse(const struct foreign_file *file, const char *path, fsim_error *error)
{
    error_input(error, "this is %s, which fleetsim does not read", file->what);
    error_remedy(error, "%s", file->remedy);
    return error_locate(error, path, 0);
}
