/* A module at the end of the stack sorts the jobs into groups of alike ones. Answers that hold for
 * good are compared as each job joins the queue. Those that depend on the moment are compared when
 * the engine asks for one, by asking about a few other waiting jobs of the group too. */
#include "study/policy/alike_check.h"

#include "base/bitmap.h"
#include "base/error.h"
#include "base/guard.h"
#include "base/random.h"

#include <string.h>

enum {
    PEERS = 4,        /* other jobs asked about, each time */
    REPEATS = 16,     /* an answer that is drawn at random does not come that often in a row */
    RETRIES = 256,    /* jobs that are tried on the empty cluster after an alike one was declined */
    MOST_VICTIMS = 64 /* that are compared; then the claimant is said to fit */
};

/* `filter` and `place` are shared across teams. */
enum grouping { ANY_TEAM, ONE_TEAM, GROUPINGS };

struct admission {
    fsim_ask ask;
    bool refused;
};

struct group {
    VECTOR(const fsim_job *) waiting;
    size_t turn; /* among those, to be asked about next */

    /* The first job, which may have ended, and the answers about it. */
    fsim_job first;
    struct bitmap usable, allowed;
    VECTOR(struct admission) admissions;
    int strict_queue;

    /* A job that `place` found no room for on the empty cluster, and a digest of that room. */
    const fsim_job *declined;
    uint64_t declined_in;
    int retries;
};

struct member {
    struct group *groups[GROUPINGS];
    size_t slots[GROUPINGS];
    bool waits, has_waited;
    uint64_t alike; /* what the engine is told */
    fsim_time arrival;
    size_t place_in_line;
};

struct check {
    struct arena *arena;
    const fsim_module *module;
    void *self;
    fsim_host host;         /* the engine's own calls */
    const fsim_host *given; /* the module's table, in which some calls are overheard */
    const struct workload *workload;
    bool counts_cpus, may_pass;

    struct names *keys;
    VECTOR(struct group *) groups;
    struct member *members; /* by job */
    size_t arrivals;

    bool rehearsing; /* victims are noted, and not taken */
    uint64_t digest; /* of the nodes assigned, or the victims taken */
    int victims;
    const char *remedy;
};

/* A hook is given only the module's own instance. A replay stays on one thread. */
static _Thread_local struct check *current;

/* ---- The report ---- */

static const char *differences(const fsim_job *a, const fsim_job *b)
{
    const fsim_host *host = current->given;
    int qos = host->column(host, "qos");
    const struct {
        const char *name;
        bool differs;
    } fields[] = {
        {"class", a->job_class != b->job_class},
        {"user", a->user != b->user},
        {"team", a->team != b->team},
        {"qos", qos >= 0 && strcmp(host->cell(host, a, qos), host->cell(host, b, qos)) != 0},
        {"priority", a->priority != b->priority}, /* the field, not the module */
        {"preemptible", a->preemptible != b->preemptible},
        {"time_limit", a->time_limit != b->time_limit},
        {"gpus", a->gpus != b->gpus},
        {"cpus", amount_of(a->cpus) != amount_of(b->cpus)},
        {"mem_gb", amount_of(a->mem_gb) != amount_of(b->mem_gb)},
    };
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].differs)
            PUSH(current->arena, names, fields[i].name);
    return names.count ? arena_format(current->arena, "; they differ in %s",
                                      text_join(current->arena, &names, ", "))
                       : "";
}

static const char *id_of(const fsim_job *job)
{
    return current->given->job_id(current->given, job);
}

static _Noreturn void convict(const char *hook, const fsim_job *a, const fsim_job *b,
                              const char *what)
{
    if (a->index == b->index) {
        current->remedy = "return what changes, such as the number of starts, from 'alike'";
        guard_abandon("the module '%s' changed the answer of its '%s' about the job %.200s, which "
                      "holds for good",
                      current->module->name, hook, id_of(a));
    }
    current->remedy = arena_format(current->arena, "%s all that '%s' reads of a job%s",
                                   current->module->alike ? "make its 'alike' return"
                                                          : "give it an 'alike' hook that returns",
                                   hook, differences(a, b));
    guard_abandon("the module '%s' calls the jobs %.200s and %.200s alike, but its '%s' %s",
                  current->module->name, id_of(a), id_of(b), hook, what);
}

/* ---- Answers that hold for good ---- */

static void note_first(struct group *group, const fsim_job *job, enum grouping grouping)
{
    const fsim_module *module = current->module;
    const fsim_host *host = current->given;
    group->first = *job;
    if (grouping == ONE_TEAM && module->gate && module->strict_queue)
        group->strict_queue = module->strict_queue(current->self, job, current->may_pass);
    if (grouping == ONE_TEAM || !module->filter)
        return;
    group->usable = bitmap_create(current->arena, (size_t)host->census->nodes);
    group->allowed = bitmap_create(current->arena, (size_t)host->census->nodes);
    for (int node = 0; node < host->census->nodes; node++) {
        if (!host->may_use(host, job, node))
            continue;
        bitmap_add(group->usable, node);
        if (module->filter(current->self, job, node))
            bitmap_add(group->allowed, node);
    }
}

static void compare_filter(const struct group *group, const fsim_job *job)
{
    const fsim_host *host = current->given;
    for (int node = 0; node < host->census->nodes; node++)
        if (bitmap_has(group->usable, node) &&
            current->module->filter(current->self, job, node) != bitmap_has(group->allowed, node))
            convict("filter", &group->first, job,
                    arena_format(current->arena, "lets only the %s use the node %.200s",
                                 bitmap_has(group->allowed, node) ? "first" : "second",
                                 host->node(host, node)->name));
}

static void compare_lasting_answers(const struct member *member, const fsim_job *job)
{
    const fsim_module *module = current->module;
    const struct group *group = member->groups[ONE_TEAM];
    if (module->filter)
        compare_filter(member->groups[ANY_TEAM], job);
    for (size_t i = 0; i < group->admissions.count; i++) {
        const struct admission *known = &group->admissions.items[i];
        if ((module->admit(current->self, job, &known->ask) != NULL) != known->refused)
            convict("admit", &group->first, job,
                    known->refused ? "refuses only the first" : "refuses only the second");
    }
    if (module->gate && module->strict_queue &&
        module->strict_queue(current->self, job, current->may_pass) != group->strict_queue)
        convict("strict_queue", &group->first, job, "puts them in different queues");
}

/* Only the engine knows the ways to serve a job, so they are learnt as it asks. */
static const char *admit(void *self, const fsim_job *job, const fsim_ask *ask)
{
    const char *cause = current->module->admit(self, job, ask);
    struct group *group = current->members[job->index].groups[ONE_TEAM];
    bool is_new = job->index == group->first.index;
    for (size_t i = 0; i < group->admissions.count; i++)
        is_new &= group->admissions.items[i].ask.gpus != ask->gpus ||
                  group->admissions.items[i].ask.model != ask->model;
    if (is_new)
        PUSH(current->arena, group->admissions, (struct admission){*ask, cause != NULL});
    return cause;
}

/* ---- Answers that depend on the moment ---- */

struct question {
    const char *hook, *fault;
    enum grouping grouping;
    uint64_t (*answer)(const struct question *, const fsim_job *);
    const fsim_ask *ask;
    bool owed;
    fsim_view *view;
    const fsim_job *other;
};

static bool repeats(const struct question *question, const fsim_job *job, uint64_t answer)
{
    for (int i = 0; i < REPEATS; i++)
        if (question->answer(question, job) != answer)
            return false;
    return true;
}

/* The latest to join, and then the others in turn. NULL if that is the job itself. */
static const fsim_job *next_peer(struct group *group, size_t asked, const fsim_job *job)
{
    size_t count = group->waiting.count;
    const fsim_job *peer = group->waiting.items[asked ? group->turn++ % (count - 1) : count - 1];
    return peer == job ? NULL : peer;
}

/* Such a job is in several groups at once, so only its lasting answers are checked. */
static bool has_copies(const fsim_job *job)
{
    return workload_partitions(current->workload, job->index);
}

static void compare_with_peers(struct question *question, const fsim_job *job)
{
    struct group *group = current->members[job->index].groups[question->grouping];
    bool known = false;
    uint64_t own = 0;
    for (size_t i = 0; i < PEERS && i < group->waiting.count && !has_copies(job); i++) {
        const fsim_job *peer = next_peer(group, i, job);
        if (!peer)
            continue;
        own = known ? own : question->answer(question, job);
        known = true;
        uint64_t other = question->answer(question, peer);
        if (other != own && repeats(question, job, own) && repeats(question, peer, other))
            convict(question->hook, job, peer, question->fault);
    }
}

static uint64_t verdict_on(const struct question *question, const fsim_job *job)
{
    return current->module->gate(current->self, job, question->ask);
}

static fsim_verdict gate(void *self, const fsim_job *job, const fsim_ask *ask)
{
    compare_with_peers(
        &(struct question){"gate", "gives them different verdicts", ONE_TEAM, verdict_on, ask},
        job);
    return current->module->gate(self, job, ask);
}

static void overhear(uint64_t first, uint64_t second)
{
    current->digest = random_branch(random_branch(current->digest, first), second);
}

static uint64_t bits_of(double number)
{
    uint64_t bits;
    number += 0.0; /* -0 is 0 */
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void assign(fsim_view *view, int node, int device)
{
    overhear((uint64_t)node, (uint64_t)device);
    current->host.assign(view, node, device);
}

static void start_over(fsim_view *view)
{
    current->digest = 0;
    current->host.start_over(view);
}

static uint64_t placement_of(const struct question *question, const fsim_job *job)
{
    fsim_cost cost = {0, 0};
    current->digest = 0;
    bool placed = current->module->place(current->self, job, question->view, &cost);
    overhear(bits_of(cost.first), bits_of(cost.second));
    current->host.start_over(question->view);
    return placed ? current->digest : 0;
}

static uint64_t digest_of_room(fsim_view *view)
{
    const fsim_host *host = current->given;
    const uint64_t *fitting = host->nodes_that_fit(view);
    current->digest = 0;
    overhear((uint64_t)host->pieces_left(view), (uint64_t)host->gpus_left(view));
    for (int word = 0; word <= host->census->nodes / 64; word++)
        overhear((uint64_t)word, fitting[word]);
    return current->digest;
}

/* A job that fits nowhere on the empty cluster ends at once, and so has no peers that wait. */
static void compare_with_declined(const struct question *question, const fsim_job *job)
{
    struct group *group = current->members[job->index].groups[ANY_TEAM];
    uint64_t room = digest_of_room(question->view);
    uint64_t own = placement_of(question, job);
    if (!own && !group->declined && repeats(question, job, own)) {
        group->declined = arena_copy(current->arena, job, 1, sizeof *job);
        group->declined_in = room;
    } else if (own && group->declined && group->declined->index != job->index &&
               room == group->declined_in && repeats(question, job, own)) {
        convict("place", group->declined, job, "finds room only for the second");
    }
}

static uint64_t alike(void *self, const fsim_job *job)
{
    (void)self;
    return current->members[job->index].alike;
}

static bool place(void *self, const fsim_job *job, fsim_view *view, fsim_cost *cost)
{
    struct question question = {"place", "places them differently in the same room", ANY_TEAM,
                                placement_of, .view = view};
    if (!current->members[job->index].has_waited && !has_copies(job))
        compare_with_declined(&question, job);
    compare_with_peers(&question, job);
    return current->module->place(self, job, view, cost);
}

static bool take(const fsim_host *host, const fsim_job *victim, fsim_time delay)
{
    if (!current->rehearsing || !victim)
        return current->host.take(host, victim, delay);
    overhear(victim->index, (uint64_t)delay);
    return ++current->victims >= MOST_VICTIMS;
}

static void keep_out(const fsim_host *host, const fsim_job *victim, fsim_time length)
{
    if (!current->rehearsing)
        current->host.keep_out(host, victim, length);
}

static uint64_t victims_for(const struct question *question, const fsim_job *job)
{
    current->digest = 0;
    current->victims = 0;
    current->rehearsing = true;
    current->module->victims(current->self, job, question->ask, question->owed);
    current->rehearsing = false;
    return current->digest;
}

static void victims(void *self, const fsim_job *job, const fsim_ask *ask, bool owed)
{
    compare_with_peers(&(struct question){"victims", "would evict different jobs for them",
                                          ONE_TEAM, victims_for, ask, owed},
                       job);
    current->module->victims(self, job, ask, owed);
}

static uint64_t hope_of(const struct question *question, const fsim_job *job)
{
    (void)question;
    return current->module->may_evict(current->self, job);
}

static bool may_evict(void *self, const fsim_job *job)
{
    compare_with_peers(
        &(struct question){"may_evict", "lets only one of them evict", ONE_TEAM, hope_of}, job);
    return current->module->may_evict(self, job);
}

static uint64_t protection_from(const struct question *question, const fsim_job *claimant)
{
    return current->module->protects(current->self, question->other, claimant);
}

static bool protects(void *self, const fsim_job *victim, const fsim_job *claimant)
{
    compare_with_peers(&(struct question){"protects", "shields a running job from only one of them",
                                          ONE_TEAM, protection_from, .other = victim},
                       claimant);
    return current->module->protects(self, victim, claimant);
}

/* Whether the job's key is out of step with the other's, given their places in line. */
static uint64_t is_out_of_line(const struct question *question, const fsim_job *job)
{
    double ahead = current->module->order(current->self, question->other) -
                   current->module->order(current->self, job);
    /* A throttled task joins the queue late, in the place that it took earlier. */
    bool together = job->arrival == question->other->arrival;
    int64_t own = together ? (int64_t)current->members[job->index].place_in_line : job->arrival;
    int64_t other = together ? (int64_t)current->members[question->other->index].place_in_line
                             : question->other->arrival;
    return own > other ? ahead > 0 : own < other && ahead < 0;
}

static double order(void *self, const fsim_job *job)
{
    const fsim_module *module = current->module;
    bool by_team = module->gate || module->admit || module->victims;
    compare_with_peers(&(struct question){"order", "puts the later one first",
                                          by_team ? ONE_TEAM : ANY_TEAM, is_out_of_line,
                                          .other = job},
                       job);
    return module->order(self, job);
}

/* ---- Sorting the jobs ---- */

static void set_waiting(const fsim_job *job, bool waits)
{
    struct member *member = &current->members[job->index];
    for (int i = 0; i < GROUPINGS && waits != member->waits; i++) {
        struct group *group = member->groups[i];
        if (waits) {
            member->slots[i] = group->waiting.count;
            PUSH(current->arena, group->waiting, job);
        } else {
            const fsim_job *last = group->waiting.items[--group->waiting.count];
            group->waiting.items[member->slots[i]] = last;
            current->members[last->index].slots[i] = member->slots[i];
        }
    }
    member->waits = waits;
    member->has_waited |= waits;
}

/* What makes jobs alike is stated beside `alike`, in fleetsim/policy.h. */
static struct group *group_of(const fsim_job *job, const fsim_shape *shape, uint64_t kind,
                              enum grouping grouping)
{
    int64_t key[] = {grouping == ONE_TEAM ? job->team : FSIM_EVERY_TEAM,
                     (int64_t)job->partition << 32 | job->gpu_model,
                     shape->gpus,
                     (int64_t)shape->nodes << 2 | shape->may_scatter << 1 | shape->insists,
                     current->counts_cpus ? amount_of(shape->cpus) : 0,
                     current->counts_cpus ? amount_of(shape->mem_gb) : 0,
                     (int64_t)kind};
    size_t number = (size_t)names_add_n(current->keys, key, sizeof key);
    if (number == current->groups.count) {
        struct group *group = NEW(current->arena, struct group);
        PUSH(current->arena, current->groups, group);
        note_first(group, job, grouping);
    }
    return current->groups.items[number];
}

/* As the last `shape` hook, it sees what the job is placed as. */
static void sort_job(void *self, const fsim_job *job, fsim_shape *shape)
{
    const fsim_module *module = current->module;
    struct member *member = &current->members[job->index];
    bool waited = member->waits;
    (void)self;
    set_waiting(job, false);
    if (shape->refusal)
        return;
    if (!member->place_in_line || member->arrival != job->arrival)
        member->place_in_line = ++current->arrivals;
    member->arrival = job->arrival;
    member->alike = module->alike ? module->alike(current->self, job) : 0;
    for (enum grouping grouping = ANY_TEAM; grouping < GROUPINGS; grouping++)
        member->groups[grouping] = group_of(job, shape, member->alike, grouping);
    /* The engine tries a job on the empty cluster only if it is unlike all before it. */
    struct group *group = member->groups[ANY_TEAM];
    if (group->declined && group->retries < RETRIES)
        member->alike = random_branch(member->alike, (uint64_t)++group->retries);
    compare_lasting_answers(member, job);
    set_waiting(job, waited);
}

static void follow_queue(void *self, fsim_event event, const fsim_job *job)
{
    (void)self;
    if (event == FSIM_QUEUED || event == FSIM_GRANTED || event == FSIM_ENDED)
        set_waiting(job, event == FSIM_QUEUED && !has_copies(job));
    /* Or the engine would give it its group's verdict unasked. */
    if (event == FSIM_QUEUED && (current->module->gate || current->module->may_evict))
        current->given->regate(current->given, job->team);
}

static const fsim_module SORTER = {FSIM_MODULE, .name = "alike-check", .shape = sort_job,
                                   .notify = follow_queue};

/* ---- The replay ---- */

/* Each module has a table of calls to itself, which the engine knows by its address. */
static bool equip(void *self, const fsim_host *host)
{
    fsim_host *table = (fsim_host *)host;
    current->self = self;
    current->given = host;
    current->host = *host;
    table->assign = assign;
    table->start_over = start_over;
    table->take = take;
    table->keep_out = keep_out;
    return !current->module->equip || current->module->equip(self, host);
}

static bool changes_keys(const fsim_module *module)
{
    return module->order && module->flags & FSIM_KEYS_CHANGE;
}

bool alike_check_applies(const fsim_module *module)
{
    return module->filter || module->admit || module->gate || module->place || module->victims ||
           module->protects || changes_keys(module);
}

static fsim_module wrap(fsim_module module)
{
    module.equip = equip;
    module.alike = alike;
    module.admit = module.admit ? admit : NULL;
    module.gate = module.gate ? gate : NULL;
    module.place = module.place ? place : NULL;
    module.victims = module.victims ? victims : NULL;
    module.may_evict = module.may_evict ? may_evict : NULL;
    module.protects = module.protects ? protects : NULL;
    module.order = changes_keys(&module) ? order : module.order;
    return module;
}

static bool run(void *terms, fsim_error *error)
{
    struct replay *replay = replay_create(current->arena, terms, &(fsim_error){0});
    (void)error;
    if (replay) {
        current->counts_cpus = replay_site(replay)->bounds_cpus;
        replay_run(replay, NULL, 0);
    }
    return true;
}

bool alike_check(struct arena *arena, struct replay_terms terms, size_t suspect, fsim_error *error)
{
    if (terms.module_count == MAX_MODULES)
        return error_input(error,
                           "a stack with a plug-in can be checked only if it has under %d modules",
                           MAX_MODULES);
    struct arena *scratch = arena_child(arena);
    struct check check = {scratch, terms.modules[suspect].module, .workload = terms.workload,
                          .keys = names_create(scratch),
                          .members =
                              NEW_ARRAY(scratch, struct member, terms.workload->trace->jobs.count)};
    struct module_use uses[MAX_MODULES];
    for (size_t i = 0; i < terms.module_count; i++) {
        uses[i] = terms.modules[i];
        check.may_pass |= uses[i].module->blocked != NULL;
    }
    fsim_module wrapped = wrap(*check.module);
    uses[suspect].module = &wrapped;
    uses[terms.module_count++] = (struct module_use){&SORTER, ""};
    terms.modules = uses;
    terms.findings = &(struct findings){scratch};
    current = &check;
    bool sound = guard_run(run, &terms, error);
    current = NULL;
    if (check.remedy)
        error_remedy(error, "%s", check.remedy);
    arena_destroy(scratch);
    return sound;
}
