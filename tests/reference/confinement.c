/* Constraints, node lists, switches, segments and nice: docs/requests.md, "Where a job may run". */
#include "base/bitmap.h"
#include "base/hostlist.h"
#include "reference/state.h"

#include <limits.h>

static const char *text_of(const struct plain *plain, const struct plain_job *job, int column)
{
    return trace_text(plain->in->trace, job->index, column);
}

static int count_of(const struct plain *plain, const struct plain_job *job, enum figure figure)
{
    double count = plain_figure(plain, job, figure);
    return isnan(count) ? 0 : (int)count;
}

static int nodes_of(const struct plain *plain, const struct plain_job *job)
{
    double largest = 1;
    for (int node = 0; node < plain->node_count; node++)
        largest = fmax(largest, plain->nodes[node].gpus);
    return job->row->nodes ? job->row->nodes : (int)fmax(ceil(job->row->gpus / largest), 1);
}

static int mark_hosts(const struct plain *plain, const char *list, bool *marks)
{
    text_list hosts = {0};
    int count = 0;
    if (*list)
        hostlist_expand(plain->arena, list, &hosts, &(fsim_error){0});
    for (int node = 0; node < plain->node_count; node++)
        count += marks[node] = plain_position_in(&hosts, plain->nodes[node].name) < hosts.count;
    return count;
}

static bool has(node_mask bits, int node)
{
    return bits[node / 64] >> node % 64 & 1;
}

static void find_together(const struct plain *plain, struct plain_job *job)
{
    job->most_groups = job->choices.count ? 1 : 0;
    job->switch_wait = FSIM_NEVER;
    if (job->most_groups || !plain->cluster->levels.count || job->row->nodes == 1)
        return;
    job->segment = count_of(plain, job, FIGURE_SEGMENT_SIZE);
    job->most_groups = job->segment ? INT_MAX : count_of(plain, job, FIGURE_SWITCHES);
    if (job->segment || !job->most_groups)
        return;
    job->switch_wait = plain->cluster->max_switch_wait;
    if (!isnan(plain_figure(plain, job, FIGURE_SWITCH_WAIT)))
        job->switch_wait =
            time_min(job->switch_wait, count_of(plain, job, FIGURE_SWITCH_WAIT) * FSIM_SECOND);
}

/* A partition that is down takes only the jobs that were recorded to start in it. */
static bool is_shut_out(const struct plain *plain, const struct plain_job *job)
{
    const fsim_rules *rules = plain_partition_rules(plain, job);
    const struct job *recorded = &plain->in->trace->jobs.items[job->index];
    return rules && rules->down &&
           (recorded->never_started || recorded->partition != job->row->partition);
}

void plain_confine_job(const struct plain *plain, struct plain_job *job)
{
    struct feature_index features = features_index(plain->arena, plain->cluster);
    struct constraint_match match =
        constraint_match(&features, text_of(plain, job, TEXT_CONSTRAINT), nodes_of(plain, job));
    bool required[MOST_NODES];
    bool excluded[MOST_NODES];
    job->is_pinned = mark_hosts(plain, text_of(plain, job, TEXT_REQUIRED_NODES), required) >=
                     nodes_of(plain, job);
    mark_hosts(plain, text_of(plain, job, TEXT_EXCLUDED_NODES), excluded);
    for (int node = 0; node < plain->node_count; node++)
        job->allows[node] = (!match.nodes || has(match.nodes, node)) && !excluded[node] &&
                            (!job->is_pinned || required[node]) && !is_shut_out(plain, job);
    job->choices = match.choices;
    find_together(plain, job);

    const struct trace *trace = plain->in->trace;
    job->nice = count_of(plain, job, FIGURE_NICE);
    int64_t place =
        time_min(time_max((int64_t)job->index + job->nice, 0), (int64_t)trace->jobs.count - 1);
    if (job->nice)
        job->setback =
            trace->jobs.items[place].submit - job->row->submit + (job->nice > 0 ? 1 : -1);
}

bool plain_is_enclosed(const struct plain_job *job, const struct way *way)
{
    return job->is_enclosed && way->count > 1;
}

static bool is_in_group(const struct plain *plain, const struct plain_job *job, int node,
                        size_t group)
{
    return job->choices.count ? has(job->choices.items[group], node)
                              : plain->nodes[node].domain == (int)group;
}

static int size_of(const struct plain *plain, const struct plain_job *job, const bool *among,
                   size_t group)
{
    int size = 0;
    for (int node = 0; node < plain->node_count; node++)
        size += among[node] && is_in_group(plain, job, node, group);
    return job->segment ? size - size % job->segment : size;
}

/* The smallest group that holds the rest, or else the largest, again and again. */
bool plain_enclose(const struct plain *plain, const struct plain_job *job, int wanted,
                   const bool *among, bool *inside)
{
    size_t groups = job->choices.count ? job->choices.count : plain->cluster->domains.count;
    bool used[MOST_NODES] = {0};
    memset(inside, 0, MOST_NODES);
    if (job->segment && wanted % job->segment)
        return false;
    for (int spanned = 0; wanted; spanned++) {
        size_t best = 0;
        int most = 0;
        for (size_t group = 0; group < groups; group++) {
            int size = used[group] ? 0 : size_of(plain, job, among, group);
            if (most < wanted ? size > most : size >= wanted && size < most) {
                best = group;
                most = size;
            }
        }
        if (!most || spanned == job->most_groups)
            return false;
        used[best] = true;
        int taken = (int)time_min(most, wanted);
        wanted -= taken;
        for (int node = 0; node < plain->node_count && (taken || !job->segment); node++) {
            if (among[node] && is_in_group(plain, job, node, best)) {
                inside[node] = true;
                taken--;
            }
        }
    }
    return true;
}
