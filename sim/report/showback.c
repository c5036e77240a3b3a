#include "report/showback.h"

#include "cluster/quotas.h"
#include "report/labels.h"
#include "study/inspect/jobs.h"

#include <stdlib.h>
#include <string.h>

/* `names` begin with the teams of the cluster, which may be NULL. */
static struct showback *open_books(struct arena *arena, const struct cluster *cluster,
                                   const struct trace *trace, const struct names *names)
{
    struct showback *showback = NEW(arena, struct showback);
    for (int i = 0; i < names_count(names); i++)
        PUSH(arena, showback->accounts,
             (struct account){text_valid(arena, names_text(names, i)), names_text(names, i),
                              (size_t)i, names_find(trace->teams, names_text(names, i))});
    struct account *accounts = showback->accounts.items;
    for (size_t i = 0; cluster && i < cluster->teams.count; i++) {
        const fsim_team *team = &cluster->teams.items[i];
        accounts[i].floor = quotas_floor_of(cluster, team);
        showback->has_floors |= accounts[i].floor > 0;
        showback->has_shares |= team->shares != 1;
        if (team->parent < 0)
            continue;
        accounts[team->parent].is_parent = true;
        accounts[i].parent = &accounts[team->parent];
        accounts[i].depth = accounts[i].parent->depth + 1;
    }
    return showback;
}

static bool is_in_file(const struct cluster *cluster, const struct account *account)
{
    return cluster && account->number < cluster->teams.count;
}

static double shares_of(const struct cluster *cluster, const struct account *account)
{
    return is_in_file(cluster, account) ? cluster->teams.items[account->number].shares
                                        : account->has_jobs;
}

/* A parent's number is lower than its children's, so its share is known before theirs. */
static void share_out(struct arena *arena, const struct cluster *cluster, struct showback *showback)
{
    size_t count = showback->accounts.count;
    double *below = NEW_ARRAY(arena, double, count + 1); /* the last is of the root */
    for (size_t i = 0; i < count; i++) {
        const struct account *account = &showback->accounts.items[i];
        below[account->parent ? account->parent->number : count] += shares_of(cluster, account);
    }
    for (size_t i = 0; i < count; i++) {
        struct account *account = &showback->accounts.items[i];
        const struct account *parent = account->parent;
        account->entitled = (parent ? parent->entitled : 1) * shares_of(cluster, account) /
                            below[parent ? parent->number : count];
    }
}

static int largest_first(const void *first, const void *second)
{
    const struct account *a = *(const struct account *const *)first;
    const struct account *b = *(const struct account *const *)second;
    double more = ledger_allocated(b->hours) - ledger_allocated(a->hours);
    return more != 0 ? (more > 0 ? 1 : -1) : a->number < b->number ? -1 : 1;
}

static bool one_department_has_all(const struct showback *showback, int depth)
{
    const struct account *only = account_department(showback->teams.items[0], depth);
    bool has_departments = false;
    for (size_t i = 0; only && i < showback->teams.count; i++) {
        if (account_department(showback->teams.items[i], depth) != only)
            return false;
        has_departments |= account_department(showback->teams.items[i], depth + 1) != NULL;
    }
    return has_departments;
}

static void close_books(struct arena *arena, const struct cluster *cluster,
                        struct showback *showback)
{
    share_out(arena, cluster, showback);
    for (size_t i = 0; i < showback->accounts.count; i++) {
        const struct account *account = &showback->accounts.items[i];
        account_merge(&showback->total, account);
        if (account->has_jobs || account->floor > 0 ||
            (is_in_file(cluster, account) && !account->is_parent))
            PUSH(arena, showback->teams, account);
    }
    if (!showback->teams.count)
        return;
    qsort(showback->teams.items, showback->teams.count, sizeof(const struct account *),
          largest_first);
    while (one_department_has_all(showback, showback->first_depth))
        showback->first_depth++;
}

static const struct showback *showback_of_replay(struct arena *arena,
                                                 const struct comparison *comparison, size_t stack,
                                                 const struct bill *bill)
{
    const struct cluster *cluster = comparison_cluster(comparison, stack);
    const struct totals *totals = comparison_replay(comparison, stack, 0)->totals;
    struct names *names = names_create(arena);
    for (size_t i = 0; i < comparison->workload->teams.count; i++)
        names_add(names, comparison->workload->teams.items[i]->name);
    struct showback *showback = open_books(arena, cluster, comparison->study->trace, names);
    showback->policy = comparison->policy_set->stacks.items[stack].label;
    showback->measured = totals->measured;
    showback->priced = bill;
    for (size_t i = 0; i < totals->groups[BY_TEAM].count; i++) {
        const struct named_group *team = &totals->groups[BY_TEAM].items[i];
        struct account *account = &showback->accounts.items[i];
        account->has_jobs = team->name;
        memcpy(account->hours, team->group.ledger, sizeof account->hours);
        if (bill)
            memcpy(account->money, bill->by_team[i], sizeof account->money);
    }
    close_books(arena, cluster, showback);
    return showback;
}

showback_list showback_of_replays(struct arena *arena, const struct comparison *comparison,
                                  const struct records *records)
{
    showback_list list = {0};
    for (size_t stack = 0; stack < comparison->policy_set->stacks.count; stack++)
        PUSH(arena, list,
             showback_of_replay(arena, comparison, stack, records->by_stack[stack].bill));
    return list;
}

static void book(struct account *account, enum ledger_row row, double hours, double price)
{
    account->hours[row] += hours;
    account->money[row] += hours > 0 ? hours * price : 0;
}

static void book_job(struct account *account, const struct job *job, struct job_use use,
                     double price)
{
    static const enum ledger_row IDLE[CLASS_COUNT] = {[FSIM_BATCH] = LEDGER_IDLE_OTHER,
                                                      [FSIM_INTERACTIVE] = LEDGER_IDLE_INTERACTIVE,
                                                      [FSIM_SERVING] = LEDGER_IDLE_SERVING};
    account->has_jobs = true;
    if (isnan(use.busy)) {
        book(account, LEDGER_UNMEASURED, use.gpu_hours, price);
        return;
    }
    book(account, LEDGER_BUSY, use.gpu_hours * use.busy, price);
    book(account, IDLE[job->job_class], use.idle_gpu_hours, price);
}

static bool has_a_price(const struct cluster *cluster)
{
    for (size_t i = 0; cluster && i < cluster->models.count; i++)
        if (cluster->models.items[i].price_per_hour > 0)
            return true;
    return false;
}

const struct showback *showback_of_record(struct arena *arena, const struct inspection *subject)
{
    const struct trace *trace = subject->trace;
    struct names *names = names_create(arena);
    for (size_t i = 0; subject->cluster && i < subject->cluster->teams.count; i++)
        names_add(names, subject->cluster->teams.items[i].name);
    int *number_of = NEW_ARRAY(arena, int, names_count(trace->teams));
    for (int i = 0; i < names_count(trace->teams); i++)
        number_of[i] = names_add(names, names_text(trace->teams, i));
    struct showback *showback = open_books(arena, subject->cluster, trace, names);
    struct use_reader *reader = use_reader_create(arena, subject);
    showback->priced = subject->price || has_a_price(subject->cluster);
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const struct job *job = &trace->jobs.items[i];
        if (!inspection_covers(subject, i))
            continue;
        struct job_use use = use_of_job(reader, i);
        double price = subject->price     ? *subject->price
                       : showback->priced ? use_price_of_job(reader, i)
                                          : 0;
        showback->measured |= use.gpu_hours > 0 && !isnan(use.busy);
        book_job(&showback->accounts.items[number_of[job->team]], job, use, price);
    }
    close_books(arena, subject->cluster, showback);
    return showback;
}

static bool use_is_known(const struct showback *showback, const struct account *account)
{
    const double *hours = account->hours;
    double measured = hours[LEDGER_BUSY] + hours[LEDGER_IDLE_SERVING] + causes_waste(hours);
    return showback->measured && (measured > 0 || hours[LEDGER_UNMEASURED] == 0);
}

double showback_charge(const struct showback *showback, const struct account *account,
                       enum charge charge)
{
    const double *hours = account->hours;
    double if_measured = use_is_known(showback, account) ? 1 : (double)NAN;
    double if_priced = showback->priced ? 1 : (double)NAN;
    switch (charge) {
    case CHARGE_HELD:
        return ledger_allocated(hours);
    case CHARGE_BUSY:
        return if_measured * hours[LEDGER_BUSY];
    case CHARGE_IDLE:
        return if_measured * causes_waste(hours);
    case CHARGE_HEADROOM:
        return if_measured * hours[LEDGER_IDLE_SERVING];
    case CHARGE_OVERHEAD:
        return hours[LEDGER_OVERHEAD] + hours[LEDGER_LOST];
    case CHARGE_UNMEASURED:
        return hours[LEDGER_UNMEASURED];
    case CHARGE_COST:
        return if_priced * ledger_allocated(account->money);
    default:
        return if_priced * if_measured * causes_waste(account->money);
    }
}

bool account_is_partly_measured(const struct account *account)
{
    return account->hours[LEDGER_UNMEASURED] > 0.0005 * ledger_allocated(account->hours);
}

const struct account *account_department(const struct account *account, int depth)
{
    while (account->depth > depth)
        account = account->parent;
    return account->depth == depth && account->is_parent ? account : NULL;
}

void account_merge(struct account *sum, const struct account *part)
{
    for (int row = 0; row < ALLOCATED_ROWS; row++) {
        sum->hours[row] += part->hours[row];
        sum->money[row] += part->money[row];
    }
    sum->floor += part->floor;
}
