#include "metrics/overhang.h"

static double hours_in(const struct stretch *stretch, fsim_time from, fsim_time to)
{
    fsim_span part = span_overlap((fsim_span){stretch->start, stretch->end}, (fsim_span){from, to});
    return gpus_as_number(stretch->gpus) * time_in_hours(part.to - part.from);
}

void overhang_add_stretch(struct overhang *overhang, const struct stretch *stretch)
{
    fsim_span window = overhang->window;
    const struct job *job = &overhang->trace->jobs.items[stretch->job->index];
    struct hours_around *hours = job->never_started                       ? &overhang->left_waiting
                                 : fsim_submitted_in(window, job->submit) ? &overhang->own
                                                                          : &overhang->others;
    hours->before += hours_in(stretch, stretch->start, window.from);
    hours->within += hours_in(stretch, window.from, window.to);
    hours->after += hours_in(stretch, window.to, stretch->end);
}
