/* Policies answer questions; the engine owns the state.
 *
 * A module is a table of optional hooks. Built-in modules and plug-ins use this header alike.
 * Every structure here but fsim_portion grows only at its end, and the two tables begin with their
 * size. Each replay has an instance of its own, and replays run on several threads: keep all state
 * in the instance. docs/plugins.md is the guide. */
#ifndef FLEETSIM_POLICY_H
#define FLEETSIM_POLICY_H

#include "site.h"

/* ---- Jobs ---- */

/* The request and the past. The pointer holds from the job's arrival to FSIM_ENDED. While a job of
 * several partitions waits, hooks are asked about a copy for each, which has its `index` and gets
 * no events. Its `partition` is settled at FSIM_GRANTED. */
typedef struct {
    size_t index; /* in order of submit, and in the file's order at one instant */
    fsim_time submit;
    fsim_time arrival;    /* its place in line: an eviction keeps it, a release renews it */
    fsim_time time_limit; /* or FSIM_NEVER */
    fsim_gpus gpus;
    double cpus, mem_gb; /* NAN if unstated */
    int nodes;           /* 0 if unstated */
    int user, team, partition;
    int gpu_model; /* equal for jobs that ask for the same models; 0 if it names none */
    int64_t priority;
    fsim_class job_class;
    bool preemptible;
    bool names_slice; /* it asks for a MIG profile by name */

    fsim_time queued_at;  /* when it last joined the queue */
    fsim_time started_at; /* of its latest stretch */
    int starts;
    int held_model; /* from FSIM_GRANTED to FSIM_RETURNED: what it holds */
    fsim_gpus held_gpus;

    fsim_time asked_limit; /* `time_limit`, before it is raised to a run that passed it */

    /* As for sbatch --nice. In an order by arrival it sets the job back by as many places, to
     * `arrival` plus `setback`. Both may be negative. */
    int64_t nice;
    fsim_time setback;
} fsim_job;

/* A job's own measured use, as if it had been profiled. Shares are 0 to 1; NAN is unknown. */
typedef struct {
    double gpu_util;
    double signal; /* the comparison's measure of busy */
    double io_wait;
    double gpu_mem_gb, gpus_used;
    double active;         /* the share of its run outside idle spans */
    double recorded_speed; /* of the GPU model that it ran on */
    bool idle_known;       /* it has spans, or was measured at exactly 0 */
} fsim_usage;

/* A mean over the whole run, as a share of the `active` part of it; `unknown` if it is NAN. */
static inline double fsim_while_active(double mean, double active, double unknown)
{
    return mean > 0 ? (mean < active ? mean / active : 1) : mean <= 0 ? 0 : unknown;
}

/* What a job will be placed as. It begins as the request, and `shape` hooks change it. */
typedef struct {
    fsim_gpus gpus;
    double cpus, mem_gb;
    int nodes;
    fsim_time time_limit; /* never taken to be shorter than the job runs */
    bool may_scatter;     /* over any nodes, if it finds no room in its usual shape */
    bool insists;         /* on the tightest span that the empty cluster would give it */
    const char *refusal;  /* why it can never run; the text must last */
    fsim_time restart;    /* what starting again costs it */
    fsim_time checkpoint, checkpoint_cost; /* an interval, if not 0, in place of the recorded one */
    double stall_saved; /* the share of its recorded run, spent waiting for data, that goes away */
} fsim_shape;

/* Another way to serve a job, tried before its shape. */
typedef struct {
    size_t size;
    int model;
    const fsim_profile *profile; /* one slice of it; NULL for the shape's own GPUs */
    double stretch;              /* how many times as long its non-idle time takes */
    fsim_gpus share;             /* if not 0, that much of one GPU in place of the shape's own */
    bool unasked;                /* even if the job named other models */
} fsim_offer;

/* One tenant's part in a shared GPU. It begins as the job's share, at its usual speed. */
typedef struct {
    const fsim_job *job;
    fsim_gpus gpus; /* what the ledger books; all together, one GPU at most */
    double stretch; /* how many times as long its non-idle time takes */
} fsim_portion;

/* More nodes. They fill new domains, as large as the cluster's largest. */
typedef struct {
    size_t size;
    int nodes, gpus;
    const char *model;
    double cpus, mem_gb;    /* NAN if unstated */
    const char *partitions; /* joined by '/'; empty for all */
    double speed; /* of a model that no node has; 0 leaves it to the cluster file's "models" */
    bool raises_floors; /* in proportion to the GPUs; else the nodes are in no team's floor */
} fsim_purchase;

/* One way to serve a job, as a gate sees it. */
typedef struct {
    fsim_gpus gpus;
    int model; /* -1 for a job with no GPUs */
} fsim_ask;

/* Where to try a waiting job: see would_fit. */
typedef struct {
    size_t size;
    const uint64_t *nodes;       /* bit n of word w: it may use node 64 * w + n */
    bool empty;                  /* with nothing running; or else as things stand, */
    const fsim_job *const *gone; /* less these running jobs */
    size_t gone_count;
} fsim_trial;

/* ---- Answers ---- */

/* Any refusal wins, and otherwise any FSIM_OWED. */
typedef enum {
    FSIM_PASS,
    FSIM_OWED, /* passes, and takes part in the first walk of a pass with `owed_first` */
    FSIM_REFUSE,
    FSIM_REFUSE_AND_BLOCK /* its team's later jobs too */
} fsim_verdict;

/* What happens to the later jobs of a partition when one does not fit. */
typedef enum {
    FSIM_STOP,
    FSIM_SKIP,
    FSIM_SKIP_ALL, /* this and every later one that does not fit, without asking again */
    FSIM_RESERVE,
    FSIM_RESERVE_LAST /* reserve for this one, and then as FSIM_SKIP_ALL */
} fsim_blocking;

/* The walks of the queue that make up one pass. It begins as one plain walk. */
typedef struct {
    bool walk;
    bool owed_first;        /* walk the owed jobs, and then the rest */
    bool evict_for_owed;    /* ask `victims` about owed jobs that do not fit */
    bool evict_for_all;     /* and about any job */
    bool keep_reservations; /* from the last pass; an end lifts each to its earliest slot */

    /* With `strict`, that walk does not ask `blocked`: a job that does not fit stops its partition.
     * With `plan`, a walk that does ask follows it, whether or not `walk` is set. */
    bool strict, plan;

    /* Of a walk that asks `blocked`. */
    int64_t most_jobs, most_jobs_of_user; /* that it tests; INT64_MAX for all */
    fsim_time horizon;                    /* no reservation begins further ahead; or FSIM_NEVER */
    bool whole_nodes;     /* are reserved, and never kept; then these apply, if not 0: */
    fsim_time resolution; /* a reservation's ends are rounded down to this */
    fsim_time release;    /* running jobs end in groups that reach this far, and then double */

    /* Of a walk that does not ask `blocked`: the partitions that stop when one does, as
     * [stopped * partitions + other]; or NULL. */
    const bool *stops_too;
    /* In such a walk, no later job may have the nodes of a partition that has stopped. A job that
     * names its nodes keeps only those, and stops nothing. */
    bool withholds_nodes;

    /* Promises that `blocked` would always answer FSIM_RESERVE. It is then not asked about jobs
     * that find no room within the horizon, nor in a `plan` walk that could only repeat the last.
     */
    bool reserves_all;
    /* A walk that asks `blocked` tests only the first so many waiting tasks of an array, in each
     * partition; 0 for all. */
    int64_t most_tasks;
} fsim_pass;

/* Where a job could go on several GPU models, the lowest cost wins, and then file order. */
typedef struct {
    double first, second;
} fsim_cost;

typedef enum {
    FSIM_FIRST,    /* in file order, which also settles the ties of the others */
    FSIM_FULLEST,  /* the fewest free GPUs */
    FSIM_EMPTIEST, /* the most */
    FSIM_TIGHTEST  /* the fewest, and on a tie in the fullest enclosing domains */
} fsim_pick;

/* Ignore events that you do not know: later versions may add some. */
typedef enum {
    FSIM_ARRIVED,  /* once, before it first joins the queue; never for a job that cannot run */
    FSIM_QUEUED,   /* each time that it joins */
    FSIM_GRANTED,  /* room is set aside for it, to start now or by a claim */
    FSIM_STARTED,  /* a stretch began */
    FSIM_STOPPED,  /* a stretch ended */
    FSIM_RETURNED, /* its room is free again */
    FSIM_CHOSEN,   /* as a victim, perhaps only on trial */
    FSIM_LET_OFF,  /* it is a victim no more; this comes before its FSIM_STOPPED too */
    FSIM_IDLE,     /* see watch_idle */
    FSIM_ENDED,    /* for good */
    FSIM_TIMER,    /* see set_timer; the job may be NULL */
    FSIM_RENTED    /* it has left the queue, to run off the cluster */
} fsim_event;

enum {
    FSIM_EVERY_TEAM = -1,
    FSIM_WHOLE_CLUSTER = -1,
    FSIM_ANY_DEVICE = -1,
    FSIM_FRESH_DEVICE = -2,
    FSIM_NO_QUEUE = -1
};

/* ---- Figures ---- */

typedef enum {
    FSIM_UNIT_NUMBER,
    FSIM_UNIT_COUNT,
    FSIM_UNIT_SHARE, /* 0 to 1 */
    FSIM_UNIT_SECONDS,
    FSIM_UNIT_GPU_HOURS,
    FSIM_UNIT_MONEY, /* spent over the window, in the currency of the prices given */
    FSIM_UNIT_MONEY_A_YEAR
} fsim_unit;

typedef enum {
    FSIM_LOWER_IS_BETTER = -1,
    FSIM_NEITHER_IS_BETTER,
    FSIM_HIGHER_IS_BETTER
} fsim_direction;

/* What one of a module's figures means. */
typedef struct {
    size_t size;
    const char *name; /* as given to `figure` or `team_figure` */
    fsim_unit unit;
    fsim_direction better;
    const char *label; /* its heading in a table; NULL for its name */
    /* NULL unless it is a cost. Then the words after the amount under "Who pays", as in "12 missed
     * deadlines"; "" shows it in tables only. A cost in money is part of the yearly cost. */
    const char *cost;
} fsim_figure;

/* ---- Traits ---- */

/* What a module is like with its parameters, for the notes and the reports. No schedule depends on
 * these. */
enum {
    FSIM_IS_ORACLE = 1,       /* it decides on true durations, so it is never put forward */
    FSIM_READS_PRIORITY = 2,  /* it decides on the jobs' own `priority` */
    FSIM_ADDS_JOB_QOS = 4,    /* its `deploy` lines move jobs to a new QOS, */
    FSIM_QOS_BY_PRIORITY = 8, /* which is one for each priority, and so can be shared */
    FSIM_KEEPS_SITE_QOS = 16, /* they work only while jobs stay in the site's own QOS */
    FSIM_FOLLOWS_QUEUES = 32, /* it goes by the teams' `queue` and `flavors` */
    FSIM_KEEPS_FLOORS = 64,   /* it goes by the teams' floors and limits, */
    FSIM_LENDS = 128,         /* and lends an unused floor, */
    FSIM_LENDS_SERVING = 256  /* even a serving team's */
};

/* ---- The host ---- */

typedef struct {
    int nodes, models, levels, domains;
    int teams; /* the cluster file's, and then those that only the trace names */
    int users, partitions;
    int quota_pools; /* 1, or one for each model */
    size_t jobs;
    fsim_gpus gpus;
    fsim_span submits; /* the first and the last */
    bool shaken;       /* a replica, in which timers should start at a random phase */
} fsim_census;

/* Some free resources, and one job to place in them. They may be the present, a time that
 * backfill plans for, or what an eviction would leave. */
typedef struct fsim_view fsim_view;

typedef struct fsim_host fsim_host;

/* A call with an index out of range, or at the wrong moment, ends the replay with an error that
 * names the module. Such a call does not return; nor does `allocate` when memory is short. */
struct fsim_host {
    size_t size;
    const fsim_census *census;

    /* The cluster and the names. */
    const fsim_node *(*node)(const fsim_host *, int node);
    const fsim_model *(*model)(const fsim_host *, int model);
    const fsim_domain *(*domain)(const fsim_host *, int domain);
    const fsim_team *(*team)(const fsim_host *, int team);
    const char *(*user_name)(const fsim_host *, int user);
    const char *(*partition_name)(const fsim_host *, int partition);
    /* The nodes of a host list; -1, with the replay's error set, if it names others. */
    int (*node_list)(const fsim_host *, const char *list, const int **nodes);
    const char *(*host_list)(const fsim_host *, const int *nodes, int count);

    /* Jobs. */
    const char *(*job_id)(const fsim_host *, const fsim_job *);
    int (*column)(const fsim_host *, const char *name); /* a text column of the trace, or -1 */
    const char *(*cell)(const fsim_host *, const fsim_job *, int column);
    const fsim_usage *(*usage)(const fsim_host *, const fsim_job *); /* holds until the next call */
    bool (*may_use)(const fsim_host *, const fsim_job *, int node);  /* by partition and model */
    /* The running job that started last before `job`, or last of all if that is NULL. In `victims`,
     * of jobs that started together, the higher `index` counts as later. */
    const fsim_job *(*running_before)(const fsim_host *, const fsim_job *job);
    /* The true duration. A module that decides on it must say so, with `assume`. */
    fsim_time (*oracle)(const fsim_host *, const fsim_job *);

    /* In `equip` only. False, with the error set, if the cluster cannot take them. */
    bool (*add_nodes)(const fsim_host *, const fsim_purchase *);

    /* In `equip` and `setup` only. */
    const fsim_job *(*survey)(const fsim_host *, size_t index); /* holds until the next call */
    /* Positions for a list of profiles such as "3g.40gb/2g.20gb"; NULL, with the error set. */
    const fsim_layout *(*arrange)(const fsim_host *, int model, const char *profiles);
    void (*carve)(const fsim_host *, int node, const fsim_layout *);
    void (*carve_on_demand)(const fsim_host *, fsim_time reconfigure);
    /* Spares `notify` all events but these: bit n for the fsim_event n. Its own FSIM_TIMER and
     * FSIM_IDLE always come. */
    void (*listen)(const fsim_host *, unsigned events);
    /* A bad parameter. Returns false, for `setup` to return. */
    bool (*reject)(const fsim_host *, const char *format, ...) FSIM_PRINTF(2, 3);
    /* The inputs give the module nothing to act on: why, and what to supply. */
    void (*cannot_act)(const fsim_host *, const char *format, ...) FSIM_PRINTF(2, 3);

    /* Services. */
    /* Zeroed memory, which ends with the replay. */
    void *(*allocate)(const fsim_host *, size_t count, size_t size);
    /* Numbers each distinct key, from 0, in a table of the module's own. */
    int (*number)(const fsim_host *, const void *key, size_t size);
    double (*random)(const fsim_host *); /* uniform in [0, 1), from the seed */
    fsim_time (*now)(const fsim_host *);
    size_t (*waiting)(const fsim_host *);

    /* Acting. A timer for a job lapses when the job next starts or stops. */
    void (*set_timer)(const fsim_host *, fsim_time at, const fsim_job *job);
    void (*request_pass)(const fsim_host *);
    void (*regate)(const fsim_host *, int team);          /* its verdicts may have changed */
    void (*reorder)(const fsim_host *);                   /* its keys have changed */
    void (*reshape)(const fsim_host *, const fsim_job *); /* a waiting job, at any FSIM_TIMER */
    void (*offer)(const fsim_host *, const fsim_offer *); /* in `shape`, best first */
    /* At FSIM_STARTED: send FSIM_IDLE if an idle span of this stretch outlasts `length`. */
    void (*watch_idle)(const fsim_host *, const fsim_job *, fsim_time length);
    /* At FSIM_IDLE or FSIM_TIMER: ends the stretch. If work follows, the job joins the back of the
     * queue when its idle span would have ended. */
    void (*release)(const fsim_host *, const fsim_job *);
    /* At FSIM_TIMER: runs the rest of a waiting job off the cluster, and gives how long that takes.
     * No event follows but FSIM_RENTED and FSIM_ENDED. -1, with nothing done, if that would be
     * above `longest` or the job is not free to go. */
    fsim_time (*rent)(const fsim_host *, const fsim_job *, fsim_time longest);
    /* In `victims`: adds one, who would leave after `delay`, unless it is protected or taken.
     * True once the claimant fits; stop then. */
    bool (*take)(const fsim_host *, const fsim_job *victim, fsim_time delay);
    /* In `victims`, of one just taken: once evicted, it stays out of the queue that long, which is
     * not wait. FSIM_NEVER cancels it. */
    void (*keep_out)(const fsim_host *, const fsim_job *victim, fsim_time length);

    /* In `place`. A job comes in pieces, one a node, larger first; these speak of the next. */
    int (*pieces_left)(const fsim_view *);
    fsim_gpus (*gpus_left)(const fsim_view *);
    int (*find_node)(const fsim_view *, fsim_pick, int domain); /* -1 if none fits */
    int (*next_node)(const fsim_view *, int from); /* the first that fits, from there */
    /* Bit n of word w, for w up to nodes / 64: node 64 * w + n fits. Holds until the next call. */
    const uint64_t *(*nodes_that_fit)(fsim_view *);
    /* The nodes that fit, less those whose free resources equal an earlier one's. */
    int (*distinct_nodes)(fsim_view *, const int **nodes);
    int (*pieces_held)(const fsim_view *, int domain); /* how many of those left it could take */
    fsim_gpus (*node_free)(const fsim_view *, int node);
    const fsim_gpus *(*domains_free)(const fsim_view *); /* by domain */
    /* The least rise in stranded GPUs from putting the piece there, weighed by the arrivals so far,
     * and the device that gives it. Needs FSIM_USES_STRANDED. */
    double (*stranded_rise)(const fsim_view *, int node, int *device);
    void (*assign)(fsim_view *, int node, int device); /* the device matters to a share only */
    void (*start_over)(fsim_view *);
    bool (*tight_enough)(const fsim_view *); /* false if the job insists on a tighter span */

    /* Reporting, from any hook. The text is copied. */
    void (*figure)(const fsim_host *, const char *name, double value);
    void (*team_figure)(const fsim_host *, int team, const char *name, double value);
    void (*assume)(const fsim_host *, const char *format, ...) FSIM_PRINTF(2, 3);
    void (*warn)(const fsim_host *, const char *format, ...) FSIM_PRINTF(2, 3);
    /* A line of configuration that would deploy the module. `target` says where it goes. */
    void (*deploy)(const fsim_host *, const char *target, const char *format, ...)
        FSIM_PRINTF(3, 4);
    /* A name as one word of such a line: in single quotes, unless it is plain. */
    const char *(*quote)(const fsim_host *, const char *name);
    /* The window that figures should cover, ends included. `to` may be FSIM_NEVER. */
    fsim_span (*window)(const fsim_host *);

    /* The cluster file's partitions or QOS, from 0; NULL past the last. */
    const fsim_rules *(*rules)(const fsim_host *, fsim_rules_kind, int index);
    /* NULL if the cluster file does not describe the job's. */
    const fsim_rules *(*rules_of)(const fsim_host *, fsim_rules_kind, const fsim_job *);
    /* The recorded outcome, or "". A module that decides on it must say so, with `assume`. */
    const char *(*recorded_state)(const fsim_host *, const fsim_job *);
    /* For hours and weekdays: an instant of the trace's clock, counted from 1970. It is in the
     * site's zone for an SWF log that names one, and otherwise in UTC. */
    fsim_time (*calendar_time)(const fsim_host *, fsim_time);

    /* Once for a figure, from any hook. It is copied. */
    void (*describe)(const fsim_host *, const fsim_figure *);
    /* Adds to the module's traits, from any hook. */
    void (*declare)(const fsim_host *, unsigned traits);

    /* At any FSIM_TIMER, for a module that keeps a line of its own in front of its gate. */
    /* The first waiting job of each set of alike ones, in the stack's order. Gives their count.
     * They hold until the next call. */
    size_t (*first_waiting)(const fsim_host *, const fsim_job *const **jobs);
    /* Whether a waiting job would have a place, whatever the gates say; and then in which way. */
    bool (*would_fit)(const fsim_host *, const fsim_job *, const fsim_trial *, fsim_ask *way);
    /* A running job stops as a victim does. One that waits goes to the back of the queue. */
    void (*evict)(const fsim_host *, const fsim_job *);
};

/* ---- Modules ---- */

typedef enum {
    FSIM_FLAG,     /* bool */
    FSIM_COUNT,    /* int64_t; "all" is INT64_MAX */
    FSIM_NUMBER,   /* double */
    FSIM_DURATION, /* fsim_time; "never" is FSIM_NEVER */
    FSIM_CHOICE,   /* int: an index into `choices` */
    FSIM_CLASSES,  /* unsigned: bit n for the fsim_class n */
    FSIM_TEXT      /* const char * */
} fsim_type;

/* The host parses each parameter into the instance, at `offset`, before `setup`. */
typedef struct {
    const char *name;
    fsim_type type;
    size_t offset;
    const char *initial; /* the default, as a user would write it */
    const char *help;
    double least, most;  /* in seconds for a duration; a `most` of 0 sets no upper bound */
    const char *choices; /* "tree/classic" */
} fsim_parameter;

enum {
    FSIM_KEYS_CHANGE = 1,    /* it calls `reorder`; alike jobs must stay in order of arrival */
    FSIM_FINDS_ANY_ROOM = 2, /* `place` fails only where no legal placement exists */
    FSIM_USES_STRANDED = 4,
    FSIM_IGNORES_DOMAINS = 8, /* `place` looks only at the nodes that fit */
    /* A job that does not fit takes its nodes one by one, and holds them. `blocked` must skip. */
    FSIM_GATHERS = 16,
    /* `order` is only among the jobs that its own gate passes, so it is no rival of fifo. */
    FSIM_ORDERS_ADMITTED = 32
};

/* The steps by which Slurm sorts its queue, in their fixed order. */
typedef enum {
    FSIM_SORTS_OTHERWISE,
    FSIM_SORTS_BY_TIER,
    FSIM_SORTS_BY_RANK,  /* a few priorities, each of which outweighs every other factor */
    FSIM_SORTS_BY_SCORE, /* a weighted sum, which leaves few ties */
    FSIM_SORTS_BY_ARRIVAL
} fsim_sorting;

/* What the inputs must hold for a replay to tell anything of a module. */
typedef enum {
    FSIM_NEEDS_NOTHING,
    FSIM_NEEDS_OWNERS, /* several users or teams */
    FSIM_NEEDS_TIME_LIMITS,
    FSIM_NEEDS_LEVELS,     /* racks or pods, and jobs of several GPUs */
    FSIM_NEEDS_SMALL_JOBS, /* with their GPU memory, and a model with MIG */
    FSIM_NEEDS_IDLE_SESSIONS,
    FSIM_NEEDS_FLOORS,
    FSIM_NEEDS_PRIORITIES,
    FSIM_NEEDS_GPUS_USED,
    FSIM_NEEDS_IO_WAIT
} fsim_need;

/* What `action` makes its sentence of. Every text lasts until the sentence has been read. */
typedef struct fsim_words fsim_words;

struct fsim_words {
    size_t size;
    int node_gpus; /* of the cluster's last GPU node */
    const char *(*format)(const fsim_words *, const char *format, ...)FSIM_PRINTF(2, 3);
    const char *(*duration)(const fsim_words *, fsim_time); /* "an hour", "10 minutes" */
    const char *(*count)(const fsim_words *, double, const char *noun); /* "1 node", "2 nodes" */
    const char *(*gpus)(const fsim_words *, double);                    /* "1,024 GPUs" */
    const char *(*money)(const fsim_words *, double);                   /* "300,000 EUR" */
    const char *(*jobs)(const fsim_words *, unsigned classes); /* "notebooks and services" */
};

typedef struct {
    size_t size, parameter_size; /* set both with FSIM_MODULE */
    const char *name;
    const char *summary;
    /* Modules of one role are rivals. Owning `place` or `blocked` is a role too. */
    const char *role;
    unsigned flags;
    size_t instance_size;
    const fsim_parameter *parameters; /* ends with one that has no name */

    /* Before any module's `setup`, which then sees the nodes that were added. */
    bool (*equip)(void *self, const fsim_host *);
    bool (*setup)(void *self, const fsim_host *);

    /* Asked each time that a job joins the queue, in stack order. */
    void (*shape)(void *self, const fsim_job *, fsim_shape *);
    /* The engine asks `filter`, `admit`, `gate`, `strict_queue`, `victims`, `may_evict`, `protects`
     * and `place` about one job, and applies the answer to all that are alike. Those have the same
     * partition and models, the same value from this hook, the same team (but for `filter` and
     * `place`), and shapes with the same `gpus`, `nodes`, `may_scatter` and `insists`; also `cpus`
     * and `mem_gb`, if any node states either. */
    uint64_t (*alike)(void *self, const fsim_job *);
    bool (*filter)(void *self, const fsim_job *, int node);
    /* Why the gate would refuse it even on the empty cluster, or NULL. The text must last. */
    const char *(*admit)(void *self, const fsim_job *, const fsim_ask *);
    /* How long a stretch may run, a restart aside, before the job is released. Earliest wins. */
    fsim_time (*deadline)(void *self, const fsim_job *);
    /* How long plans should expect it to run, until it outlives that. Shortest wins. */
    fsim_time (*estimate)(void *self, const fsim_job *);

    void (*pass)(void *self, fsim_pass *);
    /* Lower goes first. Keys are compared in stack order, and then arrivals. */
    double (*order)(void *self, const fsim_job *);
    /* The verdict stands until the module calls `regate`. */
    fsim_verdict (*gate)(void *self, const fsim_job *, const fsim_ask *);
    /* Assigns every piece, or returns false. It must depend on the view alone. One owner. */
    bool (*place)(void *self, const fsim_job *, fsim_view *, fsim_cost *);
    /* `reserved` counts this pass's reservations in the job's partition. It is not asked once no
     * waiting job could start. One owner. */
    fsim_blocking (*blocked)(void *self, const fsim_job *, int64_t reserved);
    /* Offers running jobs to `take`, for a job that does not fit. */
    void (*victims)(void *self, const fsim_job *, const fsim_ask *, bool owed);
    bool (*protects)(void *self, const fsim_job *victim, const fsim_job *claimant);
    /* Spares hopeless trials. It promises that `victims` takes the team's jobs latest first, leaves
     * none out that `take` would accept, and stops once it has this many GPUs of them.
     * FSIM_UNLIMITED promises nothing. It may rise only as the team's own jobs are granted room or
     * let off. */
    fsim_gpus (*most_taken)(void *self, int team);

    /* Asked whenever a job with a share of a GPU starts or stops, about all who now run on it.
     * Plans do not foresee the answer. */
    void (*rate)(void *self, fsim_portion *portions, size_t count);

    void (*notify)(void *self, fsim_event, const fsim_job *);
    void (*report)(void *self);

    /* Of a module with a `gate`, for alike jobs: the number, from 0, of the StrictFIFO queue in
     * which they stand, or FSIM_NO_QUEUE. Only the first waiting job of such a queue may start.
     * `may_pass` says that some module answers `blocked`. */
    int (*strict_queue)(void *self, const fsim_job *, bool may_pass);
    /* Of a module with `victims`, for alike jobs. Spares hopeless trials: false promises that
     * `victims` would take nobody for the job. The answer stands until the module calls `regate`.
     */
    bool (*may_evict)(void *self, const fsim_job *);

    fsim_sorting sorting; /* the step that its `order` stands for */
    fsim_need need;       /* `fleetsim inspect` says whether the inputs meet it */

    /* Its setting for a reader who knows no scheduler, as an order with no capital or full stop:
     * "end notebooks that have been idle for an hour". Join rules that stand alone with "; ".
     * It is asked outside any replay, so `self` holds only the parameters. */
    const char *(*action)(const void *self, const fsim_words *);
} fsim_module;

#define FSIM_MODULE .size = sizeof(fsim_module), .parameter_size = sizeof(fsim_parameter)

/* A file's one entry function gives its modules, and then NULL. */
typedef const fsim_module *const *fsim_entry(void);

/* The build names the entry of a built-in file, and so keeps it out of the library's exports. */
#ifdef FSIM_ENTRY
#define FSIM_ENTRY_EXPORT
#else
#define FSIM_ENTRY fsim_plugin_v1
#define FSIM_ENTRY_EXPORT FSIM_EXPORT
#endif

#define FSIM_PLUGIN(...)                                                                           \
    FSIM_ENTRY_EXPORT fsim_entry FSIM_ENTRY;                                                       \
    const fsim_module *const *FSIM_ENTRY(void)                                                     \
    {                                                                                              \
        static const fsim_module *const modules[] = {__VA_ARGS__, NULL};                           \
        return modules;                                                                            \
    }

#endif
