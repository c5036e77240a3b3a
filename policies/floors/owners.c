#include "policies/floors/owners.h"

/* One team's floor in one pool, less its running jobs. */
struct room {
    fsim_gpus floor, free;
    fsim_time *since; /* by n: when n whole GPUs last came to be free */
};

struct owners {
    const fsim_host *host;
    struct room *rooms; /* by team, then by pool */
    double starts, waited;
};

struct owners *owners_open(const fsim_host *host)
{
    int pools = host->census->quota_pools;
    size_t count = (size_t)host->census->teams * (size_t)pools;
    struct owners *owners = host->allocate(host, 1, sizeof *owners);
    *owners = (struct owners){host, host->allocate(host, count, sizeof(struct room))};
    for (int i = 0; i < (int)count; i++) {
        fsim_gpus floor = host->team(host, i / pools)->quotas[i % pools]->floor;
        fsim_time *since = host->allocate(host, (size_t)(floor / FSIM_GPU + 1), sizeof *since);
        for (fsim_gpus n = 0; n <= floor / FSIM_GPU; n++)
            since[n] = INT64_MIN;
        owners->rooms[i] = (struct room){floor, floor, since};
    }
    return owners;
}

static void note_start(struct owners *owners, const struct room *room, const fsim_job *job)
{
    fsim_gpus whole = (job->held_gpus + FSIM_GPU - 1) / FSIM_GPU;
    fsim_span window = owners->host->window(owners->host);
    if (room->free < whole * FSIM_GPU || !fsim_submitted_in(window, job->submit))
        return;
    fsim_time from = room->since[whole] > job->queued_at ? room->since[whole] : job->queued_at;
    owners->starts++;
    owners->waited += (double)(job->started_at - from);
}

static void give_back(struct room *room, fsim_gpus gpus, fsim_time now)
{
    fsim_gpus had = room->free > 0 ? room->free / FSIM_GPU : 0;
    room->free += gpus;
    for (fsim_gpus n = had + 1; n * FSIM_GPU <= room->free && n * FSIM_GPU <= room->floor; n++)
        room->since[n] = now;
}

void owners_notify(struct owners *owners, fsim_event event, const fsim_job *job)
{
    if ((event != FSIM_STARTED && event != FSIM_STOPPED) || !job->held_gpus)
        return;
    int pools = owners->host->census->quota_pools;
    struct room *room = &owners->rooms[job->team * pools + (pools > 1 ? job->held_model : 0)];
    if (event == FSIM_STOPPED) {
        give_back(room, job->held_gpus, owners->host->now(owners->host));
        return;
    }
    note_start(owners, room, job);
    room->free -= job->held_gpus;
}

void owners_report(const struct owners *owners)
{
    owners->host->describe(owners->host,
                           &(fsim_figure){sizeof(fsim_figure), "owner_wait", FSIM_UNIT_SECONDS,
                                          FSIM_LOWER_IS_BETTER, "Owners' mean wait"});
    if (owners->starts > 0)
        owners->host->figure(owners->host, "owner_wait",
                             owners->waited / owners->starts / (double)FSIM_SECOND);
}
