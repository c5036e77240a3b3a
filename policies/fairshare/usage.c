#include "policies/fairshare/usage.h"

#include <math.h>
#include <string.h>

struct pair {
    int team, user;
    const fsim_member *member; /* or NULL */
    int next_of_user;
};

/* The users in their teams, counted from 1. */
struct pairs {
    const fsim_host *host;
    struct pair *items;
    int count, capacity;
    int *first_of_user;
};

static void add_pair(struct pairs *pairs, int team, int user, const fsim_member *member)
{
    const fsim_host *host = pairs->host;
    bool in_trace = user < host->census->users;
    for (int i = in_trace ? pairs->first_of_user[user] : 0; i; i = pairs->items[i].next_of_user)
        if (pairs->items[i].team == team)
            return;
    if (++pairs->count >= pairs->capacity) {
        struct pair *items = host->allocate(host, 2 * (size_t)pairs->capacity, sizeof *items);
        pairs->items = memcpy(items, pairs->items, (size_t)pairs->capacity * sizeof *items);
        pairs->capacity *= 2;
    }
    pairs->items[pairs->count] =
        (struct pair){team, user, member, in_trace ? pairs->first_of_user[user] : 0};
    if (in_trace)
        pairs->first_of_user[user] = pairs->count;
}

static int number_of(const fsim_host *host, const char *name)
{
    return host->number(host, name, strlen(name));
}

/* Those that the cluster file lists count even if they submit nothing, as they do in Slurm. */
static struct pairs find_pairs(const fsim_host *host)
{
    const fsim_census *census = host->census;
    struct pairs pairs = {host, host->allocate(host, 1, sizeof(struct pair)), 0, 1,
                          host->allocate(host, (size_t)census->users, sizeof(int))};
    for (int user = 0; user < census->users; user++)
        number_of(host, host->user_name(host, user));
    for (int i = 0; i < census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        for (int at = 0; at < team->member_count; at++)
            add_pair(&pairs, i, number_of(host, team->members[at]->name), team->members[at]);
    }
    for (size_t i = 0; i < census->jobs; i++) {
        const fsim_job *job = host->survey(host, i);
        add_pair(&pairs, job->team, job->user, NULL);
    }
    return pairs;
}

static void add_users(struct usage *usage, const fsim_host *host, const struct pairs *pairs)
{
    static const fsim_member UNLISTED = {.shares = 1};
    int offset = host->census->teams;
    for (int i = 1; i <= pairs->count; i++) {
        const struct pair *pair = &pairs->items[i];
        const fsim_member *member = pair->member ? pair->member : &UNLISTED;
        usage->shares.all[offset + i] =
            (struct association){&usage->shares.all[1 + pair->team], member->shares,
                                 member->usage_hours * (double)FSIM_HOUR, .is_user = true,
                                 .follows_team = member->follows_team};
        usage->meters[offset + i].next_of_user = pair->next_of_user + offset;
    }
    usage->first_of_user = pairs->first_of_user;
    for (int user = 0; user < host->census->users; user++)
        usage->first_of_user[user] += offset;
}

int usage_find(const struct usage *usage, const fsim_job *job)
{
    int index = usage->first_of_user[job->user];
    while (usage->shares.all[index].parent != &usage->shares.all[1 + job->team])
        index = usage->meters[index].next_of_user;
    return index;
}

/* Most meters take the same step, from one recomputing to the next. */
static void advance(struct usage *usage, struct meter *meter, fsim_time time)
{
    fsim_time length = time - meter->since;
    meter->since = time;
    if (!length || (meter->usage == 0 && !meter->jobs))
        return;
    if (length != usage->last_step.length) {
        double lost = -expm1(-usage->decay * (double)length);
        usage->last_step.length = length;
        usage->last_step.kept = lost < 0.5 ? 1 - lost : exp(-usage->decay * (double)length);
        usage->last_step.accrued = usage->decay > 0 ? lost / usage->decay : (double)length;
    }
    meter->usage = meter->usage * usage->last_step.kept + meter->rate * usage->last_step.accrued;
}

static void remember(struct usage *usage, struct meter *meter, fsim_time recomputed)
{
    if (meter->since > recomputed)
        return;
    advance(usage, meter, recomputed);
    meter->usage_then = meter->usage;
}

void usage_change(struct usage *usage, int index, double rate, int step,
                  fsim_span recomputed_to_now)
{
    const struct association *all = usage->shares.all;
    for (const struct association *at = &all[index]; at; at = at->parent) {
        struct meter *meter = &usage->meters[at - all];
        remember(usage, meter, recomputed_to_now.from);
        advance(usage, meter, recomputed_to_now.to);
        meter->jobs += step;
        meter->rate = meter->jobs ? fmax(meter->rate + step * rate, 0) : 0;
    }
}

void usage_read(struct usage *usage, fsim_time recomputed)
{
    usage->shares.round += recomputed != usage->read_as_of;
    usage->read_as_of = recomputed;
}

static double usage_then(void *context, int index)
{
    struct usage *usage = context;
    remember(usage, &usage->meters[index], usage->read_as_of);
    return usage->meters[index].usage_then;
}

void usage_open(struct usage *usage, const fsim_host *host, fsim_time half_life)
{
    struct pairs pairs = find_pairs(host);
    size_t count = 1 + (size_t)host->census->teams + (size_t)pairs.count;
    struct association *all = host->allocate(host, count, sizeof *all);
    *usage = (struct usage){{all, (int)count, .usage_of = usage_then, .context = usage},
                            host->allocate(host, count, sizeof(struct meter)),
                            .last_step = {0, 1, 0}};
    /* Each second Slurm keeps 1 - 0.693 / half_life. */
    if (half_life && half_life != FSIM_NEVER)
        usage->decay =
            -log1p(-0.693 / fmax((double)half_life / (double)FSIM_SECOND, 1)) / (double)FSIM_SECOND;
    for (int i = 0; i < host->census->teams; i++) {
        const fsim_team *team = host->team(host, i);
        all[1 + i] = (struct association){&all[1 + team->parent], team->shares,
                                          team->usage_hours * (double)FSIM_HOUR};
    }
    add_users(usage, host, &pairs);
    shares_link(&usage->shares, host->allocate(host, count, sizeof(struct association *)));
    for (size_t i = 0; i < count; i++) {
        usage->meters[i].usage = usage->meters[i].usage_then = all[i].usage;
        usage->meters[i].since = host->now(host);
    }
}
