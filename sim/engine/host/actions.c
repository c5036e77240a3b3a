/* Host calls by which a module acts. */
#include "base/random.h"
#include "cluster/models.h"
#include "engine/host/host.h"
#include "engine/job/lifecycle.h"
#include "engine/job/segment.h"
#include "engine/job/start.h"
#include "engine/job/stop.h"
#include "engine/preempt/preempt.h"
#include "engine/queue/priority.h"
#include "engine/state.h"
#include "engine/workload/add_nodes.h"

#include <string.h>

static int position_in_stack(const fsim_host *host)
{
    int position = 0;
    while (replay_of(host)->modules.all.each[position] != module_of(host))
        position++;
    return position;
}

static bool is_profile_of(const fsim_model *model, const fsim_profile *profile)
{
    for (int i = 0; i < model->profile_count; i++)
        if (model->profiles[i] == profile)
            return true;
    return false;
}

static bool is_legal_layout(const fsim_model *model, const fsim_layout *layout)
{
    unsigned used = 0;
    for (int i = 0; i < layout->count && i < FSIM_MAX_SLICES; i++) {
        const fsim_profile *profile = layout->slices[i].profile;
        int start = layout->slices[i].start;
        if (!is_profile_of(model, profile) || start < 0 || start >= FSIM_MAX_SLICES ||
            !(profile->starts >> start & 1) || used & profile_cells(profile, start))
            return false;
        used |= profile_cells(profile, start);
    }
    return layout->count > 0 && layout->count <= FSIM_MAX_SLICES;
}

static void carve(const fsim_host *host, int node, const fsim_layout *layout)
{
    struct replay *replay = replay_of(host);
    host_require_setup(host);
    const fsim_model *model = host->model(host, host->node(host, node)->model);
    host_require(host, layout && is_legal_layout(model, layout), "carved a GPU in an illegal way");
    replay->resources.site.nodes.items[node].mig =
        arena_copy(replay->arena, layout, 1, sizeof *layout);
}

static bool add_nodes(const fsim_host *host, const fsim_purchase *given)
{
    struct replay *replay = replay_of(host);
    fsim_purchase purchase = {0};
    host_require(host, replay->modules.equipping, "added nodes outside 'equip'");
    if (given->size == sizeof purchase || given->size == offsetof(fsim_purchase, speed))
        memcpy(&purchase, given, given->size);
    host_require(host,
                 purchase.nodes > 0 && purchase.nodes <= MAX_NODES && purchase.model &&
                     purchase.partitions && purchase.speed >= 0,
                 "described the nodes to add wrongly");
    const struct workload *larger =
        add_nodes_apply(replay->arena, replay->workload, &purchase, replay->error);
    if (!larger)
        return false;
    replay->workload = larger;
    site_init(&replay->resources.site, replay->arena, larger->cluster);
    modules_take_census(&replay->modules, larger, replay->terms.arrivals.shaken);
    return true;
}

static void require_length(const fsim_host *host, fsim_time length)
{
    host_require(host, length >= 0 && length <= TIME_LIMIT,
                 "gave a negative or endless length of time");
}

static void carve_on_demand(const fsim_host *host, fsim_time reconfigure)
{
    host_require_setup(host);
    require_length(host, reconfigure);
    replay_of(host)->resources.site.carves_on_demand = true;
    replay_of(host)->resources.site.reconfigure = reconfigure;
}

static void *allocate(const fsim_host *host, size_t count, size_t size)
{
    return arena_alloc(replay_of(host)->arena, count, size);
}

static int number(const fsim_host *host, const void *key, size_t size)
{
    struct module *module = module_of(host);
    if (!module->numbers)
        module->numbers = names_create(module->replay->arena);
    return names_add_n(module->numbers, key, size);
}

/* Seeded by the module's name, so that it draws the same numbers in every stack. */
static double draw(const fsim_host *host)
{
    struct module *module = module_of(host);
    if (!module->random) {
        uint64_t seed = module->replay->terms.arrivals.seed;
        for (const char *letter = module->hooks->name; *letter; letter++)
            seed = random_branch(seed, (unsigned char)*letter);
        module->random = random_create(module->replay->arena, seed, 0);
    }
    return gsl_rng_uniform(module->random);
}

/* A timer for the present that sets another would stop the clock for good. */
static void count_instant_timer(const fsim_host *host, fsim_time now)
{
    struct module *module = module_of(host);
    module->instant_timers = module->instant == now ? module->instant_timers + 1 : 1;
    module->instant = now;
    host_require(host, module->instant_timers / 1000 <= host->census->jobs,
                 "keeps setting timers for the present");
}

static void set_timer(const fsim_host *host, fsim_time at, const fsim_job *job)
{
    struct replay *replay = replay_of(host);
    host_require(host, module_of(host)->hooks->notify, "set a timer, and has no 'notify'");
    host_require(host, at >= replay->clock.now, "set a timer in the past");
    host_require(host, job != &replay->modules.surveyed,
                 "set a timer for a job that has not arrived");
    if (at == replay->clock.now)
        count_instant_timer(host, at);
    if (at < SOMEDAY / 2)
        clock_push(&replay->clock,
                   (struct event){at, 0, record_of(job), job ? record_of(job)->phase : 0,
                                  EVENT_TIMER, (uint16_t)position_in_stack(host)});
}

static void listen_only(const fsim_host *host, unsigned events)
{
    host_require_setup(host);
    for (int event = 0; event < EVENT_KINDS; event++)
        if (!(events >> event & 1))
            modules_dismiss(&replay_of(host)->modules.notify[event], module_of(host));
}

static void request_pass(const fsim_host *host)
{
    replay_of(host)->clock.cycle_wanted = true;
}

static void regate(const fsim_host *host, int team)
{
    struct replay *replay = replay_of(host);
    if (team != FSIM_EVERY_TEAM) {
        host_require_index(host, team, host->census->teams);
        queue_regate(&replay->queue, team);
        return;
    }
    for (team = 0; replay->queue.count && team < host->census->teams; team++)
        queue_regate(&replay->queue, team);
}

static void reorder(const fsim_host *host)
{
    struct replay *replay = replay_of(host);
    host_require(host, module_of(host)->hooks->flags & FSIM_KEYS_CHANGE,
                 "changed its keys without FSIM_KEYS_CHANGE");
    host_require(host, !replay->queue.scanning, "changed its keys during a walk of the queue");
    replay->queue.keys_epoch++;
}

static bool is_told(const fsim_host *host, const fsim_job *job, fsim_event event)
{
    const struct modules *modules = &replay_of(host)->modules;
    return job && modules->event_job == job && modules->event == event;
}

/* No scan is under way then, and no job is halfway between two states. */
static void require_timer(const fsim_host *host, const fsim_job *job, const char *fault)
{
    const struct modules *modules = &replay_of(host)->modules;
    host_require(host, modules->event == FSIM_TIMER && job != &modules->surveyed, fault);
}

static void reshape(const fsim_host *host, const fsim_job *job)
{
    require_timer(host, job, "reshaped a job outside a timer");
    host_require(host, job, "reshaped no job");
    if (record_of(job)->state == JOB_WAITING)
        job_reshape(&replay_of(host)->jobs, record_of(job));
}

static size_t first_waiting(const fsim_host *host, const fsim_job *const **jobs)
{
    struct queue *queue = &replay_of(host)->queue;
    require_timer(host, NULL, "listed the waiting jobs outside a timer");
    order_list_heads(queue);
    *jobs = queue->heads.items;
    return queue->heads.count;
}

static bool would_fit(const fsim_host *host, const fsim_job *job, const fsim_trial *trial,
                      fsim_ask *way)
{
    require_timer(host, job, "tried a job outside a timer");
    host_require(host, job && record_of(job)->state == JOB_WAITING,
                 "tried a job that is not waiting");
    host_require(host, trial->size == sizeof *trial && trial->nodes, "described a trial wrongly");
    for (size_t i = 0; i < trial->gone_count; i++)
        host_require(host, trial->gone[i] && record_of(trial->gone[i])->state == JOB_RUNNING,
                     "tried a job without another that is not running");
    const struct option *option = preempt_try(&replay_of(host)->preemption, record_of(job),
                                              record_of(job)->equiv->admitted, trial);
    if (option)
        *way = option_ask(option);
    return option;
}

static void evict(const fsim_host *host, const fsim_job *job)
{
    struct jobs *jobs = &replay_of(host)->jobs;
    require_timer(host, job, "evicted a job outside a timer");
    struct job_record *record = record_of(job);
    host_require(host, job && (record->state == JOB_RUNNING || record->state == JOB_WAITING),
                 "evicted a job that neither runs nor waits");
    if (record->state == JOB_RUNNING) {
        record->out_for = 0;
        job_evict(jobs, record);
    } else {
        job_withdraw(jobs, record);
        job_return(jobs, record);
    }
}

static void offer(const fsim_host *host, const fsim_offer *given)
{
    struct request *request = replay_of(host)->modules.request;
    host_require(host, request, "made an offer outside 'shape'");
    host_require(host, given->size == sizeof *given, "made an offer of the wrong size");
    const fsim_model *model = host->model(host, given->model);
    host_require(host, !given->profile || is_profile_of(model, given->profile),
                 "offered a slice that the model does not have");
    host_require(host, given->stretch > 0 && given->stretch < 1e6, "offered an impossible speed");
    host_require(host, given->share >= 0 && given->share < FSIM_GPU, "offered an impossible share");
    host_require(host, request->offer_count < MAX_OFFERS, "made too many offers");
    request->offers[request->offer_count++] = *given;
}

static void watch_idle(const fsim_host *host, const fsim_job *job, fsim_time length)
{
    host_require(host, is_told(host, job, FSIM_STARTED), "watched a job outside its FSIM_STARTED");
    host_require(host, length >= 0, "gave a negative length of time");
    segments_watch_idle(&replay_of(host)->jobs, record_of(job),
                        (struct idle_watch){length, position_in_stack(host)});
}

static void release(const fsim_host *host, const fsim_job *job)
{
    host_require(host, is_told(host, job, FSIM_IDLE) || is_told(host, job, FSIM_TIMER),
                 "released a job outside its timer");
    host_require(host, record_of(job)->state == JOB_RUNNING, "released a job that is not running");
    job_release(&replay_of(host)->jobs, record_of(job));
}

static fsim_time rent(const fsim_host *host, const fsim_job *job, fsim_time longest)
{
    host_require(host, is_told(host, job, FSIM_TIMER), "rented for a job outside its timer");
    return job_rent(&replay_of(host)->jobs, record_of(job), longest);
}

static bool take(const fsim_host *host, const fsim_job *victim, fsim_time delay)
{
    host_require(host, replay_of(host)->preemption.dry_run && victim,
                 "took a victim outside 'victims'");
    require_length(host, delay);
    return preempt_take(&replay_of(host)->preemption, record_of(victim), delay);
}

static void keep_out(const fsim_host *host, const fsim_job *victim, fsim_time length)
{
    host_require(host, replay_of(host)->preemption.dry_run && victim,
                 "kept a victim out, outside 'victims'");
    if (length != FSIM_NEVER)
        require_length(host, length);
    preempt_keep_out(&replay_of(host)->preemption, record_of(victim), length);
}

void host_add_actions(fsim_host *host)
{
    host->add_nodes = add_nodes;
    host->listen = listen_only;
    host->rent = rent;
    host->carve = carve;
    host->carve_on_demand = carve_on_demand;
    host->allocate = allocate;
    host->number = number;
    host->random = draw;
    host->set_timer = set_timer;
    host->request_pass = request_pass;
    host->regate = regate;
    host->reorder = reorder;
    host->reshape = reshape;
    host->offer = offer;
    host->watch_idle = watch_idle;
    host->release = release;
    host->take = take;
    host->keep_out = keep_out;
    host->first_waiting = first_waiting;
    host->would_fit = would_fit;
    host->evict = evict;
}
