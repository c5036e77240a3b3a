/* Slurm's multifactor priority, with usage integrated anew from every stay. */
#include "reference/state.h"

#include <string.h>

enum { ROOT = -1, MOST_ACCOUNTS = 128 };

/* A team, or one user in one team. Teams come first, with their own numbers. */
struct share {
    int parent;
    const char *user; /* NULL for a team */
    double shares, usage, factor;
    int users; /* it and its descendants */
};

struct shares {
    const struct plain *plain;
    fsim_time time;
    struct share all[MOST_ACCOUNTS];
    int count, users;
    int unranked, rank;
};

/* For each millisecond: a second keeps 1 - 0.693 / half_life. */
static double decay_of(const struct plain *plain)
{
    double half_life = (double)plain->rules->fair.half_life / 1000;
    return half_life > 0 ? -log(1 - 0.693 / half_life) / 1000 : 0;
}

static double left_of(const struct shares *shares, fsim_time since)
{
    return exp(-decay_of(shares->plain) * (double)(shares->time - since));
}

static int add_share(struct shares *shares, struct share share, double hours)
{
    share.usage = hours * (double)FSIM_HOUR * left_of(shares, shares->plain->first_submit);
    share.users = share.user != NULL;
    shares->users += share.users;
    shares->all[shares->count] = share;
    return shares->count++;
}

static struct share *share_of(struct shares *shares, const struct plain_job *job)
{
    const char *user = names_text(shares->plain->in->trace->users, job->row->user);
    for (struct share *share = shares->all; share < shares->all + shares->count; share++)
        if (share->user && share->parent == job->team && !strcmp(share->user, user))
            return share;
    return &shares->all[add_share(shares, (struct share){job->team, user, 1}, 0)];
}

static double usage_of(const struct shares *shares, const struct plain_job *job,
                       const struct stay *stay, fsim_time end)
{
    const struct rules *rules = shares->plain->rules;
    double rate =
        (rules->fair.bill_cpu * (double)job->cpus + rules->fair.bill_mem * (double)job->memory) /
        1e6;
    for (size_t i = 0; i < stay->seats.count; i++)
        rate += rules->fair.bill_gpu * gpus_as_number(stay->seats.items[i].gpus);
    end = time_min(end, shares->time);
    double length = (double)time_max(end - stay->start, 0);
    double decay = decay_of(shares->plain);
    return rate * (decay > 0 ? -expm1(-decay * length) / decay * left_of(shares, end) : length);
}

static void gather(struct shares *shares)
{
    const struct plain *plain = shares->plain;
    const fsim_team *teams = plain->teams.items;
    for (size_t i = 0; i < plain->teams.count; i++)
        add_share(shares, (struct share){teams[i].parent, NULL, teams[i].shares},
                  teams[i].usage_hours);
    for (size_t i = 0; i < plain->teams.count; i++)
        for (int at = 0; at < teams[i].member_count; at++) {
            const fsim_member *member = teams[i].members[at];
            add_share(shares, (struct share){(int)i, member->name, member->shares},
                      member->usage_hours);
        }
    EACH_JOB (plain, job) {
        struct share *share = share_of(shares, job);
        const struct stay *stays = job->story->stays.items;
        for (size_t i = 0; i < job->story->stays.count; i++)
            share->usage += usage_of(shares, job, &stays[i], stays[i].end);
        share->usage += job->state == RUNNING ? usage_of(shares, job, &job->stay, FSIM_NEVER) : 0;
    }
    for (int i = shares->count - 1; i >= 0; i--) {
        if (shares->all[i].parent == ROOT)
            continue;
        shares->all[shares->all[i].parent].usage += shares->all[i].usage;
        shares->all[shares->all[i].parent].users += shares->all[i].users;
    }
}

static double level_of(const struct share *share)
{
    return share->shares == 0 ? 0 : share->shares / share->usage;
}

static bool are_tied(const struct share *a, const struct share *b)
{
    return level_of(a) <= level_of(b) * (1 + 1e-9) && level_of(b) <= level_of(a) * (1 + 1e-9);
}

/* The highest level first; of equals, users before teams. */
static struct share *best_unvisited(struct shares *shares, int parent, const bool *visited)
{
    struct share *best = NULL;
    for (struct share *share = shares->all; share < shares->all + shares->count; share++)
        if (share->parent == parent && share->users && !visited[share - shares->all] &&
            (!best || (are_tied(share, best) ? share->user && !best->user
                                             : level_of(share) > level_of(best))))
            best = share;
    return best;
}

static void rank_users(struct shares *shares, int parent, bool tied)
{
    bool visited[MOST_ACCOUNTS] = {0};
    const struct share *previous = NULL;
    for (struct share *next; (next = best_unvisited(shares, parent, visited)); previous = next) {
        visited[next - shares->all] = true;
        tied = previous ? are_tied(previous, next) : tied;
        if (next->user) {
            shares->rank = tied ? shares->rank : shares->unranked;
            shares->unranked--;
            next->factor = (double)shares->rank / shares->users;
        } else {
            rank_users(shares, (int)(next - shares->all), tied);
        }
    }
}

static void rate_classically(struct shares *shares, int parent, double entitled, double effective)
{
    double siblings = 0;
    double total = 0;
    for (int i = 0; i < shares->count; i++) {
        siblings += shares->all[i].parent == parent ? shares->all[i].shares : 0;
        total += shares->all[i].parent == ROOT ? shares->all[i].usage : 0;
    }
    for (int i = 0; i < shares->count; i++) {
        struct share *share = &shares->all[i];
        if (share->parent != parent)
            continue;
        double fraction = share->shares > 0 ? share->shares / siblings : 0;
        double used = total > 0 ? share->usage / total : 0;
        used += parent == ROOT ? 0 : (effective - used) * fraction;
        share->factor = entitled * fraction > 0 ? pow(2, -used / (entitled * fraction)) : 0;
        rate_classically(shares, i, entitled * fraction, used);
    }
}

/* The mean of its shares of the nodes and of the CPUs, for which GPUs stand in where unstated. */
static double size_factor(const struct plain *plain, const struct plain_job *job)
{
    double cpus = 0;
    double gpus = 0;
    double largest = 1;
    for (int i = 0; i < plain->node_count; i++) {
        cpus += plain->nodes[i].cpus;
        gpus += plain->nodes[i].gpus;
        largest = fmax(largest, plain->nodes[i].gpus);
    }
    double size = gpus_as_number(job->gpus);
    double nodes = job->row->nodes ? job->row->nodes : fmax(ceil(size / largest), 1);
    double share = plain_figure(plain, job, FIGURE_CPUS) / cpus;
    return fmin((nodes / plain->node_count + (isnan(share) ? size / gpus : share)) / 2, 1);
}

static double share_of_gpus(const struct plain *plain, const struct plain_job *job)
{
    double gpus = 0;
    for (int node = 0; node < plain->node_count; node++)
        gpus += plain_is_in_partition(plain, job, node) ? plain->nodes[node].gpus : 0;
    return gpus > 0 ? fmin(gpus_as_number(job->gpus) / gpus, 1) : 0;
}

static double priority_factor(const struct plain *plain, const struct plain_job *job)
{
    int64_t lowest = 0;
    int64_t highest = 0;
    EACH_JOB (plain, other) {
        lowest = time_min(lowest, other->row->priority);
        highest = time_max(highest, other->row->priority);
    }
    return (double)(job->row->priority - lowest) / (double)time_max(highest - lowest, 1);
}

/* A whole number that rounding errors have left just short is still that number. */
static double whole_part(double priority)
{
    return floor(priority + 1e-6);
}

void plain_fairshare_keys(struct plain *plain, int key)
{
    const struct rules *rules = plain->rules;
    struct shares shares = {plain, plain->now};
    if (rules->fair.period)
        shares.time -= (plain->now - plain->first_submit) % rules->fair.period;
    gather(&shares);
    shares.unranked = shares.users;
    if (rules->fair.classic)
        rate_classically(&shares, ROOT, 1, 0);
    else
        rank_users(&shares, ROOT, false);
    EACH_JOB (plain, job) {
        double waited = (double)time_max(shares.time - job->arrival, 0);
        double fixed = whole_part(rules->fair.size * size_factor(plain, job) +
                                  rules->fair.priority * priority_factor(plain, job) +
                                  rules->fair.tres_gpu * share_of_gpus(plain, job)) -
                       job->nice;
        job->keys[key] = -fmax(
            1, whole_part(rules->fair.weight * share_of(&shares, job)->factor +
                          rules->fair.age * fmin(waited / (double)rules->fair.max_age, 1) + fixed));
    }
}
