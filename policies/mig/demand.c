#include "policies/mig/demand.h"

#include <math.h>
#include <string.h>

struct survey {
    const struct suiting *suiting;
    const bool *carvable;
    fsim_span period;
    struct crowd **crowds;
    size_t count, capacity;
};

static struct crowd *create_crowd(const struct survey *survey, const fsim_job *job)
{
    const fsim_host *host = survey->suiting->host;
    struct crowd *crowd = host->allocate(host, 1, sizeof *crowd);
    crowd->sample = *job;
    crowd->model = -1;
    crowd->next = survey->count ? survey->crowds[survey->count - 1] : NULL;
    for (int i = 0; i < host->census->nodes; i++) {
        if (!host->may_use(host, job, i))
            continue;
        crowd->usable += host->node(host, i)->gpus * FSIM_GPU;
        crowd->model = survey->carvable[i] ? host->node(host, i)->model : crowd->model;
    }
    return crowd;
}

static struct crowd *crowd_of(struct survey *survey, const fsim_job *job)
{
    const fsim_host *host = survey->suiting->host;
    int key[] = {job->partition, job->gpu_model};
    size_t number = (size_t)host->number(host, key, sizeof key);
    if (number < survey->count)
        return survey->crowds[number];
    if (survey->count == survey->capacity) {
        struct crowd **crowds = host->allocate(host, survey->capacity *= 2, sizeof(struct crowd *));
        survey->crowds = memcpy(crowds, survey->crowds, survey->count * sizeof(struct crowd *));
    }
    struct crowd *crowd = create_crowd(survey, job);
    return survey->crowds[survey->count++] = crowd;
}

/* From the first submit to the last within the window, and no shorter than the mean job. */
static fsim_span period_of(const fsim_host *host)
{
    fsim_span period = host->census->submits;
    fsim_span window = host->window(host);
    if (window.from <= period.to && window.to >= period.from) {
        period.from = window.from > period.from ? window.from : period.from;
        period.to = window.to < period.to ? window.to : period.to;
    }
    double total = 0;
    for (size_t i = 0; i < host->census->jobs; i++)
        total += (double)host->oracle(host, host->survey(host, i));
    fsim_time mean = (fsim_time)(total / fmax((double)host->census->jobs, 1)) + 1;
    if (period.to - period.from < mean)
        period.to = period.from + mean;
    return period;
}

static void count_job(struct survey *survey, const fsim_job *job)
{
    const fsim_host *host = survey->suiting->host;
    struct crowd *crowd = crowd_of(survey, job);
    struct appetite appetite;
    unsigned profiles = 0;
    if (crowd->model >= 0 && suit_is_willing(survey->suiting, job) &&
        suit_measure(survey->suiting, job, &appetite))
        profiles = suit_profiles(survey->suiting, &appetite, host->model(host, crowd->model));
    if (profiles) {
        double end =
            fmin((double)(job->submit + host->oracle(host, job)), (double)survey->period.to);
        double run = fmax(end - fmax((double)job->submit, (double)survey->period.from), 0);
        crowd->jobs[profiles] += run / (double)(survey->period.to - survey->period.from);
        crowd->sets_wanted |= UINT64_C(1) << profiles;
    } else if (job->gpus <= crowd->usable) {
        crowd->most_gpus = job->gpus > crowd->most_gpus ? job->gpus : crowd->most_gpus;
        crowd->most_nodes = job->nodes > crowd->most_nodes ? job->nodes : crowd->most_nodes;
    }
}

struct crowd *demand_survey(const struct suiting *suiting, const bool *carvable)
{
    const fsim_host *host = suiting->host;
    struct survey survey = {suiting, carvable, period_of(host),
                            host->allocate(host, 1, sizeof(struct crowd *)), .capacity = 1};
    for (size_t i = 0; i < host->census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        if (job->gpus && !job->names_slice)
            count_job(&survey, job);
    }
    return survey.count ? survey.crowds[survey.count - 1] : NULL;
}
