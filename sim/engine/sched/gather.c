#include "engine/sched/gather.h"

#include "engine/job/start.h"
#include "engine/queue/priority.h"
#include "engine/select/locality.h"

struct gatherer {
    struct job_record *job; /* NULL while the record is spare */
    uint32_t phase;
    const struct equiv_class *equiv;
    struct placement held;
};

static struct gatherer *gatherer_of(const struct scheduler *sched, const struct job_record *job)
{
    for (size_t i = 0; i < sched->gatherers.count; i++)
        if (sched->gatherers.items[i]->job == job)
            return sched->gatherers.items[i];
    return NULL;
}

static size_t node_count(const struct option *option)
{
    return (size_t)option->large_count + (size_t)option->small_count;
}

/* A rule that binds a job's nodes together cannot be kept one node at a time. */
static bool may_gather(const struct option *option)
{
    return node_count(option) > 1 && !option->large.part && !option->scatters && !option->insists &&
           !option->enclosure;
}

/* The larger pieces go first, or a small one could take the only node that holds a large one. */
static struct option next_piece(const struct option *option, size_t held)
{
    struct option one = *option;
    one.large = held < (size_t)option->large_count ? option->large : option->small;
    one.large_count = 1;
    one.small_count = 0;
    one.gpus = one.large.whole * FSIM_GPU;
    return one;
}

/* Nobody knows when the job will start, so it keeps off every node that will be closed to it. */
static const struct piece *find_piece(struct scheduler *sched, const struct job_record *job,
                                      const struct option *option, const piece_list *held)
{
    struct option one = next_piece(option, held->count);
    for (size_t i = 0; i < held->count; i++)
        select_bar_node(&sched->plan->selector->question, held->items[i].node);
    return advance_place(sched->plan, sched->open, job, &one,
                         (fsim_span){sched->clock->now, FSIM_NEVER})
               ? sched->plan->candidate.pieces.items
               : NULL;
}

/* The option by which the job can take a node now, or NULL. */
static struct option *opening_for(struct scheduler *sched, const struct job_record *job,
                                  option_mask options)
{
    const struct gatherer *gatherer = gatherer_of(sched, job);
    if (gatherer)
        options &= shape_option_bit(job->shape, gatherer->held.option);
    for (; options; options &= options - 1) {
        struct option *option = &job->shape->options.items[lowest_bit(options)];
        if (may_gather(option) &&
            find_piece(sched, job, option, gatherer ? &gatherer->held.pieces : &(piece_list){0}))
            return option;
    }
    return NULL;
}

static bool some_piece_has_room(const struct scheduler *sched, const struct shape *shape,
                                option_mask options)
{
    for (; options; options &= options - 1) {
        const struct option *option = &shape->options.items[lowest_bit(options)];
        if (!may_gather(option))
            continue;
        struct option one = next_piece(option, node_count(option) - 1);
        if (select_has_room(&sched->plan->selector->question, sched->open, &one))
            return true;
    }
    return false;
}

struct turn {
    struct job_record *job; /* the first so far; until there is one, where the search ends */
    struct option *option;
};

static void look_through(struct scheduler *sched, const struct equiv_class *equiv,
                         option_mask options, struct turn *turn)
{
    for (struct treap_node *at = equiv->jobs.first; at; at = treap_next(at)) {
        struct job_record *job = OWNER_OF(at, struct job_record, in_class);
        /* At its own turn the scan places a job whole, unless it has begun to gather. */
        if (job == turn->job ? !gatherer_of(sched, job)
                             : turn->job && order_is_before(sched->queue, turn->job, job))
            return;
        struct option *option = job->hetjob || order_is_blocked(sched->queue, job)
                                    ? NULL
                                    : opening_for(sched, job, options);
        if (option) {
            *turn = (struct turn){job, option};
            return;
        }
    }
}

static struct gatherer *enrol(struct scheduler *sched, struct turn turn)
{
    struct gatherer *gatherer = gatherer_of(sched, NULL);
    if (!gatherer) {
        gatherer = NEW(sched->arena, struct gatherer);
        PUSH(sched->arena, sched->gatherers, gatherer);
    }
    gatherer->job = turn.job;
    gatherer->phase = turn.job->phase;
    gatherer->equiv = turn.job->equiv;
    gatherer->held.option = turn.option;
    gatherer->held.pieces.count = 0;
    return gatherer;
}

static void dismiss(struct scheduler *sched, struct gatherer *gatherer)
{
    view_give(sched->plan->open, gatherer->held.pieces.items, gatherer->held.pieces.count);
    gatherer->job = NULL;
}

static void take_nodes(struct scheduler *sched, struct turn turn)
{
    struct gatherer *gatherer = gatherer_of(sched, turn.job);
    gatherer = gatherer ? gatherer : enrol(sched, turn);
    struct placement *held = &gatherer->held;
    while (held->pieces.count < node_count(turn.option)) {
        const struct piece *piece = find_piece(sched, turn.job, turn.option, &held->pieces);
        if (!piece)
            return;
        PUSH(sched->arena, held->pieces, *piece);
        view_take(sched->plan->open, piece, 1);
    }
    dismiss(sched, gatherer);
    held->spread = locality_slowdown(sched->plan->selector, held);
    /* The scan may have gone past the next of its strict queue. */
    if (turn.job->strict)
        clock_schedule(sched->clock, sched->clock->now, EVENT_CYCLE, NULL);
    job_start(sched->jobs, turn.job, held);
}

bool gather_before(struct scheduler *sched, struct job_record *next)
{
    struct turn turn = {next};
    if (sched->any_reserved)
        module_fault(sched->blocker, "both gathers nodes and reserves them");
    queue_refresh_verdicts(sched->queue);
    for (size_t i = 0; i < sched->queue->groups.count; i++) {
        const struct request_group *group = sched->queue->groups.items[i];
        option_mask options = sched->scope == SCAN_OWED ? group->owed : group->allowed;
        if (group->claiming || !some_piece_has_room(sched, group->shape, options))
            continue;
        for (struct equiv_class *equiv = group_first_class(group); equiv;
             equiv = group_next_class(equiv))
            look_through(sched, equiv, options, &turn);
    }
    if (turn.option) {
        take_nodes(sched, turn);
        scan_forget_failures(sched);
    }
    return turn.option;
}

static bool is_of_use(const struct scheduler *sched, const struct gatherer *gatherer)
{
    struct job_record *job = gatherer->job;
    const struct placement *held = &gatherer->held;
    if (job->phase != gatherer->phase || job->state != JOB_WAITING ||
        job->equiv != gatherer->equiv || order_is_blocked(sched->queue, job) ||
        !(job->equiv->group->allowed & shape_option_bit(job->shape, held->option)))
        return false;
    for (size_t i = 0; i < held->pieces.count; i++)
        if (sched->open->rooms[held->pieces.items[i].node].closed)
            return false;
    return true;
}

static bool dismiss_the_useless(struct scheduler *sched, bool all)
{
    bool any = false;
    queue_refresh_verdicts(sched->queue);
    for (size_t i = 0; i < sched->gatherers.count; i++) {
        struct gatherer *gatherer = sched->gatherers.items[i];
        if (gatherer->job && (all || !is_of_use(sched, gatherer))) {
            dismiss(sched, gatherer);
            any = true;
        }
    }
    return any;
}

void gather_rest(struct scheduler *sched)
{
    while (gather_before(sched, NULL)) {
    }
    /* Some may have started elsewhere or claimed in this round, or be refused by now. */
    if (dismiss_the_useless(sched, false))
        clock_schedule(sched->clock, sched->clock->now, EVENT_CYCLE, NULL);
}

/* Jobs that hold each other's nodes would wait for ever once nothing runs, so they begin again. */
void gather_review(struct scheduler *sched)
{
    dismiss_the_useless(sched, !sched->jobs->holding);
}
