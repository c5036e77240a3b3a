/* Host calls that tell a module of the cluster and the jobs. */
#include "base/error.h"
#include "base/hostlist.h"
#include "cluster/models.h"
#include "engine/host/host.h"
#include "engine/state.h"

fsim_host host_table(const fsim_census *census)
{
    fsim_host host = {.size = sizeof host, .census = census};
    host_add_facts(&host);
    host_add_actions(&host);
    host_add_select(&host);
    host_add_reporting(&host);
    return host;
}

void host_require_setup(const fsim_host *host)
{
    host_require(host, replay_of(host)->modules.setting_up, "made a call that belongs in 'setup'");
}

static const fsim_node *node(const fsim_host *host, int index)
{
    host_require_index(host, index, host->census->nodes);
    return &replay_of(host)->resources.site.nodes.items[index];
}

static const fsim_model *model(const fsim_host *host, int index)
{
    host_require_index(host, index, host->census->models);
    return &replay_of(host)->resources.site.models.items[index];
}

static const fsim_domain *domain(const fsim_host *host, int index)
{
    host_require_index(host, index, host->census->domains);
    return &replay_of(host)->resources.site.cluster->domains.items[index];
}

static const fsim_team *team(const fsim_host *host, int index)
{
    host_require_index(host, index, host->census->teams);
    return replay_of(host)->workload->teams.items[index];
}

static const char *user_name(const fsim_host *host, int index)
{
    host_require_index(host, index, host->census->users);
    return names_text(replay_of(host)->workload->trace->users, index);
}

static const char *partition_name(const fsim_host *host, int index)
{
    host_require_index(host, index, host->census->partitions);
    return names_text(replay_of(host)->workload->trace->partitions, index);
}

static int refuse_node(struct replay *replay, const char *name)
{
    text_list known = {0};
    for (size_t i = 0; i < replay->resources.site.nodes.count; i++)
        PUSH(replay->arena, known, replay->resources.site.nodes.items[i].name);
    text_unknown(replay->error, "node", name, &known);
    return -1;
}

static int node_list(const fsim_host *host, const char *list, const int **nodes)
{
    struct replay *replay = replay_of(host);
    text_list names = {0};
    host_require_setup(host);
    text_list lists = text_split(replay->arena, list, '/');
    for (size_t i = 0; i < lists.count; i++)
        if (!hostlist_expand(replay->arena, lists.items[i], &names, replay->error))
            return -1;
    int *found = NEW_ARRAY(replay->arena, int, names.count);
    for (size_t i = 0; i < names.count; i++) {
        found[i] = names_find(replay->resources.site.cluster->node_names, names.items[i]);
        if (found[i] < 0)
            return refuse_node(replay, names.items[i]);
    }
    *nodes = found;
    return (int)names.count;
}

static const char *host_list(const fsim_host *host, const int *nodes, int count)
{
    struct arena *arena = replay_of(host)->arena;
    text_list names = {0};
    for (int i = 0; i < count; i++)
        PUSH(arena, names, node(host, nodes[i])->name);
    return hostlist_compress(arena, &names);
}

static const char *job_id(const fsim_host *host, const fsim_job *job)
{
    return replay_of(host)->workload->trace->jobs.items[job->index].id;
}

static int column(const fsim_host *host, const char *name)
{
    return trace_find_text_column(replay_of(host)->workload->trace, name);
}

static const char *cell(const fsim_host *host, const fsim_job *job, int index)
{
    const struct trace *trace = replay_of(host)->workload->trace;
    host_require_index(host, index, (int)trace->text_columns.count);
    return trace_text(trace, job->index, index);
}

static const fsim_usage *usage(const fsim_host *host, const fsim_job *job)
{
    struct replay *replay = replay_of(host);
    replay->modules.usage = workload_usage(replay->workload, job->index);
    return &replay->modules.usage;
}

static bool may_use(const fsim_host *host, const fsim_job *job, int index)
{
    host_require_index(host, index, host->census->nodes);
    return shape_may_use(&replay_of(host)->resources.site, replay_of(host)->workload, job, index);
}

static const fsim_job *running_before(const fsim_host *host, const fsim_job *job)
{
    host_require(host, !job || record_of(job)->state == JOB_RUNNING,
                 "walked from a job that is not running");
    const struct job_record *before =
        job ? record_of(job)->by_start[AMONG_ALL].earlier : replay_of(host)->jobs.latest_started;
    return before ? &before->info : NULL;
}

static fsim_time oracle(const fsim_host *host, const fsim_job *job)
{
    return workload_recording(replay_of(host)->workload, job->index).length;
}

static const fsim_job *survey(const fsim_host *host, size_t index)
{
    struct replay *replay = replay_of(host);
    host_require_setup(host);
    host_require(host, index < host->census->jobs, "used an index that is out of range");
    workload_describe(replay->workload, index, &replay->modules.surveyed);
    return &replay->modules.surveyed;
}

static const fsim_layout *arrange(const fsim_host *host, int index, const char *profiles)
{
    struct replay *replay = replay_of(host);
    host_require_setup(host);
    text_list names = text_split(replay->arena, profiles, '/');
    fsim_layout *layout = NEW(replay->arena, fsim_layout);
    return layout_arrange(model(host, index), &names, layout, replay->error) ? layout : NULL;
}

static fsim_time now(const fsim_host *host)
{
    return replay_of(host)->clock.now;
}

static size_t waiting(const fsim_host *host)
{
    return queue_jobs(&replay_of(host)->queue);
}

static const struct rule_book *book_of(const fsim_host *host, fsim_rules_kind kind)
{
    host_require_index(host, (int)kind, RULES_KINDS);
    return &replay_of(host)->workload->cluster->rules[kind];
}

static const fsim_rules *rules(const fsim_host *host, fsim_rules_kind kind, int index)
{
    const struct rule_book *book = book_of(host, kind);
    return index >= 0 && index < names_count(book->names) ? &book->each[index] : NULL;
}

static const fsim_rules *rules_of(const fsim_host *host, fsim_rules_kind kind, const fsim_job *job)
{
    const char *name =
        kind == FSIM_QOS ? cell(host, job, TEXT_QOS) : partition_name(host, job->partition);
    return rules(host, kind, names_find(book_of(host, kind)->names, name));
}

static const char *recorded_state(const fsim_host *host, const fsim_job *job)
{
    const struct trace *trace = replay_of(host)->workload->trace;
    return names_text(trace->states, trace->jobs.items[job->index].state);
}

static fsim_time calendar_time(const fsim_host *host, fsim_time time)
{
    return time == FSIM_NEVER ? time
                              : swf_local_time(replay_of(host)->workload->trace->swf_clock, time);
}

void host_add_facts(fsim_host *host)
{
    host->node = node;
    host->model = model;
    host->domain = domain;
    host->team = team;
    host->user_name = user_name;
    host->partition_name = partition_name;
    host->node_list = node_list;
    host->host_list = host_list;
    host->job_id = job_id;
    host->column = column;
    host->cell = cell;
    host->usage = usage;
    host->may_use = may_use;
    host->running_before = running_before;
    host->oracle = oracle;
    host->survey = survey;
    host->arrange = arrange;
    host->now = now;
    host->waiting = waiting;
    host->rules = rules;
    host->rules_of = rules_of;
    host->recorded_state = recorded_state;
    host->calendar_time = calendar_time;
}
