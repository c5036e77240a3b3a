/* Floors, borrowing and lending. */
#include "reference/state.h"

enum { CLUSTER = -1 };

/* Each team's unused floor, with what its children lend or owe; below 0, what it borrows. */
struct books {
    int pool;
    bool empty; /* they are the empty cluster's */
    fsim_gpus held[MOST_TEAMS];
    fsim_gpus balance[MOST_TEAMS];
    fsim_gpus to_borrow; /* the GPUs in nobody's floor, and those lent, less all that is borrowed */
    fsim_gpus withheld, withheld_by[MOST_TEAMS];
};

static int pool_of(const struct plain *plain, int model)
{
    return plain->cluster->quota_by_model ? model : 0;
}

static fsim_quota quota_of(const struct plain *plain, int team, int pool)
{
    const fsim_team *stated = &plain->teams.items[team];
    fsim_quota quota =
        stated->quotas ? *stated->quotas[pool] : (fsim_quota){0, FSIM_UNLIMITED, FSIM_UNLIMITED};
    if (!plain->rules->floors.lends || (stated->serving && !plain->rules->floors.serving_lends))
        quota.lend_limit = 0;
    return quota;
}

static int parent_of(const struct plain *plain, int team)
{
    return plain->teams.items[team].parent;
}

bool plain_is_within(const struct plain *plain, int team, int ancestor)
{
    while (team != ancestor && team != CLUSTER)
        team = parent_of(plain, team);
    return team == ancestor;
}

static bool has_floor(const struct plain *plain, int team)
{
    for (int model = 0; model < (int)plain->cluster->models.count; model++)
        if (quota_of(plain, team, pool_of(plain, model)).floor)
            return true;
    return false;
}

static int floor_drawn_on(const struct plain *plain, const struct plain_job *job)
{
    int team = job->team;
    while (team != CLUSTER && !has_floor(plain, team))
        team = parent_of(plain, team);
    return team;
}

static bool may_use_gpus(const struct plain *plain, const struct plain_job *job, int node)
{
    return job->gpus && plain->nodes[node].gpus && plain_may_ask_for(plain, job, node);
}

/* Whether jobs of two floors may use the nodes of the job's partition; of any, for NULL. */
static bool is_contested(const struct plain *plain, const struct plain_job *job)
{
    const struct plain_job *first = NULL;
    for (int node = 0; node < plain->node_count; node++) {
        EACH_JOB (plain, other) {
            if ((job && !plain_is_in_partition(plain, job, node)) ||
                !may_use_gpus(plain, other, node))
                continue;
            first = first ? first : other;
            if (floor_drawn_on(plain, first) != floor_drawn_on(plain, other))
                return true;
        }
    }
    return false;
}

static bool has_node_for(const struct plain *plain, const struct plain_job *job, int floor)
{
    for (int node = 0; node < plain->node_count; node++) {
        bool own = false;
        bool shared = false;
        EACH_JOB (plain, other)
            if (plain_is_in_partition(plain, job, node) && may_use_gpus(plain, other, node))
                *(floor_drawn_on(plain, other) == floor ? &own : &shared) = true;
        if (own && !shared)
            return true;
    }
    return false;
}

static bool is_at_home(const struct plain *plain, const struct plain_job *job)
{
    const struct plain_job *first = NULL;
    EACH_JOB (plain, other) {
        if (!other->gpus || other->row->partition != job->row->partition)
            continue;
        first = first ? first : other;
        if (floor_drawn_on(plain, first) != floor_drawn_on(plain, other))
            return false;
    }
    return first && has_node_for(plain, job, floor_drawn_on(plain, first));
}

void plain_survey_reach(struct plain *plain)
{
    EACH_JOB (plain, job) {
        job->walled = is_contested(plain, NULL) && !is_contested(plain, job);
        job->at_home = is_contested(plain, NULL) && is_at_home(plain, job);
        for (int team = job->team; team != CLUSTER; team = parent_of(plain, team))
            for (int node = 0; node < plain->node_count; node++)
                plain->reaches[team][node] |= may_use_gpus(plain, job, node);
    }
}

/* The pool's GPUs that both teams may use. CLUSTER may use what any team may. */
static fsim_gpus in_reach(const struct plain *plain, int pool, int team, int other)
{
    fsim_gpus gpus = 0;
    for (int node = 0; node < plain->node_count; node++) {
        bool reached = team != CLUSTER && plain->reaches[team][node] && plain->reaches[other][node];
        for (size_t any = 0; team == CLUSTER && any < plain->teams.count; any++)
            reached |= plain->reaches[any][node];
        if (reached && pool_of(plain, plain->nodes[node].model) == pool)
            gpus += plain->nodes[node].gpus * FSIM_GPU;
    }
    return gpus;
}

/* If the floors are too many, those of teams with no jobs lie on the nodes that nobody may use. */
static fsim_gpus in_nobodys_floor(const struct plain *plain, int pool)
{
    fsim_gpus left = in_reach(plain, pool, CLUSTER, CLUSTER);
    fsim_gpus unusable = -left;
    fsim_gpus jobless = 0;
    for (int i = 0; i < plain->node_count; i++)
        if (pool_of(plain, plain->nodes[i].model) == pool)
            unusable += plain->nodes[i].gpus * FSIM_GPU;
    for (int team = 0; team < (int)plain->teams.count; team++) {
        left -= quota_of(plain, team, pool).floor;
        jobless += in_reach(plain, pool, team, team) ? 0 : quota_of(plain, team, pool).floor;
    }
    return left >= 0 ? left : time_max(left + time_min(jobless, unusable), 0);
}

/* Children come after their parents, so this goes backwards. */
static void add_up(const struct plain *plain, struct books *books)
{
    books->to_borrow = in_nobodys_floor(plain, books->pool);
    for (int team = (int)plain->teams.count - 1; team >= 0; team--) {
        fsim_quota quota = quota_of(plain, team, books->pool);
        books->balance[team] += quota.floor - books->held[team];
        fsim_gpus lent = time_min(books->balance[team], quota.lend_limit);
        books->withheld += books->withheld_by[team] = books->balance[team] - lent;
        int parent = parent_of(plain, team);
        *(parent == CLUSTER ? &books->to_borrow : &books->balance[parent]) += lent;
    }
}

static struct books open_books(const struct plain *plain, int model, bool with_victims)
{
    struct books books = {pool_of(plain, model)};
    EACH_JOB (plain, job)
        if (plain_holds_room(job) && pool_of(plain, job->spot.way->model) == books.pool &&
            (with_victims || !(job->claimant || job->imagined_gone)))
            books.held[job->team] += job->spot.way->gpus;
    return books;
}

struct ruling {
    bool passes;
    int owed_by; /* the nearest team whose floor covers the job, or CLUSTER */
};

static bool must_run_in_reach(const struct plain *plain, const struct plain_job *job, int model,
                              int team)
{
    for (int node = 0; node < plain->node_count; node++)
        if (plain->nodes[node].model == model && plain->nodes[node].gpus &&
            plain_is_in_partition(plain, job, node) && !plain->reaches[team][node])
            return false;
    return true;
}

/* Whether the job leaves too little, on the nodes that `team` may use, for the withheld floors of
 * the teams that have no others. */
static bool crowds_out(const struct plain *plain, const struct books *books,
                       const struct plain_job *job, const struct way *way, int team)
{
    int pool = books->pool;
    fsim_gpus room = in_reach(plain, pool, team, team);
    if (!quota_of(plain, team, pool).floor || room == in_reach(plain, pool, CLUSTER, CLUSTER) ||
        !must_run_in_reach(plain, job, way->model, team))
        return false;
    fsim_gpus withheld = 0;
    for (int other = 0; other < (int)plain->teams.count; other++) {
        fsim_gpus own = in_reach(plain, pool, other, other);
        withheld +=
            own && own == in_reach(plain, pool, other, team) ? books->withheld_by[other] : 0;
    }
    EACH_JOB (plain, other)
        if (!books->empty && plain_holds_room(other) && other->gpus &&
            pool_of(plain, other->spot.way->model) == pool &&
            must_run_in_reach(plain, other, other->spot.way->model, team))
            room -= other->spot.way->gpus;
    return withheld && way->gpus + withheld > room;
}

/* By the counts alone, wherever the job would run. */
static struct ruling count_in(const struct plain *plain, struct books *books, int team,
                              fsim_gpus gpus)
{
    books->held[team] += gpus;
    add_up(plain, books);
    for (; team != CLUSTER; team = parent_of(plain, team)) {
        if (books->balance[team] >= 0)
            return (struct ruling){true, team};
        if (-books->balance[team] > quota_of(plain, team, books->pool).borrow_limit)
            return (struct ruling){false, CLUSTER};
    }
    return (struct ruling){true, CLUSTER};
}

static struct ruling rule(const struct plain *plain, struct books books,
                          const struct plain_job *job, const struct way *way)
{
    struct ruling ruling = count_in(plain, &books, job->team, way->gpus);
    if (job->walled)
        return (struct ruling){ruling.passes, CLUSTER};
    if (!ruling.passes || ruling.owed_by != CLUSTER)
        return ruling;
    ruling.passes = books.to_borrow >= 0 || !books.withheld;
    for (int team = 0; ruling.passes && books.withheld && team < (int)plain->teams.count; team++)
        ruling.passes = !crowds_out(plain, &books, job, way, team);
    return ruling;
}

bool plain_admits(const struct plain *plain, const struct plain_job *job, const struct way *way)
{
    return plain_keeps_limits(plain, job, way, true) &&
           (!plain->rules->floors.on || !way->gpus ||
            rule(plain, (struct books){pool_of(plain, way->model), true}, job, way).passes);
}

struct verdict plain_gate(const struct plain *plain, const struct plain_job *job)
{
    struct verdict verdict = {0, 0};
    for (size_t i = 0; i < job->ways.count; i++) {
        const struct way *way = &job->ways.items[i];
        struct ruling ruling = {
            plain_admits(plain, job, way) && plain_keeps_limits(plain, job, way, false), CLUSTER};
        if (ruling.passes && plain->rules->floors.on && way->gpus)
            ruling = rule(plain, open_books(plain, way->model, true), job, way);
        verdict.allowed |= (uint64_t)ruling.passes << i;
        verdict.owed |= (uint64_t)(ruling.owed_by != CLUSTER) << i;
    }
    return verdict;
}

/* Victims that are chosen already count as gone. */
static struct books staying(const struct plain *plain, const struct plain_job *job)
{
    struct books books = open_books(plain, job->spot.way->model, false);
    add_up(plain, &books);
    return books;
}

bool plain_is_under_floor(const struct plain *plain, const struct plain_job *job, int rival)
{
    struct books books = staying(plain, job);
    for (int team = job->team; team != CLUSTER; team = parent_of(plain, team))
        if (books.balance[team] >= 0 &&
            (team == job->team ? team != rival : !plain_is_within(plain, rival, team)))
            return true;
    return false;
}

/* The borrower stands outside the floor that covers the claimant, and it and each of its ancestors
 * borrow, up to where the two branches meet. */
bool plain_borrows_from(const struct plain *plain, const struct plain_job *borrower,
                        const struct plain_job *claimant, fsim_gpus gpus)
{
    struct books books = staying(plain, borrower);
    struct books held = open_books(plain, borrower->spot.way->model, true);
    int lender = count_in(plain, &held, claimant->team, gpus).owed_by;
    if (plain_is_within(plain, borrower->team, lender) || books.balance[borrower->team] >= 0)
        return false;
    for (int team = borrower->team; !plain_is_within(plain, lender, team);
         team = parent_of(plain, team))
        if (books.balance[team] >= 0)
            return false;
    return true;
}

static bool is_bare_leaf(const struct plain *plain, int team)
{
    const fsim_quota *const *quotas = plain->teams.items[team].quotas;
    bool bare = true;
    for (int other = 0; other < (int)plain->teams.count; other++)
        bare &= parent_of(plain, other) != team;
    for (int model = 0; quotas && model < (int)plain->cluster->models.count; model++) {
        const fsim_quota *quota = quotas[pool_of(plain, model)];
        bare &= !quota->floor && quota->borrow_limit == FSIM_UNLIMITED &&
                quota->lend_limit == FSIM_UNLIMITED;
    }
    return bare;
}

/* Teams that are mere names under a parent stand in its queue. */
static int queue_of(const struct plain *plain, int team)
{
    int parent = parent_of(plain, team);
    for (int other = 0; other < (int)plain->teams.count; other++)
        if (parent == CLUSTER || (parent_of(plain, other) == parent && !is_bare_leaf(plain, other)))
            return team;
    return parent;
}

int plain_strict_queue(const struct plain *plain, const struct plain_job *job)
{
    const struct rules *rules = plain->rules;
    if (rules->floors.strict)
        return queue_of(plain, job->team);
    return rules->floors.on && rules->strict && job->at_home ? job->row->partition : -1;
}

bool plain_stands_behind_head(const struct plain *plain, const struct plain_job *job)
{
    int queue = plain_strict_queue(plain, job);
    EACH_JOB (plain, other)
        if (queue >= 0 && plain_waits(other) && plain_goes_before(plain, other, job) &&
            plain_strict_queue(plain, other) == queue)
            return true;
    return false;
}
