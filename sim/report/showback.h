/* What each team held, and what that cost: the books behind teams.csv and the page's tables. */
#ifndef REPORT_SHOWBACK_H
#define REPORT_SHOWBACK_H

#include "report/output_files.h"
#include "study/inspect/inspect.h"

/* The hours from CHARGE_BUSY to CHARGE_UNMEASURED add up to CHARGE_HELD. */
enum charge {
    CHARGE_HELD,
    CHARGE_BUSY,
    CHARGE_IDLE,
    CHARGE_HEADROOM,
    CHARGE_OVERHEAD,
    CHARGE_UNMEASURED,
    CHARGE_COST,
    CHARGE_IDLE_COST,
    CHARGES
};

struct account {
    const char *name, *given_name; /* in valid UTF-8, and as the input has it */
    size_t number; /* as the workload's: the cluster file's teams, and then the trace's others */
    int in_trace;  /* the trace's number for it, or -1 */
    const struct account *parent;
    int depth;      /* 0 with no parent */
    bool is_parent; /* then all but `entitled` is of its own jobs, and not its subteams' */
    bool has_jobs;
    double hours[ALLOCATED_ROWS], money[ALLOCATED_ROWS]; /* money with no price is NAN */
    double floor, entitled;                              /* GPUs, and a share of the cluster */
};

struct showback {
    const char *policy; /* NULL for the jobs as they were recorded */
    bool measured, priced, has_floors, has_shares;
    VECTOR(struct account) accounts; /* by number */
    /* A row for each team, the largest first. A parent has one only for jobs or a floor of its own,
     * so the rows add up to `total`. */
    VECTOR(const struct account *) teams;
    struct account total;
    /* Departments are the parents from this depth on. A root that holds every team is none. */
    int first_depth;
};

typedef VECTOR(const struct showback *) showback_list;

/* For each policy: the window of its unshaken replay, as the ledger has it. */
showback_list showback_of_replays(struct arena *arena, const struct comparison *comparison,
                                  const struct records *records);

/* Each job from its start to its end. */
const struct showback *showback_of_record(struct arena *arena, const struct inspection *subject);

/* NAN where it is unknown: time that was not measured is neither busy nor idle. */
double showback_charge(const struct showback *showback, const struct account *account,
                       enum charge charge);

/* Whether enough was held with no measurement for its idle time to be called a lower bound. */
bool account_is_partly_measured(const struct account *account);

/* The parent at that depth that it stands under, or is; NULL if there is none. */
const struct account *account_department(const struct account *account, int depth);

/* Adds the hours, the money and the floor. */
void account_merge(struct account *sum, const struct account *part);

#endif
