/* How long a job takes where it runs, and how long plans expect it to. */
#include "base/hostlist.h"
#include "cluster/models.h"
#include "reference/state.h"

#include <string.h>

double plain_idle_between(const struct plain_job *job, double from, double to)
{
    double idle = 0;
    for (size_t i = 0; i < job->idle.count; i++) {
        const fsim_span *span = &job->idle.spans[i];
        idle += fmax(fmin((double)span->to, to) - fmax((double)span->from, from), 0);
    }
    return idle;
}

/* A mean over the whole run, as a share of the time outside idle spans. */
double plain_while_active(const struct plain_job *job, double percent, double if_unknown)
{
    double length = (double)job->length;
    double active = job->length ? 1 - plain_idle_between(job, 0, length) / length : 1;
    if (isnan(percent))
        return if_unknown;
    return percent > 0 ? fmin(percent / 100 / active, 1) : 0;
}

/* The first model that it names, or else the cluster's commonest. */
static double recorded_speed(const struct plain *plain, const struct plain_job *job)
{
    const char *wanted = names_text(plain->in->trace->gpu_models, job->row->gpu_model);
    double speed = 1;
    int most = -1;
    for (int i = 0; i < (int)plain->cluster->models.count; i++) {
        const fsim_model *model = &plain->cluster->models.items[i];
        int gpus = 0;
        for (int node = 0; node < plain->node_count; node++)
            gpus += plain->nodes[node].model == i ? plain->nodes[node].gpus : 0;
        if (*wanted ? *model->name && text_starts_with(wanted, model->name) : gpus > most) {
            speed = model->speed;
            most = gpus;
        }
    }
    return speed;
}

double plain_kernel_scale(const struct plain *plain, const struct plain_job *job,
                          const struct way *way)
{
    return way->model < 0 || job->slice
               ? 1
               : recorded_speed(plain, job) / plain->cluster->models.items[way->model].speed;
}

double plain_work_pace(const struct plain *plain, const struct plain_job *job,
                       const struct way *way)
{
    double in_kernels = plain_while_active(job, plain_figure(plain, job, FIGURE_GPU_UTIL), 1);
    double scale = plain_kernel_scale(plain, job, way);
    return way->stretch * (scale == 1 ? 1 : 1 - in_kernels + in_kernels * scale);
}

/* As far as leaves room for its busy time. */
static double recorded_spread(const struct plain *plain, const struct plain_job *job)
{
    struct spot recorded = {job->spot.way};
    text_list names = {0};
    fsim_error error;
    const char *list = trace_text(plain->in->trace, job->index, TEXT_NODE_LIST);
    if (!*list || (job->gpus && job->gpus <= FSIM_GPU) ||
        !hostlist_expand(plain->arena, list, &names, &error))
        return 1;
    for (size_t i = 0; i < names.count; i++) {
        int node = names_find(plain->cluster->node_names, names.items[i]);
        if (node < 0)
            return 1;
        recorded.parts[recorded.count++].node = node;
    }
    double busy = plain_while_active(job, plain_figure(plain, job, plain->in->signal), 0);
    double spread = plain_spread(plain, job, &recorded);
    if (job->gpus)
        busy *= fmax(plain_kernel_scale(plain, job, job->spot.way) /
                         plain_work_pace(plain, job, job->spot.way),
                     1);
    return busy * spread > 1 ? fmax(1 / busy, 1) : spread;
}

void plain_set_pace(const struct plain *plain, struct plain_job *job)
{
    job->idle_pace = job->spot.spread / recorded_spread(plain, job);
    job->active_pace = job->idle_pace * plain_work_pace(plain, job, job->spot.way);
}

fsim_time plain_time_at(const struct plain_job *job, double position)
{
    double idle = plain_idle_between(job, job->saved, position);
    return job->work_start +
           llround(idle * job->idle_pace + (position - job->saved - idle) * job->active_pace);
}

double plain_position_at(const struct plain_job *job, fsim_time time)
{
    double left = (double)time_max(time - job->work_start, 0);
    double position = job->saved;
    for (size_t i = 0; i < 2 * job->idle.count; i++) {
        const fsim_span *span = &job->idle.spans[i / 2];
        double pace = i % 2 ? job->idle_pace : job->active_pace;
        double next = fmax((double)(i % 2 ? span->to : span->from), position);
        if (left <= (next - position) * pace)
            return fmin(position + left / pace, (double)job->length);
        left -= (next - position) * pace;
        position = next;
    }
    return fmin(position + left / job->active_pace, (double)job->length);
}

fsim_time plain_max_age(const struct plain *plain, const struct plain_job *job)
{
    return time_min(plain_wall(plain, job),
                    plain_can_expire(plain, job) ? plain->rules->expiry.max_age : FSIM_NEVER);
}

/* The limit times the slowdown, up to the age at which it expires, plus the restart. */
fsim_time plain_planned_length(const struct plain *plain, const struct plain_job *job,
                               fsim_time limit, const struct way *way, double spread)
{
    double slowdown = fmax(plain_work_pace(plain, job, way), 1) * spread;
    if (limit != FSIM_NEVER)
        limit = (fsim_time)ceil((double)limit * slowdown - 1e-6);
    return time_max(fsim_after(time_min(limit, plain_max_age(plain, job)), job->restart), 1);
}
