/* What each change is worth, and what to do. docs/advise.md has the method and the keys. */
#ifndef STUDY_ADVISE_ADVICE_H
#define STUDY_ADVISE_ADVICE_H

#include "study/results/target.h"
#include "study/run/compare.h"

enum { ADVICE_FORMAT = 1 };

/* How often another period's worth is to lie in the range. */
#define RANGE_CONFIDENCE 0.9

/* In seconds. Shorter waits say nothing of how near the cluster is to its limit. */
#define HARDLY_A_WAIT 60

#define MONTH (730 * FSIM_HOUR) /* a twelfth of a year */

/* --offer, --target, --require, --growth and others */
extern const struct option_spec ADVICE_OPTIONS[];

struct range {
    double likely, low, high;
};

struct offer {
    const char *label;
    const char *change; /* as it follows a stack's '+' */
    fsim_time lead;     /* from the order until the nodes run jobs */
};

/* A guardrail, a requirement or a target that is not kept. */
struct breach {
    const char *rule;
    const char *detail;      /* as "wait.p95 is 2.4 h, against a bound of 1.0 h" */
    struct attainment found; /* its `path` is NULL where work is left unserved */
};

typedef VECTOR(struct breach) breach_list;

/* Where the search for a size ran out of sizes. */
enum worth_limit { WORTH_FOUND, WORTH_AT_LEAST, WORTH_AT_MOST };

/* An option: today's policy with some changes. */
struct proposal {
    const char *label;
    const char *action;             /* of its last change, as an order */
    const struct proposal *follows; /* what it is without that change; NULL for today's policy */
    const struct offer *offer;      /* or NULL */
    const struct proposal *twin;    /* the same purchase, of which this one raises the floors */
    const struct cluster *cluster;  /* NULL if it is today's */
    const struct policy_result *result;

    struct range worth, added; /* in GPUs: against today, and against `follows` */
    const double *by_block;    /* its worth, if the whole period were like that block */
    enum worth_limit limit;
    bool is_clear;      /* it adds more than chance would to the last clear step */
    double yearly_cost; /* beyond today's; NAN if it has no price */
    int weeks, weeks_won;
    struct payers payers; /* beyond `follows` */
    breach_list breaches; /* of guardrails and requirements */
    breach_list misses;   /* of targets */
    struct range months;  /* after the trace's end, when it runs out; NAN if not tried */
};

typedef VECTOR(struct proposal *) proposal_list;

struct advice {
    const struct comparison *comparison; /* of all the options, on the trace as it is */
    const struct results *results;
    proposal_list options;              /* today's policy first */
    const struct proposal *recommended; /* NULL to change nothing */
    const struct proposal *best_free;   /* the most that policy alone clearly gains; or NULL */
    target_list targets, guardrails;
    text_list growth;                     /* as typed */
    int horizon;                          /* the months of growth that were tried */
    double order_in;                      /* months until `next_purchase` is to be ordered */
    const struct proposal *next_purchase; /* the cheapest that outlasts policy alone; or NULL */
    double gpu_year;                      /* what a GPU costs a year; NAN if unknown */
    double least_gain;                    /* in GPUs: less is no clear gain */
    const char *counted_in;               /* the nodes of a worth; NULL if they have all GPUs */
    bool has_queue;                       /* else worth is at the service level */
    double level_mean, level_p95;         /* the waits at which worth is read */
    size_t blocks;                        /* the parts of the period that the ranges rest on */
    bool has_other_weeks;                 /* else all of them are of one or two weeks */
    VECTOR(struct remark) skipped;        /* by change */
    text_list assumptions, warnings;      /* with those of the results */
};

#define EACH_PROPOSAL(advice, proposal)                                                            \
    for (struct proposal *const *each_ = (advice)->options.items, *(proposal);                     \
         each_ < (advice)->options.items + (advice)->options.count && ((proposal) = *each_);       \
         each_++)

struct advice_request {
    const struct study *study;
    const settings *given;
    /* Where the replays are kept, and a digest of all that they depend on. Both or neither. */
    const char *journal_path, *journal_terms;
    /* Asked for once the options are known. Either may be NULL. */
    const struct recorder *(*recorder_for)(void *context, size_t options);
    void *context;
    const struct progress *progress;
};

/* NULL on failure. */
const struct advice *advice_run(struct arena *arena, const struct advice_request *request,
                                fsim_error *error);

const cJSON *advice_document(struct arena *arena, const struct advice *advice);

/* Its changes in the order to make them, each as the option that ends with it. */
proposal_list proposal_steps(struct arena *arena, const struct proposal *proposal);

/* What `compare` needs as -c to replay it; NULL if it is the one that `advise` was given. */
const struct cluster *proposal_cluster_file(const struct advice *advice,
                                            const struct proposal *proposal);

/* The actions of all its steps, joined by "; ". */
const char *proposal_action(struct arena *arena, const struct proposal *proposal);

/* What is advised, which may be today's policy. */
static inline const struct proposal *advice_outcome(const struct advice *advice)
{
    return advice->recommended ? advice->recommended : advice->options.items[0];
}

static inline bool proposal_is_free(const struct advice *advice, const struct proposal *proposal)
{
    return proposal->yearly_cost <= 0 &&
           proposal->result->gpus <= advice->results->policies.items->gpus;
}

/* What lasts longest with no offer as demand grows: the advice, or the best that costs nothing. */
const struct proposal *advice_longest_free(const struct advice *advice);

/* Whether what is advised misses a target, or breaks a requirement. */
static inline bool advice_falls_short(const struct advice *advice)
{
    return advice_outcome(advice)->misses.count || advice_outcome(advice)->breaches.count;
}

#endif
