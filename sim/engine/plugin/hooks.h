/* A replay's modules, and the rules by which their answers combine. */
#ifndef ENGINE_PLUGIN_HOOKS_H
#define ENGINE_PLUGIN_HOOKS_H

#include "engine/job_record.h"
#include "engine/workload/workload.h"

enum { MAX_MODULES = 32, MAX_OFFERS = 48 };

struct module_use {
    const fsim_module *module; /* at this version's full size */
    const void *instance;      /* with its parameters filled in; each replay takes a copy */
};

/* What the shape hooks made of a job. */
struct request {
    fsim_shape shape;
    int offer_count;
    fsim_offer offers[MAX_OFFERS];
};

struct module {
    fsim_host host; /* first, so that a host call finds its module */
    struct modules *modules;
    struct replay *replay; /* for those calls alone */
    const fsim_module *hooks;
    void *self;
    struct names *numbers;
    void *random;
    size_t instant_timers; /* set for the present, since it last moved */
    fsim_time instant;
};

enum { EVENT_KINDS = FSIM_RENTED + 1 };

/* The modules that have one hook, in stack order. */
struct askers {
    size_t count;
    struct module *each[MAX_MODULES];
};

struct modules {
    fsim_time restart_cost; /* the cluster's */
    fsim_census census;
    struct askers all, shape, alike, filter, admit, deadline, estimate, pass, order, gate, victims,
        protects, rate, notify[EVENT_KINDS];
    struct module *placer, *blocker; /* the blocker may be NULL */
    unsigned flags;                  /* of all together */
    size_t fixed_keys;               /* how many order keys come before the first that changes */

    /* The moment, for host calls that hold at one moment only. */
    bool setting_up, equipping;
    struct request *request;
    fsim_event event;
    const fsim_job *event_job;
    fsim_job surveyed;
    fsim_usage usage;
};

/* `blank` has its host's calls and its replay filled in. */
void modules_add(struct modules *modules, struct arena *arena, struct module blank,
                 const struct module_use *use);

/* Before the first module is added, and after the last. As in Slurm, jobs in a reservation go
 * before all others; and nice moves a job's place in line. */
void modules_open_order(struct modules *modules, struct arena *arena,
                        const struct workload *workload);
void modules_close_order(struct modules *modules, struct arena *arena,
                         const struct workload *workload);
bool modules_set_up(struct modules *modules, fsim_error *error);
void modules_take_census(struct modules *modules, const struct workload *workload, bool shaken);
void modules_dismiss(struct askers *askers, const struct module *module);
void modules_report(struct modules *modules);

void modules_shape(struct modules *modules, struct job_record *job, struct request *request);
const char *modules_admit(struct modules *modules, const struct job_record *job, fsim_ask ask);
fsim_verdict modules_gate(struct modules *modules, const struct job_record *job, fsim_ask ask);
/* The first that a gate names; negative if none does. */
int modules_strict_queue(struct modules *modules, const struct job_record *job);
bool modules_may_evict(struct modules *modules, const struct job_record *job);
bool modules_protect(struct modules *modules, const struct job_record *victim,
                     const struct job_record *claimant);
void modules_notify(struct modules *modules, fsim_event event, const struct job_record *job);
void module_notify(struct module *module, fsim_event event, const struct job_record *job);
double module_key(const struct module *module, const struct job_record *job);

/* Ends the replay, naming the module. */
_Noreturn void module_fault(const struct module *module, const char *what);

#endif
