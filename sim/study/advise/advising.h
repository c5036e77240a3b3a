/* What the parts of `advise` share while they work. */
#ifndef STUDY_ADVISE_ADVISING_H
#define STUDY_ADVISE_ADVISING_H

#include "study/advise/advice.h"
#include "study/capacity/resize.h"
#include "study/capacity/search.h"

enum { MOST_BASELINES = 3, CHOOSING_DRAWS = 4 };

/* What is replayed for an option. */
struct setup {
    struct stack stacks[MOST_BASELINES]; /* on each baseline that fits the record */
    const struct cluster *cluster;
    const char *cluster_name; /* tells its floors and shares from others' */
    double added_gpus;        /* by its stack */
    int odd_nodes;            /* left out of every size, so that a purchase meets today's sizes */
    double floor_gpus;        /* those of them on which the group's floors could lie */
};

/* One period's demand. All options meet the same ones, so their differences are paired. */
struct draw {
    const struct study *study;
    int number;
    const cJSON *usual; /* the baseline's results, which guardrails go by */
    size_t baseline;
    int margin;       /* of the search for a size */
    double levels[2]; /* the mean wait and the 95th percentile that are to be given */
    const struct trial *sets_levels; /* NULL unless they are that trial's */
    const struct trial *allowance;   /* no more than its work is to go unserved; or NULL */
    double need;                     /* the place at which the baseline gives the levels */
};

typedef VECTOR(struct draw) draw_list;

/* Of all teams, or of one, or the arrival of a new one. */
struct growth {
    const char *team, *like; /* NULL for all; NULL unless the team is new */
    double yearly;           /* the factor */
    fsim_time from;          /* after the trace's end */
};

struct contender {
    struct proposal proposal; /* first, so that a proposal leads back to its contender */
    struct setup setup;
    bool is_barred; /* as far as the search could tell */
    double guess;   /* at its worth, in GPUs */
    double *worths; /* by scoring draw; NULL until it is scored */
    curve *curves;  /* by draw: those that the worths were read from */
};

struct advising {
    struct arena *arena;
    const struct advice_request *request;
    const struct study *study;
    struct advice *advice;
    fsim_error *error;

    VECTOR(struct offer) offers;
    VECTOR(struct growth) growths;
    text_list without;
    size_t default_guardrails; /* the first of the guardrails; the rest are the user's */
    int64_t shakes;

    struct policy_set given; /* the baseline, and the user's own stacks */
    size_t baselines;
    struct elastic_group group;
    const struct cluster *without_bans; /* NULL unless some team may not borrow today */
    int step; /* a place is this many nodes beyond today's, or units of a pool */
    double gpus_a_place;
    struct study whole, part; /* with no replicas. Changes are chosen on the part */
    const cJSON *usual;       /* the baseline's results on the whole */
    draw_list choosing;       /* of the part, with users' weeks redrawn */
    draw_list
        scoring; /* of the whole as it was: its shakes, and then one for each rival baseline */
    const double *needs_by_block;          /* see crossing_by_block; of today's policy */
    target_list waits;                     /* the figures that worth goes by */
    VECTOR(struct contender *) contenders; /* today's policy first */
    struct contender *plan; /* the last step that the search took; or today's policy */

    struct journal *journal;
    struct progress progress;
    double replays_compared;                       /* those that no journal counts */
    double share_done, replays_done, replays_left; /* when they were last estimated */
};

/* terms.c */
bool advising_read_terms(struct advising *advising);

/* draws.c: the demand, and replays of it. */

bool draws_prepare(struct advising *advising);

/* The context of such a scan. */
struct probe {
    const struct advising *advising;
    const struct draw *draw;
    const struct setup *setup;
};

/* Along the sizes of the group, or along the months if `grows`. It is met where it gives the draw's
 * levels, unless the caller gives it other targets and no `accepts`. */
struct scan draw_scan(const struct advising *advising, const struct draw *draw,
                      const struct setup *setup, struct scan_axis axis, bool grows);

static inline struct scan_axis axis_at(int place)
{
    return (struct scan_axis){place, place, 1, .exhaustive = true};
}

typedef VECTOR(struct scan) scan_list;

const curve *advising_scan(const struct advising *advising, const scan_list *scans);

/* Says how many replays are still to come, for the progress. */
void advising_expect(struct advising *advising, double replays);

/* crossing.c */

/* The logarithm of how far the mean wait (0) or the 95th percentile (1) is above its level.
 * Infinite if the trial serves too little, or failed. */
double draw_excess(const struct draw *draw, const struct trial *trial, size_t figure);

/* The place, with its fraction, from which the curve gives both levels. */
double crossing_of(struct arena *arena, const struct draw *draw, const curve *tried,
                   enum worth_limit *limit);

/* For each block of the period: how many places higher the crossing would lie if the whole period
 * were like that block. It takes a draw and a curve for each shake. */
double *crossing_by_block(const struct advising *advising, const struct draw *draws,
                          const curve *curves);

/* Half the width of the range for another period. */
double range_margin(const struct advising *advising, const double *by_shake,
                    const double *by_block);

/* worth.c */

/* Finds each draw's levels, and what the baseline needs for them. */
bool worth_calibrate(struct advising *advising, draw_list *draws);

/* Fills in each one's `worths`, `curves` and `limit`, on those draws. */
bool worth_measure(struct advising *advising, const draw_list *draws,
                   struct contender *const *contenders, size_t count);

/* Whether `worths` exceed `before` by more than chance, and by enough to matter. */
bool worth_adds_clearly(const struct advising *advising, const double *worths, const double *before,
                        size_t count);

/* Measures all the contenders that have no worth yet, with its range. */
bool worth_score(struct advising *advising);

/* contenders.c */

/* `change` is as it follows a stack's '+'. */
bool setup_change(const struct advising *advising, struct setup *setup, const char *change);

bool setup_is_like(struct arena *arena, const struct setup *a, const struct setup *b);

/* Prepares it for the sizes at which a worth is sought. */
bool setup_follow_floors_rule(const struct advising *advising, struct setup *setup);

/* Lists it as an option, under `label` or one like it. `follows` may be NULL. `action` is
 * the words for its change to the cluster file, or NULL. */
struct contender *contender_add(struct advising *advising, const struct contender *follows,
                                const char *label, const char *action, struct setup setup);

/* Today's policy, the user's own stacks and the offers. */
bool contenders_begin(struct advising *advising);

/* Each offer on top of the plan, and with the floors raised. */
bool contenders_add_purchases(struct advising *advising);

/* teams.c */

struct team_change {
    enum { TEAMS_FLOORS, TEAMS_SHARES, TEAMS_MAY_BORROW } kind;
    double part; /* of the way to the teams' recent demand, that floors or shares move */
};

/* NULL, with the reason, if that changes nothing. */
const struct cluster *teams_change(const struct advising *advising, const struct cluster *cluster,
                                   struct team_change change, const char **reason);

/* plan.c: adds the single changes that are worth showing, and the best combination. */
bool plan_search(struct advising *advising);

/* growth.c */
bool growth_apply(const struct advising *advising, struct arena *arena, int months,
                  struct study *study, fsim_error *error);
bool growth_try(struct advising *advising);

/* verdict.c */
void verdict_judge(struct advising *advising);
void verdict_choose(struct advising *advising);

#endif
