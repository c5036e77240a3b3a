#include "engine/plugin/hooks.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"

void module_fault(const struct module *module, const char *what)
{
    guard_abandon("the module '%s' %s", module->hooks->name, what);
}

static void enlist(struct askers *askers, struct module *module, bool has_hook)
{
    if (has_hook)
        askers->each[askers->count++] = module;
}

void modules_dismiss(struct askers *askers, const struct module *module)
{
    size_t kept = 0;
    for (size_t i = 0; i < askers->count; i++)
        if (askers->each[i] != module)
            askers->each[kept++] = askers->each[i];
    askers->count = kept;
}

void modules_add(struct modules *modules, struct arena *arena, struct module blank,
                 const struct module_use *use)
{
    const fsim_module *hooks = use->module;
    struct module *module = arena_copy(arena, &blank, 1, sizeof blank);
    module->modules = modules;
    module->hooks = hooks;
    module->self = arena_copy(arena, use->instance, 1, hooks->instance_size);
    ENSURE(modules->all.count < MAX_MODULES);
    enlist(&modules->all, module, true);
    enlist(&modules->shape, module, hooks->shape);
    enlist(&modules->alike, module, hooks->alike);
    enlist(&modules->filter, module, hooks->filter);
    enlist(&modules->admit, module, hooks->admit);
    enlist(&modules->deadline, module, hooks->deadline);
    enlist(&modules->estimate, module, hooks->estimate);
    enlist(&modules->pass, module, hooks->pass);
    enlist(&modules->order, module, hooks->order);
    enlist(&modules->gate, module, hooks->gate);
    enlist(&modules->victims, module, hooks->victims);
    enlist(&modules->protects, module, hooks->protects);
    enlist(&modules->rate, module, hooks->rate);
    for (int event = 0; event < EVENT_KINDS; event++)
        enlist(&modules->notify[event], module, hooks->notify);
    if (hooks->place)
        modules->placer = module;
    if (hooks->blocked)
        modules->blocker = module;
    modules->flags |= hooks->flags;
    if (hooks->order && !(modules->flags & FSIM_KEYS_CHANGE))
        modules->fixed_keys++;
}

static void add_own_key(struct modules *modules, struct arena *arena, const fsim_module *hooks,
                        const struct workload *workload)
{
    struct module own = {.modules = modules, .hooks = hooks, .self = (void *)workload};
    enlist(&modules->order, arena_copy(arena, &own, 1, sizeof own), true);
    modules->fixed_keys++;
}

static double reserved_first(void *workload, const fsim_job *job)
{
    return !workload_confinement(workload, job)->queue;
}

static double place_in_line(void *workload, const fsim_job *job)
{
    (void)workload;
    return (double)(job->arrival + job->setback);
}

void modules_open_order(struct modules *modules, struct arena *arena,
                        const struct workload *workload)
{
    static const fsim_module KEY = {.name = "reservation", .order = reserved_first};
    if (workload->confinements.queues)
        add_own_key(modules, arena, &KEY, workload);
}

/* An order that changes must keep alike jobs in order of arrival, so it weighs nice itself. */
void modules_close_order(struct modules *modules, struct arena *arena,
                         const struct workload *workload)
{
    static const fsim_module KEY = {.name = "nice", .order = place_in_line};
    if (workload->trace->figures[FIGURE_NICE].count && !(modules->flags & FSIM_KEYS_CHANGE))
        add_own_key(modules, arena, &KEY, workload);
}

void modules_take_census(struct modules *modules, const struct workload *workload, bool shaken)
{
    const struct cluster *cluster = workload->cluster;
    modules->restart_cost = cluster->restart_cost;
    modules->census = (fsim_census){
        .nodes = (int)cluster->nodes.count,
        .models = (int)cluster->models.count,
        .levels = (int)cluster->levels.count,
        .domains = (int)cluster->domains.count,
        .teams = (int)workload->teams.count,
        .users = names_count(workload->trace->users),
        .partitions = names_count(workload->trace->partitions),
        .quota_pools = cluster_quota_pools(cluster),
        .jobs = workload->trace->jobs.count,
        .gpus = cluster_gpu_count(cluster) * FSIM_GPU,
        .submits = workload->submits,
        .shaken = shaken,
    };
}

static bool prepare_each(struct modules *modules, bool equipping, fsim_error *error)
{
    modules->equipping = equipping;
    for (size_t i = 0; i < modules->all.count; i++) {
        struct module *module = modules->all.each[i];
        bool (*hook)(void *, const fsim_host *) =
            equipping ? module->hooks->equip : module->hooks->setup;
        error->status = FSIM_OK;
        if (!hook || hook(module->self, &module->host))
            continue;
        if (error->status == FSIM_OK)
            module_fault(module, "failed to set up, and did not say why");
        return error_prefix(error, "%s: ", module->hooks->name);
    }
    return true;
}

bool modules_set_up(struct modules *modules, fsim_error *error)
{
    ENSURE(modules->placer && modules->order.count <= MAX_KEYS);

    modules->setting_up = true;
    bool ready = prepare_each(modules, true, error) && prepare_each(modules, false, error);
    modules->setting_up = false;
    return ready;
}

void modules_report(struct modules *modules)
{
    for (size_t i = 0; i < modules->all.count; i++) {
        struct module *module = modules->all.each[i];
        if (module->hooks->report)
            module->hooks->report(module->self);
    }
}

static bool is_legal_shape(const fsim_shape *shape)
{
    return shape->gpus >= 0 && shape->gpus <= GPU_LIMIT * FSIM_GPU && shape->nodes >= 0 &&
           !(shape->cpus < 0) && !(shape->mem_gb < 0) && shape->time_limit >= 0 &&
           (uint64_t)shape->restart <= TIME_LIMIT && shape->checkpoint >= 0 &&
           (uint64_t)shape->checkpoint_cost <= TIME_LIMIT && shape->stall_saved >= 0 &&
           shape->stall_saved <= 1;
}

static fsim_time checked_length(const struct module *module, fsim_time length)
{
    if (length <= 0)
        module_fault(module, "gave a length of time that is not positive");
    return length > TIME_LIMIT ? FSIM_NEVER : length;
}

/* No checkpoint is taken at the very end. */
static double cost_of_checkpoints(const fsim_shape *shape, fsim_time length)
{
    if (!shape->checkpoint || !length)
        return 1;
    fsim_time count = (length - 1) / shape->checkpoint;
    return 1 + (double)count * (double)shape->checkpoint_cost / (double)length;
}

static void adopt_shape(struct job_record *job, const fsim_shape *shape)
{
    job->limit = time_max(shape->time_limit, job->recording.length);
    job->estimate = job->limit;
    job->deadline = FSIM_NEVER;
    job->restart = job->info.starts ? shape->restart : 0;
    job->checkpoint = shape->checkpoint;
    job->checkpointing = cost_of_checkpoints(shape, job->recording.length);
    job->stall_saved = shape->stall_saved;
}

void modules_shape(struct modules *modules, struct job_record *job, struct request *request)
{
    const fsim_job *info = &job->info;
    request->shape = (fsim_shape){info->gpus,  info->cpus,       info->mem_gb,
                                  info->nodes, info->time_limit, .restart = modules->restart_cost};
    request->offer_count = 0;
    modules->request = request;
    for (size_t i = 0; i < modules->shape.count; i++) {
        struct module *module = modules->shape.each[i];
        module->hooks->shape(module->self, info, &request->shape);
        if (!is_legal_shape(&request->shape))
            module_fault(module, "gave a job an amount that is negative or too large");
    }
    modules->request = NULL;
    adopt_shape(job, &request->shape);
    for (size_t i = 0; i < modules->estimate.count; i++) {
        struct module *module = modules->estimate.each[i];
        fsim_time estimate = checked_length(module, module->hooks->estimate(module->self, info));
        job->estimate = time_min(job->estimate, estimate);
    }
    for (size_t i = 0; i < modules->deadline.count; i++) {
        struct module *module = modules->deadline.each[i];
        fsim_time deadline = checked_length(module, module->hooks->deadline(module->self, info));
        job->deadline = time_min(job->deadline, deadline);
    }
}

const char *modules_admit(struct modules *modules, const struct job_record *job, fsim_ask ask)
{
    const char *cause = NULL;

    for (size_t i = 0; i < modules->admit.count && !cause; i++) {
        struct module *module = modules->admit.each[i];
        cause = module->hooks->admit(module->self, &job->info, &ask);
    }
    // cppcheck-suppress returnDanglingLifetime ; a hook's text must last, so it is not in `ask`
    return cause;
}

fsim_verdict modules_gate(struct modules *modules, const struct job_record *job, fsim_ask ask)
{
    fsim_verdict strongest = FSIM_PASS;

    for (size_t i = 0; i < modules->gate.count; i++) {
        struct module *module = modules->gate.each[i];
        fsim_verdict verdict = module->hooks->gate(module->self, &job->info, &ask);
        if ((unsigned)verdict > FSIM_REFUSE_AND_BLOCK)
            module_fault(module, "gave a verdict that does not exist");
        if (verdict > strongest)
            strongest = verdict;
    }
    return strongest;
}

int modules_strict_queue(struct modules *modules, const struct job_record *job)
{
    int number = FSIM_NO_QUEUE;
    for (size_t i = 0; i < modules->gate.count && number < 0; i++) {
        const struct module *module = modules->gate.each[i];
        if (module->hooks->strict_queue)
            number = module->hooks->strict_queue(module->self, &job->info, modules->blocker);
    }
    return number;
}

bool modules_may_evict(struct modules *modules, const struct job_record *job)
{
    for (size_t i = 0; i < modules->victims.count; i++) {
        const struct module *module = modules->victims.each[i];
        if (!module->hooks->may_evict || module->hooks->may_evict(module->self, &job->info))
            return true;
    }
    return false;
}

bool modules_protect(struct modules *modules, const struct job_record *victim,
                     const struct job_record *claimant)
{
    for (size_t i = 0; i < modules->protects.count; i++) {
        struct module *module = modules->protects.each[i];
        if (module->hooks->protects(module->self, &victim->info, &claimant->info))
            return true;
    }
    return false;
}

void module_notify(struct module *module, fsim_event event, const struct job_record *job)
{
    struct modules *modules = module->modules;
    fsim_event outer_event = modules->event;
    const fsim_job *outer_job = modules->event_job;
    modules->event = event;
    modules->event_job = job ? &job->info : NULL;
    module->hooks->notify(module->self, event, modules->event_job);
    modules->event = outer_event;
    modules->event_job = outer_job;
}

void modules_notify(struct modules *modules, fsim_event event, const struct job_record *job)
{
    for (size_t i = 0; i < modules->notify[event].count; i++)
        module_notify(modules->notify[event].each[i], event, job);
}

double module_key(const struct module *module, const struct job_record *job)
{
    double key = module->hooks->order(module->self, &job->info);
    if (isnan(key))
        module_fault(module, "gave a job an order key that is not a number");
    return key;
}
