#include "policies/kueue/pods.h"

void pods_add(struct kueue *kueue, struct workload *workload)
{
    const struct workload *last = TAILQ_LAST(&kueue->pods, workload_line);
    workload->pod = (struct pod){.is_pending = true,
                                 .key = last ? last->pod.key + 1 : 1,
                                 .tried_at = kueue->host->now(kueue->host),
                                 .backoff = FSIM_SECOND};
    TAILQ_INSERT_TAIL(&kueue->pods, workload, among_pods);
}

void pods_remove(struct kueue *kueue, struct workload *workload)
{
    if (workload->pod.is_pending)
        TAILQ_REMOVE(&kueue->pods, workload, among_pods);
    workload->pod.is_pending = false;
}

/* Those whose backoff is over keep the order that they had. */
static fsim_time turn_of(const struct kueue *kueue, const struct pod *pod, fsim_time now)
{
    fsim_time backoff = pod->backoff < kueue->pod_backoff ? pod->backoff : kueue->pod_backoff;
    return pod->tried_at == now || pod->tried_at + backoff < now ? now : pod->tried_at + backoff;
}

/* Only a pod that moves gets a new key, since the engine has to file each such job again. */
static void move_ahead(struct kueue *kueue, struct workload *workload, fsim_time now)
{
    fsim_time turn = turn_of(kueue, &workload->pod, now);
    struct workload *passed = workload, *ahead;
    while ((ahead = TAILQ_PREV(passed, workload_line, among_pods)) &&
           turn_of(kueue, &ahead->pod, now) > turn)
        passed = ahead;
    if (passed == workload)
        return;
    TAILQ_REMOVE(&kueue->pods, workload, among_pods);
    TAILQ_INSERT_BEFORE(passed, workload, among_pods);
    workload->pod.key = ahead ? (ahead->pod.key + passed->pod.key) / 2 : passed->pod.key - 1;
    kueue->host->reshape(kueue->host, workload->job);
}

void pods_reorder(struct kueue *kueue)
{
    fsim_time now = kueue->host->now(kueue->host);
    struct workload *workload, *next;
    for (workload = TAILQ_FIRST(&kueue->pods); workload; workload = next) {
        next = TAILQ_NEXT(workload, among_pods);
        move_ahead(kueue, workload, now);
    }
    TAILQ_FOREACH (workload, &kueue->pods, among_pods) {
        if (workload->pod.tried_at < now && workload->pod.backoff < kueue->pod_backoff)
            workload->pod.backoff *= 2;
        workload->pod.tried_at = now;
    }
}
