/* `teams`: the accounts and their users, from sacctmgr and sshare together. */
#include "base/error.h"
#include "base/limits.h"
#include "base/number.h"
#include "traces/cluster/slurm/site.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define ROOT "root"
#define SHARES "Fairshare/Share/Shares"

/* sshare prints six decimals of NormUsage, so below this it is coarser than RawUsage. */
#define LEAST_NORM_USAGE 1e-4

struct association {
    const char *account, *user; /* the user is "" for the account itself */
    const char *parent;         /* of an account; NULL if no file says */
    struct record record;
    double usage; /* billed seconds, its children's included */
    double below; /* the children's */
    double shares_below;
    cJSON *item;
};

struct accounts {
    struct slurm_site *site;
    struct names *keys; /* numbered as `all` */
    VECTOR(struct association) all;
    const char *path[MAX_NESTING]; /* the last account at each depth of an indented table */
    double total_usage;
};

/* The pointer holds until a new one is added. */
static struct association *association_of(struct accounts *accounts, const char *account,
                                          const char *user)
{
    struct arena *arena = accounts->site->arena;
    size_t number = (size_t)names_add(accounts->keys, arena_format(arena, "%s\n%s", account, user));
    if (number == accounts->all.count)
        PUSH(arena, accounts->all, (struct association){account, user});
    return &accounts->all.items[number];
}

static struct association *association_in(struct accounts *accounts, const struct record *row)
{
    const char *account = record_text(row, "Account");
    const char *user = record_text(row, "User");
    const char *parent = record_text(row, "ParentName/ParName/Parent");
    int64_t depth = 0;
    if (!*user && integer_parse(record_text(row, "Depth"), &depth) && depth >= 0 &&
        depth < MAX_NESTING) {
        accounts->path[depth] = account;
        parent =
            !*parent && depth && accounts->path[depth - 1] ? accounts->path[depth - 1] : parent;
    }
    if (*user || *parent)
        association_of(accounts, *user ? account : parent, "");
    struct association *association = association_of(accounts, account, user);
    association->parent = *parent && !*user ? parent : association->parent;
    return association;
}

/* The factors follow NormUsage, which RawUsage does not always match. */
static bool add_share(struct accounts *accounts, const struct record *row)
{
    fsim_error *error = accounts->site->error;
    struct association *association = association_in(accounts, row);
    const struct field *shares = record_field(row, "RawShares");
    double raw = 0;
    double norm = 0;
    if (!field_number(record_field(row, "RawUsage"), &raw, error) ||
        !field_number(record_field(row, "NormUsage"), &norm, error))
        return false;
    if (shares)
        PUSH(accounts->site->arena, association->record.fields,
             (struct field){"Shares", shares->value, shares->path, shares->line});
    if (!strcmp(association->account, ROOT) && !*association->user)
        accounts->total_usage = raw;
    else
        association->usage += norm >= LEAST_NORM_USAGE && accounts->total_usage > 0
                                  ? norm * accounts->total_usage
                                  : raw;
    return true;
}

static bool read_shares(struct accounts *accounts)
{
    struct slurm_site *site = accounts->site;
    record_list rows = {0};
    if (!config_of_cluster(site->config, TOPIC_SHARE, &rows))
        return false;
    const char *first = NULL;
    for (size_t i = 0; i < rows.count; i++) {
        const struct field *account = record_field(&rows.items[i], "Account");
        first = first || !account ? first : account->path;
        if (account && account->path == first && !add_share(accounts, &rows.items[i]))
            return false;
    }
    if (accounts->total_usage > 0)
        text_note(site->arena, &site->config->warnings,
                  "the usage in %s stands for the usage when the trace begins; a dump from that "
                  "time is best",
                  first);
    return true;
}

static bool read_associations(struct accounts *accounts)
{
    struct slurm_site *site = accounts->site;
    record_list rows = {0};
    if (!config_of_cluster(site->config, TOPIC_ASSOCIATION, &rows))
        return false;
    for (size_t i = 0; i < rows.count; i++) {
        const struct record *row = &rows.items[i];
        if (!*record_text(row, "Account"))
            continue;
        struct association *association = association_in(accounts, row);
        const struct field *shares = record_field(row, SHARES);
        if (!record_field(row, "Partition")) {
            record_add_all(site->arena, &association->record, row);
            continue;
        }
        config_omit(
            site->config, association->user,
            "associations by partition: a user has one in an account, without their limits");
        if (shares && !record_field(&association->record, SHARES))
            PUSH(site->arena, association->record.fields, *shares);
    }
    return true;
}

static bool is_root(const struct association *association)
{
    return !*association->user && !strcmp(association->account, ROOT);
}

static struct association *above(struct accounts *accounts, const struct association *association)
{
    const char *parent = association->parent ? association->parent : ROOT;
    return association_of(accounts, *association->user ? association->account : parent, "");
}

/* sacctmgr's dump has the second spelling. */
static bool follows_parent(const struct association *association)
{
    return is_spelt(record_text(&association->record, SHARES), "parent/2147483647");
}

static bool read_own_shares(const struct accounts *accounts, const struct association *association,
                            double *shares)
{
    *shares = !follows_parent(association);
    return *shares == 0 ||
           field_number(record_field(&association->record, SHARES), shares, accounts->site->error);
}

/* The root is no team: only its own users form one. */
static bool add_up_children(struct accounts *accounts)
{
    for (size_t i = 0; i < accounts->all.count; i++) {
        const struct association *child = &accounts->all.items[i];
        struct association *parent = above(accounts, child);
        double shares;
        if (!read_own_shares(accounts, child, &shares))
            return false;
        if (!is_root(parent) || *child->user) {
            parent->below += child->usage;
            parent->shares_below += shares;
        }
    }
    return true;
}

static bool add_standing(const struct accounts *accounts, const struct association *association)
{
    double shares;
    if (!read_own_shares(accounts, association, &shares))
        return false;
    if (follows_parent(association) && !*association->user)
        config_omit(accounts->site->config, association->account,
                    "Fairshare=parent on an account: it gets its children's shares together");
    if (follows_parent(association) && *association->user)
        json_add_text(association->item, "shares", "parent");
    else if (follows_parent(association) || is_root(association))
        json_add_number(association->item, "shares", association->shares_below);
    else
        json_add_number(association->item, "shares", shares);
    /* An account keeps the usage of users who have left. Less than this is sshare's rounding. */
    double own = association->usage - association->below;
    if (own > (*association->user ? 0 : LEAST_NORM_USAGE * accounts->total_usage))
        json_add_number(association->item, "usage_hours", round(own / 3600 * 1e6) / 1e6);
    return true;
}

/* The root's limits on each job and user pass to the accounts beneath it. */
static bool add_limits(struct accounts *accounts, const struct association *association)
{
    struct slurm_site *site = accounts->site;
    const struct association *parent = above(accounts, association);
    struct record record = {0};
    for (size_t i = 0; is_root(parent) && !*association->user && i < parent->record.fields.count;
         i++) {
        const struct field *field = &parent->record.fields.items[i];
        if (!strncasecmp(field->key, "Max", 3))
            PUSH(site->arena, record.fields, *field);
        else if (!strncasecmp(field->key, "Grp", 3))
            config_omit(site->config, ROOT, "%s", field->key);
    }
    if (!is_root(association))
        record_add_all(site->arena, &record, &association->record);
    return slurm_import_limits(site, &record, association->item);
}

static bool add_association(struct accounts *accounts, struct association *association,
                            cJSON *teams)
{
    const struct association *parent = above(accounts, association);
    cJSON *list = *association->user ? json_get(parent->item, "users") : teams;
    association->item = json_add_object(list ? list : json_add_array(parent->item, "users"), NULL);
    json_add_text(association->item, "name",
                  *association->user ? association->user : association->account);
    if (!*association->user && !is_root(parent))
        json_add_text(association->item, "parent", parent->account);
    if (!*association->user && !is_root(association) && !association->parent)
        config_omit(accounts->site->config, NULL,
                    "the tree of accounts, since no file names their parents: add what "
                    "'sacctmgr dump' or sshare prints");
    return add_standing(accounts, association) && add_limits(accounts, association);
}

bool slurm_import_accounts(struct slurm_site *site)
{
    struct accounts accounts = {site, names_create(site->arena)};
    association_of(&accounts, ROOT, "");
    if (!read_shares(&accounts) || !read_associations(&accounts) || !add_up_children(&accounts))
        return false;
    if (accounts.all.count == 1)
        return true;
    cJSON *teams = json_add_array(site->document, "teams");
    for (size_t i = 0; i < accounts.all.count; i++)
        if (!add_association(&accounts, &accounts.all.items[i], teams))
            return false;
    if (!json_get(teams->child, "users"))
        cJSON_DeleteItemFromArray(teams, 0);
    return true;
}
