#include "policies/kueue/stages.h"

#include "policies/kueue/pods.h"

/* Kueue's pause after pods took too long. It doubles each time. */
#define FIRST_BACKOFF FSIM_MINUTE
#define LONGEST_BACKOFF FSIM_HOUR

#define SOON (5 * FSIM_MINUTE)

static fsim_time now_of(const struct kueue *kueue)
{
    return kueue->host->now(kueue->host);
}

void stages_wake(struct kueue *kueue, fsim_time at)
{
    if (at != kueue->woken_for)
        kueue->host->set_timer(kueue->host, kueue->woken_for = at, NULL);
}

void stages_retry(struct kueue *kueue, struct tree *tree)
{
    if (tree->retry_at == FSIM_NEVER)
        stages_wake(kueue, tree->retry_at = now_of(kueue) + kueue->retry);
}

static void stir(struct kueue *kueue, struct tree *tree)
{
    tree->is_stirred = true;
    stages_wake(kueue, now_of(kueue));
}

static bool is_counted(const struct kueue *kueue, const struct workload *workload)
{
    return workload->job &&
           fsim_submitted_in(kueue->host->window(kueue->host), workload->job->submit);
}

/* The engine tells waiting jobs apart by their stages, so it has to look at the job again. */
static void enter(struct kueue *kueue, struct workload *workload, enum stage stage,
                  fsim_time length)
{
    workload->stage = stage;
    if (stage == ADMITTED)
        pods_add(kueue, workload);
    workload->due = fsim_after(now_of(kueue), length);
    if (workload->due != FSIM_NEVER)
        kueue->host->set_timer(kueue->host, workload->due, workload->job);
    kueue->host->reshape(kueue->host, workload->job);
}

static void list_holder(struct workload *workload)
{
    struct workload *next = TAILQ_FIRST(&workload->queue->holders);
    while (next && victims_go_before(next, workload))
        next = TAILQ_NEXT(next, among_holders);
    if (next)
        TAILQ_INSERT_BEFORE(next, workload, among_holders);
    else
        TAILQ_INSERT_TAIL(&workload->queue->holders, workload, among_holders);
}

static void unlist_holder(struct workload *workload)
{
    TAILQ_REMOVE(&workload->queue->holders, workload, among_holders);
}

void stages_admit(struct kueue *kueue, struct workload *workload,
                  const struct assignment *assignment)
{
    workload->usage = assignment->demand.usage;
    workload->flavor = assignment->flavor;
    workload->admission = ++kueue->admissions;
    workload->admitted_at = now_of(kueue);
    workload->is_evicted = false;
    quota_charge(workload->queue->node, &workload->usage, 1);
    list_holder(workload);
    if (kueue->startup && !assignment->demand.nodes)
        enter(kueue, workload, STARTING, kueue->startup);
    else
        enter(kueue, workload, ADMITTED, kueue->pods_ready);
}

static bool is_admitted(const struct workload *workload)
{
    return workload->stage == STARTING || workload->stage == ADMITTED;
}

static void begin_leaving(struct kueue *kueue, struct workload *workload, fsim_time length)
{
    struct workload **link = &kueue->leaving;
    pods_remove(kueue, workload);
    workload->stage = LEAVING;
    workload->due = now_of(kueue) + length;
    while (*link && (*link)->due <= workload->due)
        link = &(*link)->next;
    workload->next = *link;
    *link = workload;
    stages_wake(kueue, workload->due);
}

static void mark_evicted(struct workload *workload)
{
    unlist_holder(workload);
    workload->is_evicted = true;
    list_holder(workload);
}

bool stages_preempt(struct kueue *kueue, struct workload *victim)
{
    const fsim_host *host = kueue->host;
    if (!is_admitted(victim))
        return false;
    kueue->preemptions += is_counted(kueue, victim);
    victim->flaps = now_of(kueue) - victim->admitted_at < SOON ? victim->flaps + 1 : 0;
    mark_evicted(victim);
    begin_leaving(kueue, victim, kueue->delay);
    if (victim->runs) {
        victim->stops_at = now_of(kueue) + kueue->startup + kueue->grace;
        host->set_timer(host, victim->stops_at, victim->job);
    }
    host->reshape(host, victim->job);
    return true;
}

static void recycle(struct workload *workload)
{
    workload->next = workload->queue->spare;
    workload->queue->spare = workload;
}

static void give_back(struct kueue *kueue, struct workload *workload)
{
    struct tree *tree = workload->queue->tree;
    quota_charge(workload->queue->node, &workload->usage, -1);
    unlist_holder(workload);
    tree->is_stirred = true;
    stages_retry(kueue, tree);
    workload->parked_in = 0;
    if (!workload->job)
        recycle(workload);
    else if (workload->backoff)
        enter(kueue, workload, RESTING, workload->backoff);
    else
        enter(kueue, workload, PENDING, FSIM_NEVER);
}

void stages_catch_up(struct kueue *kueue)
{
    fsim_time now = now_of(kueue);
    kueue->woken_for = FSIM_NEVER;
    while (kueue->leaving && kueue->leaving->due <= now) {
        struct workload *workload = kueue->leaving;
        kueue->leaving = workload->next;
        give_back(kueue, workload);
    }
    for (struct tree *tree = kueue->trees; tree < kueue->trees + kueue->tree_count; tree++) {
        if (tree->retry_at > now)
            continue;
        tree->retry_at = FSIM_NEVER;
        tree->retries++;
        tree->is_stirred = true;
    }
}

static struct workload *new_workload(const struct kueue *kueue, const fsim_job *job)
{
    const fsim_host *host = kueue->host;
    struct cluster_queue *queue = kueue->queue_of[job->team];
    struct workload *workload = queue->spare;
    if (workload) {
        queue->spare = workload->next;
    } else {
        workload = host->allocate(host, 1, sizeof *workload);
        workload->gpus = host->allocate(host, (size_t)queue->choice_count, sizeof(double));
    }
    *workload =
        (struct workload){job, queue, job->priority, .due = FSIM_NEVER, .gpus = workload->gpus};
    return workload;
}

/* Once nothing runs and nothing is to come, the job waits for nodes that are down. Timing it out
 * again and again would keep the replay from ending if they never come back. */
static void time_out(struct kueue *kueue, struct workload *workload)
{
    const fsim_host *host = kueue->host;
    if (!host->running_before(host, NULL) && now_of(kueue) > host->census->submits.to)
        return;
    kueue->timeouts += is_counted(kueue, workload);
    workload->backoff =
        workload->backoff_count < 6 ? FIRST_BACKOFF << workload->backoff_count++ : LONGEST_BACKOFF;
    mark_evicted(workload);
    begin_leaving(kueue, workload, kueue->delay);
    host->evict(host, workload->job);
}

/* A job that no flavor could take ends at once. */
static void size_up(struct kueue *kueue, struct workload *workload)
{
    workload->refusal = assign_size(kueue, workload);
    if (workload->refusal)
        kueue->host->reshape(kueue->host, workload->job);
    else
        stir(kueue, workload->queue->tree);
}

static void heed_timer(struct kueue *kueue, struct workload *workload)
{
    fsim_time now = now_of(kueue);
    if (!workload->is_sized && !workload->has_room) {
        size_up(kueue, workload);
    } else if (workload->runs && workload->stops_at == now) {
        kueue->host->evict(kueue->host, workload->job);
    } else if (workload->due != now) {
        return;
    } else if (workload->stage == STARTING) {
        enter(kueue, workload, ADMITTED, kueue->pods_ready);
    } else if (workload->stage == RESTING) {
        workload->backoff = 0;
        enter(kueue, workload, PENDING, FSIM_NEVER);
        stir(kueue, workload->queue->tree);
    } else if (workload->stage == ADMITTED && !workload->has_room) {
        time_out(kueue, workload);
    }
}

static void note_start(struct kueue *kueue, struct workload *workload)
{
    fsim_time now = now_of(kueue);
    workload->runs = true;
    workload->stops_at = FSIM_NEVER;
    /* It lost its quota while its room was being made ready. */
    if (workload->stage != ADMITTED) {
        kueue->host->set_timer(kueue->host, workload->stops_at = now, workload->job);
    } else if (is_counted(kueue, workload)) {
        kueue->starts++;
        kueue->pods_waited += (double)(now - workload->admitted_at);
    }
}

static void let_go(struct kueue *kueue, struct workload *workload)
{
    if (workload->queue->preemptor == workload)
        workload->queue->preemptor = NULL;
    if (is_admitted(workload))
        begin_leaving(kueue, workload, kueue->lag);
}

void stages_follow(struct kueue *kueue, fsim_event event, const fsim_job *job)
{
    if (event == FSIM_ARRIVED)
        kueue->workloads[job->index] = new_workload(kueue, job);
    struct workload *workload = kueue->workloads[job->index];
    switch (event) {
    case FSIM_QUEUED:
        workload->arrival = job->arrival;
        workload->is_sized = false;
        kueue->host->set_timer(kueue->host, now_of(kueue), job);
        break;
    case FSIM_GRANTED:
    case FSIM_RETURNED:
        workload->has_room = event == FSIM_GRANTED;
        pods_remove(kueue, workload);
        break;
    case FSIM_STARTED:
        note_start(kueue, workload);
        break;
    case FSIM_STOPPED:
    case FSIM_RENTED:
        workload->runs = false;
        let_go(kueue, workload);
        break;
    case FSIM_ENDED:
        let_go(kueue, workload);
        workload->job = NULL;
        kueue->workloads[job->index] = NULL;
        if (workload->stage != LEAVING)
            recycle(workload);
        break;
    case FSIM_TIMER:
        heed_timer(kueue, workload);
        break;
    default:
        break;
    }
}
