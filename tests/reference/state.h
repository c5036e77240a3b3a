/* What the parts of the plain replay share. */
#ifndef TESTS_REFERENCE_STATE_H
#define TESTS_REFERENCE_STATE_H

#include "cluster/constraint.h"
#include "reference/reference.h"
#include "traces/links/dependencies.h"

#include <string.h>

enum { MOST_NODES = 80, MOST_GPUS = 24, MOST_PARTS = 32, MOST_TEAMS = 16, ANY_WHOLE_GPU = -1 };

/* When plans take the jobs with no limit to end: after everything else. */
#define PLANNED_NEVER (INT64_C(1) << 61)

/* What a job needs, or holds, on one node. */
struct part {
    int whole;
    fsim_gpus share; /* of one GPU; or the fraction of each slice */
    const fsim_profile *profile;
    int slices;
    int64_t cpus, memory; /* in millionths */
    int node, device, start;
};

/* One way to serve a job. The lower rank is preferred. */
struct way {
    int model, rank;
    fsim_gpus gpus;
    double stretch;
    bool carves;   /* its slice may turn a whole GPU into a carved one */
    bool scatters; /* its parts are single GPUs, which may share nodes */
    int count;
    struct part parts[MOST_PARTS]; /* larger first */
};

struct spot {
    const struct way *way;
    int count;
    struct part parts[MOST_PARTS]; /* one for each node, or for each slice */
    double cost[2];                /* between GPU models, the lower wins */
    double spread;
    fsim_time from, length;
};

enum plain_state { UNBORN, HELD, THROTTLED, WAITING, CLAIMING, RECONFIGURING, RUNNING, AWAY, DONE };

struct plain_job {
    size_t index;
    const struct job *row;
    struct story *story;
    fsim_gpus gpus;
    int64_t cpus, memory;
    int team;
    const char *slice;                  /* the profile that it names, or NULL */
    fsim_time length, own_limit, limit; /* with none of its own, it is planned on the site's wall */
    struct idle_spans idle;
    struct part typical;        /* its weight in `stranded` */
    struct plain_job *previous; /* the attempt that must end first, or NULL */
    fsim_time pause;
    struct dependencies dependencies;
    fsim_time first_start, ended_at; /* FSIM_NEVER until then */
    bool has_slot, is_released;
    bool has_entries;
    struct plain_job *original; /* of an entry for one of its partitions, which is no job */
    size_t listed;              /* that partition's place in its list */
    bool allows[MOST_NODES], is_pinned;
    node_mask_list choices;   /* of a matching OR */
    int most_groups, segment; /* of those, or of the innermost domains; 0 for no such rule */
    bool is_enclosed;         /* that rule binds it now */
    fsim_time switch_wait, setback;
    int nice;

    enum plain_state state;
    fsim_time arrival, queued_at, estimate, restart;
    size_t ticket;
    VECTOR(struct way) ways;
    fsim_gpus ask;
    bool walled;    /* only jobs of its own floor may use its partition */
    bool at_home;   /* only those are in its partition, which has a node for them alone */
    bool holds_out; /* for its tightest span */
    double keys[KEY_KINDS];
    bool blocked, lifted, confirmed; /* in this pass */
    bool reserved;
    struct spot reservation;

    struct spot spot;
    struct stay stay;
    int reconfiguring; /* GPUs that are down for it */
    fsim_time work_start, planned_end, limit_end;
    double idle_pace, active_pace;
    double saved; /* recorded milliseconds that are done */
    int fruitless;

    struct plain_job *claimant; /* of a victim */
    fsim_time leaves_at;
    bool imagined_gone;
};

enum timer_kind {
    ENDS,
    GROWS_OLD, /* this and ENDS go before the other timers of their instant */
    IS_READY,
    EXPIRES,
    OUTLIVES,
    RETURNS,
    IS_CANCELLED,
    LEAVES,
    GIVES_IN,
    WANTS_PASS,
    BACKFILL_IS_DUE,
    /* From here on they are about nodes, and not about a job. */
    OUTAGE_BEGINS,
    OUTAGE_ENDS,
    NODE_FAILS,
    NODE_IS_REPAIRED,
    BOOKING_IS_REVIEWED
};

struct timer {
    fsim_time time;
    enum timer_kind kind;
    struct plain_job *job; /* or NULL */
    int subject;           /* the outage, node or booking */
};

/* A planned outage or an advance reservation. */
struct plain_booking {
    const node_set *nodes;
    fsim_span span;
    const struct reservation *reservation; /* NULL for an outage */
    fsim_time used_at;
    bool is_awaited; /* some job may run nowhere else */
};

struct plain_gpu {
    bool taken_whole, carved;
    fsim_time ready_at;
};

typedef VECTOR(struct plain_job *) job_list;

struct plain {
    struct arena *arena;
    const struct plain_inputs *in;
    const struct rules *rules;
    const struct cluster *cluster;
    int node_count;
    const fsim_node *nodes;
    VECTOR(fsim_team) teams; /* the cluster's, and then those that only the trace names */
    struct plain_job *jobs, *jobs_end;
    bool reaches[MOST_TEAMS][MOST_NODES]; /* some job of the team, or below it, may use its GPUs */

    fsim_time first_submit, now;
    VECTOR(struct timer) timers; /* in the order in which they were set */
    job_list claims, ended;
    size_t tickets;
    bool pass_wanted, job_stopped;
    bool main_pass_was_idle;
    fsim_time last_main_pass, next_main_pass;
    bool backfill_is_timed, backfill_is_due;
    VECTOR(fsim_time) releases; /* of each group of running jobs, for the plan in hand */
    struct plain_gpu gpus[MOST_NODES][MOST_GPUS];
    int down[MOST_NODES];                  /* for how many causes */
    bool withheld[MOST_NODES];             /* for the rest of a strict walk */
    VECTOR(struct plain_booking) bookings; /* by start */
    struct record record;
};

#define EACH_JOB(plain, job)                                                                       \
    for (struct plain_job * (job) = (plain)->jobs; (job) < (plain)->jobs_end; (job)++)

static inline double plain_figure(const struct plain *plain, const struct plain_job *job,
                                  enum figure figure)
{
    return trace_figure(plain->in->trace, job->index, figure);
}

static inline const char *plain_partition_name(const struct plain *plain,
                                               const struct plain_job *job)
{
    return names_text(plain->in->trace->partitions, job->row->partition);
}

/* The list's count if the name is not in it. */
static inline size_t plain_position_in(const text_list *list, const char *name)
{
    size_t at = 0;
    while (at < list->count && strcmp(list->items[at], name) != 0)
        at++;
    return at;
}

static inline bool plain_holds_room(const struct plain_job *job)
{
    return job->state == CLAIMING || job->state == RECONFIGURING || job->state == RUNNING;
}

static inline bool plain_waits(const struct plain_job *job)
{
    return job->state == WAITING || job->state == CLAIMING;
}

static inline bool plain_can_expire(const struct plain *plain, const struct plain_job *job)
{
    return job->gpus && plain->rules->expiry.classes >> job->row->job_class & 1;
}

/* room.c: what is free. */

struct plain_room {
    int whole; /* claims can make any amount negative */
    int64_t cpus, memory;
    bool has_spare_carved;
    bool closed;
    bool barred; /* to the job in hand, though its GPUs count as free */
    struct {
        fsim_gpus used;
        unsigned cells;
        bool in_use, closed;
    } gpus[MOST_GPUS];
};

struct rooms {
    struct plain_room of[MOST_NODES];
};

int64_t plain_millionths(double amount, int64_t if_unstated);
void plain_rooms_empty(const struct plain *plain, struct rooms *rooms);
void plain_rooms_real(const struct plain *plain, struct rooms *rooms);
void plain_rooms_unclaimed(const struct plain *plain, struct rooms *rooms);
void plain_rooms_planned(const struct plain *plain, fsim_time time, fsim_time released,
                         struct rooms *rooms);
void plain_rooms_unheld(const struct plain *plain, fsim_time from, fsim_time to,
                        struct rooms *rooms);
fsim_time plain_reservation_end(const struct spot *reservation);
void plain_room_take(struct plain_room *room, const struct part *part);
fsim_gpus plain_room_free(const struct plain *plain, const struct plain_room *room, int node);

/* ways.c: the shapes that would serve a job. */

bool plain_is_in_partition(const struct plain *plain, const struct plain_job *job, int node);
bool plain_may_ask_for(const struct plain *plain, const struct plain_job *job, int node);
bool plain_may_use(const struct plain *plain, const struct plain_job *job, int node);
void plain_find_ways(struct plain *plain, struct plain_job *job);

/* confinement.c */

void plain_confine_job(const struct plain *plain, struct plain_job *job);
bool plain_is_enclosed(const struct plain_job *job, const struct way *way);

/* Which of the nodes `among` a job of `wanted` parts is kept to. False if they cannot hold it. */
bool plain_enclose(const struct plain *plain, const struct plain_job *job, int wanted,
                   const bool *among, bool *inside);

/* place.c, topology.c and stranded.c: the placers. */

struct placing {
    const struct plain *plain;
    const struct rooms *rooms;
    const struct plain_job *job;
    struct spot *spot;
    int placed; /* of the way's parts */
};

bool plain_fits_on(const struct placing *placing, int part, int node);
bool plain_share_fits(const struct plain_room *room, int device, fsim_gpus share);
void plain_assign(struct placing *placing, int node);
bool plain_place(const struct plain *plain, const struct rooms *rooms, const struct plain_job *job,
                 const struct way *way, struct spot *spot);
bool plain_prefers(const struct spot *a, const struct spot *b);

/* `ways` has a bit for each of the job's. */
bool plain_place_best(const struct plain *plain, const struct rooms *rooms,
                      const struct plain_job *job, uint64_t ways, struct spot *best);

bool plain_place_by_topology(struct placing *placing);
bool plain_place_by_fgd(struct placing *placing);
void plain_measure_jobs(struct plain *plain);
double plain_stranded_gpus(const struct plain *plain, const struct rooms *rooms);

/* span.c: what spreading costs. A level of -1 stands for the nodes. */

int plain_domain_of(const struct plain *plain, int node, int level);
int plain_span(const struct plain *plain, const struct spot *spot, int level);
int plain_fewest(const struct plain *plain, const struct plain_job *job, const struct way *way,
                 int level);
int plain_parts_held(struct placing placing, int level, uint64_t domains);
double plain_spread(const struct plain *plain, const struct plain_job *job,
                    const struct spot *spot);

/* gpus.c: which GPUs, and in which mode. */

bool plain_has_spare_carved(const struct plain *plain, int node);
fsim_time plain_ready_time(const struct plain *plain, const struct spot *spot);
fsim_time plain_take_gpus(struct plain *plain, struct plain_job *job);
void plain_give_gpus(struct plain *plain, const struct plain_job *job);

/* floors.c: the gate. */

struct verdict {
    uint64_t allowed, owed; /* bits for the job's ways */
};

struct verdict plain_gate(const struct plain *plain, const struct plain_job *job);
bool plain_admits(const struct plain *plain, const struct plain_job *job, const struct way *way);
int plain_strict_queue(const struct plain *plain, const struct plain_job *job); /* or -1 */
bool plain_stands_behind_head(const struct plain *plain, const struct plain_job *job);
bool plain_is_within(const struct plain *plain, int team, int ancestor);
void plain_survey_reach(struct plain *plain);
bool plain_is_under_floor(const struct plain *plain, const struct plain_job *job, int rival);
bool plain_borrows_from(const struct plain *plain, const struct plain_job *borrower,
                        const struct plain_job *claimant, fsim_gpus gpus);

/* limits.c */

const fsim_rules *plain_partition_rules(const struct plain *plain, const struct plain_job *job);
fsim_time plain_site_wall(const struct plain *plain, const struct plain_job *job);

/* The wall at which the job is stopped, since it asks for longer; or FSIM_NEVER. */
fsim_time plain_wall(const struct plain *plain, const struct plain_job *job);
bool plain_keeps_limits(const struct plain *plain, const struct plain_job *job,
                        const struct way *way, bool alone);
fsim_time plain_next_change_of_hours(const struct plain *plain);

/* mainpass.c */

void plain_ask_for_main_pass(struct plain *plain);
bool plain_begin_main_pass(struct plain *plain); /* false between beats */
void plain_withhold(struct plain *plain, const struct plain_job *blocked);

/* order.c and fairshare.c */

bool plain_goes_before(const struct plain *plain, const struct plain_job *a,
                       const struct plain_job *b);
job_list plain_queue(struct plain *plain, struct arena *arena);
void plain_fairshare_keys(struct plain *plain, int key);

/* pace.c: how long things take. Positions are recorded milliseconds. */

double plain_idle_between(const struct plain_job *job, double from, double to);
double plain_while_active(const struct plain_job *job, double percent, double if_unknown);
double plain_kernel_scale(const struct plain *plain, const struct plain_job *job,
                          const struct way *way);
double plain_work_pace(const struct plain *plain, const struct plain_job *job,
                       const struct way *way);
void plain_set_pace(const struct plain *plain, struct plain_job *job);
fsim_time plain_time_at(const struct plain_job *job, double position);
double plain_position_at(const struct plain_job *job, fsim_time time);
fsim_time plain_max_age(const struct plain *plain, const struct plain_job *job);
fsim_time plain_planned_length(const struct plain *plain, const struct plain_job *job,
                               fsim_time limit, const struct way *way, double spread);

/* life.c: joining the queue, starting and stopping. */

void plain_set_timer(struct plain *plain, fsim_time time, enum timer_kind kind,
                     struct plain_job *job);
fsim_time plain_planned_end(const struct plain *plain, const struct plain_job *job, fsim_time start,
                            fsim_time limit);
void plain_let_off(struct plain *plain, struct plain_job *victim);
bool plain_can_run(struct plain *plain, struct plain_job *job);
void plain_set_terms(struct plain *plain, struct plain_job *job); /* of its wait */
void plain_arrive(struct plain *plain, struct plain_job *job);
void plain_cancel(struct plain *plain, struct plain_job *job);
void plain_start(struct plain *plain, struct plain_job *job);
void plain_fire(struct plain *plain, struct timer timer);
void plain_strike(struct plain *plain, struct plain_job *job);

/* partitions.c. The first two say whether there was any. */

bool plain_enter_partitions(struct plain *plain, struct plain_job *job);
bool plain_leave_partitions(struct plain *plain, const struct plain_job *job);
struct plain_job *plain_choose_partition(struct plain *plain, struct plain_job *chosen);

/* links.c */

void plain_come_due(struct plain *plain, struct plain_job *job); /* at its own time */
fsim_time plain_release_time(const struct plain *plain, const struct plain_job *job);
void plain_release(struct plain *plain);
void plain_pass_slot_on(struct plain *plain, struct plain_job *job);

/* calendar.c: outages, failures and advance reservations. */

void plain_open_calendar(struct plain *plain);
bool plain_booking_begins(const struct plain *plain, fsim_time from, fsim_time to);
void plain_fire_for_nodes(struct plain *plain, struct timer timer);
void plain_note_use(struct plain *plain, const struct plain_job *job);
bool plain_is_reserved(const struct plain *plain, const struct plain_job *job);
bool plain_is_down(const struct plain *plain, int node, fsim_time time);
void plain_bar(const struct plain *plain, const struct plain_job *job, fsim_time from,
               fsim_time length, struct rooms *rooms);

/* Bars all but the nodes of a reservation that the job may use then. False if there is none. */
bool plain_confine(const struct plain *plain, const struct plain_job *job, fsim_time time,
                   struct rooms *rooms);

/* plan.c: the earliest room beside the reservations. */

bool plain_plan(struct plain *plain, const struct plain_job *job, uint64_t ways, fsim_time latest,
                struct spot *best);
void plain_round_reservation(const struct plain *plain, struct spot *reservation);
bool plain_reservation_begins(const struct plain *plain, fsim_time from, fsim_time to);

/* claims.c and pass.c */

bool plain_has_room(const struct plain *plain, const struct plain_job *job, uint64_t ways);
bool plain_claim(struct plain *plain, struct plain_job *job, uint64_t ways, bool owed);
void plain_cancel_claim(struct plain *plain, struct plain_job *claimant);
void plain_settle_claims(struct plain *plain);
void plain_drop_reservations(struct plain *plain);
bool plain_anybody_waits(const struct plain *plain);
void plain_keep_beat(struct plain *plain);
void plain_pass(struct plain *plain);

/* ledger.c */

void plain_book_stay(struct plain *plain, const struct plain_job *job, double kept, bool loses);
void plain_book_interval(struct plain *plain, fsim_time until);

#endif
