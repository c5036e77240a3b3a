#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* An estimate from less would jump about. */
#define LEAST_SECONDS 3
#define LEAST_SHARE 0.02

struct line {
    const char *activity;
    int width;
    time_t began;
};

static void show(void *context, double share)
{
    struct line *line = context;
    double taken = difftime(time(NULL), line->began);
    int width = fprintf(stderr, "\r%s %3.0f%%", line->activity, floor(100 * share));
    if (taken >= LEAST_SECONDS && share >= LEAST_SHARE && share < 1)
        width += fprintf(stderr, ", about %s left",
                         duration_rounded(ceil(taken * (1 - share) / share)).text);
    if (width < line->width)
        fprintf(stderr, "%*s", line->width - width, "");
    else
        line->width = width;
}

const struct progress *progress_begin(const struct invocation *invocation, const char *activity)
{
    if (!isatty(STDERR_FILENO) || settings_switch(&invocation->given, "quiet"))
        return NULL;
    struct line *line = NEW(invocation->arena, struct line);
    struct progress *progress = NEW(invocation->arena, struct progress);
    *line = (struct line){activity, .began = time(NULL)};
    *progress = (struct progress){line, show};
    return progress;
}

void progress_end(const struct progress *progress)
{
    const struct line *line = progress ? progress->context : NULL;
    if (line && line->width > 0)
        fprintf(stderr, "\r%*s\r", line->width, "");
}
