#include "study/policy/kueue/patches.h"

#include "base/number.h"
#include "fleetsim/policy.h"
#include "study/policy/kueue/edit.h"
#include "study/policy/kueue/quotas.h"
#include "study/policy/kueue/settings.h"
#include "traces/formats/kube/objects.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define LATEST_API "kueue.x-k8s.io/v1beta2"

/* What a team is in Kueue. */
struct counterpart {
    const char *name;      /* NULL for a namespace */
    const cJSON *original; /* its entry in kueue_objects, or NULL */
    bool is_cohort;
};

struct site {
    struct arena *arena;
    const struct cluster *cluster;
    unsigned traits;
    const text_list *lines;
    struct counterpart *teams;
    struct names *cohort_names;
    const char *version, *gpu;
    text_list *pools;          /* the flavors of each */
    const char *common_cohort; /* of the top teams, if one of them may borrow; else NULL */
    struct kueue_patches result;
};

bool cluster_has_kueue_objects(const struct cluster *cluster)
{
    return cJSON_GetArraySize(json_get(cluster->document, "kueue_objects")) > 0;
}

static double limit_of(fsim_gpus gpus)
{
    return gpus == FSIM_UNLIMITED ? (double)INFINITY : gpus_as_number(gpus);
}

/* Whether its quotas are those of its `flavors`, and not its floor and limits. */
static bool goes_by_flavors(const struct site *site, const fsim_team *team)
{
    return site->traits & FSIM_FOLLOWS_QUEUES && team->flavor_count;
}

static bool may_borrow(const struct site *site, const fsim_team *team)
{
    bool borrows = false;
    for (int i = 0; goes_by_flavors(site, team) && i < team->flavor_count; i++)
        borrows |= team->flavors[i]->gpus && team->flavors[i]->gpus->borrow_limit > 0;
    for (int pool = 0; !goes_by_flavors(site, team) && pool < cluster_quota_pools(site->cluster);
         pool++)
        borrows |= team->quotas[pool]->borrow_limit > 0;
    return borrows;
}

/* As the replay decides it, in policies/kueue/site.c. */
static bool states_quota(const struct site *site, const fsim_team *team)
{
    bool states = team->queue || team->flavor_count;
    for (int pool = 0; pool < cluster_quota_pools(site->cluster); pool++)
        states |= team->quotas[pool]->floor || team->quotas[pool]->borrow_limit != FSIM_UNLIMITED ||
                  team->quotas[pool]->lend_limit != FSIM_UNLIMITED;
    return states;
}

/* One that Kubernetes takes, and that no other cohort has. */
static const char *new_cohort_name(const struct site *site, const char *team)
{
    text_buffer name = {0};
    for (const unsigned char *at = (const unsigned char *)team; *at && name.count < 50; at++)
        if (*at < 128 && isalnum(*at))
            text_append(site->arena, &name, "%s%c",
                        name.count && !(at[-1] < 128 && isalnum(at[-1])) ? "-" : "", tolower(*at));
    const char *stem = name.count ? name.items : "cohort", *free_name = stem;
    for (int number = 2; names_find(site->cohort_names, free_name) >= 0; number++)
        free_name = arena_format(site->arena, "%s-%d", stem, number);
    names_add(site->cohort_names, free_name);
    return free_name;
}

static void match_originals(struct site *site)
{
    const struct cluster *cluster = site->cluster;
    struct names *teams = names_create(site->arena);
    for (size_t i = 0; i < cluster->teams.count; i++)
        names_add(teams, cluster->teams.items[i].name);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, json_get(cluster->document, "kueue_objects")) {
        struct counterpart part = {kube_text(entry, "name"), entry,
                                   !strcmp(kube_text(entry, "kind"), "Cohort")};
        int team = names_find(teams, kube_text(entry, "team"));
        if (part.is_cohort)
            names_add(site->cohort_names, part.name);
        else if (*kube_text(entry, "apiVersion"))
            site->version = kube_text(entry, "apiVersion");
        site->gpu = site->gpu ? site->gpu : quotas_gpu_name(json_get(entry, "spec"));
        if (team >= 0)
            site->teams[team] = part;
        else if (!part.is_cohort || json_get(entry, "spec"))
            text_note(site->arena, &site->result.notes,
                      "The %s %s has no team in the cluster file, and is left as it is.",
                      part.is_cohort ? "Cohort" : "ClusterQueue", part.name);
    }
}

/* A parent that the user has put above queues is a cohort. Children come after their parents. */
static void find_new_cohorts(struct site *site)
{
    bool top_borrows = false;
    for (size_t i = site->cluster->teams.count; i--;) {
        const fsim_team *team = &site->cluster->teams.items[i];
        struct counterpart *parent = team->parent < 0 ? NULL : &site->teams[team->parent];
        if (!site->teams[i].name && states_quota(site, team))
            text_note(site->arena, &site->result.notes,
                      "The team %s has a quota and no ClusterQueue. The patches do not make one.",
                      team->name);
        if (site->teams[i].name && parent && !parent->name)
            *parent = (struct counterpart){
                new_cohort_name(site, site->cluster->teams.items[team->parent].name), NULL, true};
        top_borrows |= site->teams[i].name && !parent && may_borrow(site, team);
    }
    if (top_borrows)
        site->common_cohort = new_cohort_name(site, "all-teams");
}

/* Those in which some team has GPUs of that pool. */
static text_list flavors_of_pool(const struct site *site, int pool)
{
    text_list names = {0};
    for (size_t i = 0; i < site->cluster->teams.count; i++) {
        const fsim_team *team = &site->cluster->teams.items[i];
        for (int at = 0; at < team->flavor_count; at++)
            if (team->flavors[at]->gpus &&
                (!site->cluster->quota_by_model || team->flavors[at]->flavor->model == pool))
                text_note(site->arena, &names, "%s", team->flavors[at]->flavor->name);
    }
    return names;
}

static bool set_by_pool(const struct site *site, const fsim_team *team, const struct quotas *quotas)
{
    bool withholds = site->traits & FSIM_KEEPS_FLOORS &&
                     !(site->traits & (team->serving ? FSIM_LENDS_SERVING : FSIM_LENDS));
    bool is_whole = true;
    for (int pool = 0; pool < cluster_quota_pools(site->cluster); pool++) {
        const fsim_quota *quota = team->quotas[pool];
        fsim_allowance wanted = {gpus_as_number(quota->floor), limit_of(quota->borrow_limit),
                                 withholds ? 0 : limit_of(quota->lend_limit)};
        if (site->pools[pool].count || quota->floor)
            is_whole &= quotas_set(quotas, &site->pools[pool], RESOURCE_GPUS, wanted);
    }
    return is_whole;
}

static bool set_by_flavor(const struct site *site, const fsim_team *team,
                          const struct quotas *quotas)
{
    bool is_whole = true;
    text_list order = {0};
    for (int i = 0; i < team->flavor_count; i++) {
        const fsim_flavor_quota *quota = team->flavors[i];
        const char *name = quota->flavor->name;
        const fsim_allowance *wanted[RESOURCE_COUNT] = {quota->cpus, quota->mem_gb, quota->gpus};
        for (enum resource resource = 0; resource < RESOURCE_COUNT; resource++)
            if (wanted[resource])
                is_whole &= quotas_set(quotas, &(text_list){&name, 1}, resource, *wanted[resource]);
        if (quota->gpus)
            PUSH(site->arena, order, name);
    }
    text_list tried = quotas_gpu_flavors(quotas);
    return is_whole && (quotas->is_cohort || !strcmp(text_join(site->arena, &tried, " "),
                                                     text_join(site->arena, &order, " ")));
}

static const char *parent_key(const struct counterpart *part, const char *version)
{
    if (part->is_cohort)
        return text_ends_with(version, "v1alpha1") ? "parent" : "parentName";
    return text_ends_with(version, "v1beta1") ? "cohort" : "cohortName";
}

static void set_parent(const struct site *site, const struct counterpart *part, const char *version,
                       const char *parent, cJSON *spec)
{
    static const char *const KEYS[] = {"cohortName", "cohort", "parentName", "parent"};
    const char *key = parent_key(part, version);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        key = json_get(spec, KEYS[i]) ? KEYS[i] : key;
    if (strcmp(kube_text(spec, key), parent ? parent : "") != 0)
        edit_set_text(site->arena, spec, key, parent);
}

static void set_weight(struct arena *arena, double shares, cJSON *spec)
{
    double weight;
    if (!quantity_read(json_get(json_get(spec, "fairSharing"), "weight"), &weight,
                       &(fsim_error){0}) ||
        isnan(weight))
        weight = 1;
    if (weight != shares)
        edit_set_text(arena, spec, "fairSharing.weight", number_format(shares).text);
}

static void add_change(struct site *site, const struct counterpart *part, const char *version,
                       const cJSON *spec)
{
    const cJSON *old = json_get(part->original, "spec");
    cJSON *object = json_document(site->arena);
    json_add_text(object, "apiVersion", version);
    json_add_text(object, "kind", part->is_cohort ? "Cohort" : "ClusterQueue");
    json_add_text(json_add_object(object, "metadata"), "name", part->name);
    cJSON *changes = json_add_object(object, "spec");
    edit_diff(cJSON_IsObject(old) ? old : NULL, spec, changes);
    text_list *list = old ? &site->result.patches : &site->result.new_objects;
    if (changes->child)
        PUSH(site->arena, *list, json_print_line(site->arena, object));
}

static void patch_team(struct site *site, size_t index)
{
    const fsim_team *team = &site->cluster->teams.items[index];
    const struct counterpart *part = &site->teams[index];
    const struct counterpart *above = team->parent < 0 ? NULL : &site->teams[team->parent];
    const char *version = kube_text(part->original, "apiVersion");
    const cJSON *old = json_get(part->original, "spec");
    if (above && !above->is_cohort) {
        text_note(site->arena, &site->result.notes,
                  "The team %s is under a ClusterQueue, which Kueue does not allow. It is left as "
                  "it is.",
                  team->name);
        return;
    }
    version = *version ? version : site->version;
    cJSON *spec = cJSON_IsObject(old) ? json_own(site->arena, cJSON_Duplicate(old, true))
                                      : json_document(site->arena);
    const char *parent = above ? above->name : site->common_cohort;
    struct quotas quotas = {site->arena,     spec,  json_get(part->original, "units"), site->gpu,
                            part->is_cohort, parent};
    set_parent(site, part, version, parent, spec);
    set_weight(site->arena, team->shares, spec);
    if (!(goes_by_flavors(site, team) ? set_by_flavor : set_by_pool)(site, team, &quotas))
        text_note(site->arena, &site->result.notes,
                  "The patches do not give %s the flavors that its team has. Change its "
                  "resourceGroups yourself.",
                  part->name);
    quotas_settle(&quotas);
    if (!part->is_cohort)
        queue_settings_apply(site->arena, site->traits & FSIM_FOLLOWS_QUEUES ? team->queue : NULL,
                             site->lines, spec);
    add_change(site, part, version, spec);
}

/* It owns the GPUs that are in nobody's floor. */
static void add_common_cohort(struct site *site)
{
    const struct cluster *cluster = site->cluster;
    struct quotas quotas = {site->arena, json_document(site->arena), NULL, site->gpu, true};
    for (int pool = 0; pool < cluster_quota_pools(cluster); pool++) {
        fsim_allowance spare = {0, INFINITY, INFINITY};
        for (size_t i = 0; i < cluster->nodes.count; i++)
            if (!cluster->quota_by_model || cluster->nodes.items[i].model == pool)
                spare.floor += cluster->nodes.items[i].gpus;
        for (size_t i = 0; i < cluster->teams.count; i++)
            spare.floor -= gpus_as_number(cluster->teams.items[i].quotas[pool]->floor);
        if (spare.floor >= 1)
            quotas_set(&quotas, &site->pools[pool], RESOURCE_GPUS, spare);
    }
    add_change(site, &(struct counterpart){site->common_cohort, NULL, true}, site->version,
               quotas.spec);
}

static void explain(struct site *site)
{
    struct kueue_patches *result = &site->result;
    if (result->patches.count || result->new_objects.count)
        text_note(site->arena, &result->notes,
                  "The patches change the objects as they were imported, so apply all of this "
                  "stack's, and no other's. With -o they are files.");
    else
        text_note(site->arena, &result->notes,
                  "The queues and cohorts stay as they were imported.");
    if (!(site->traits & FSIM_FOLLOWS_QUEUES))
        text_note(site->arena, &result->notes,
                  "This stack did not replay Kueue, which admits jobs before it places them, and "
                  "counts CPUs and memory. Import the patched objects to see what it would do.");
}

struct kueue_patches kueue_patches_of(struct arena *arena, const struct cluster *cluster,
                                      unsigned traits, const text_list *lines)
{
    struct site site = {arena,
                        cluster,
                        traits,
                        lines,
                        NEW_ARRAY(arena, struct counterpart, cluster->teams.count),
                        names_create(arena),
                        LATEST_API};
    if (!(traits & (FSIM_FOLLOWS_QUEUES | FSIM_KEEPS_FLOORS))) {
        text_note(arena, &site.result.notes,
                  "This stack ignores the queues' quotas, so there are no patches to them.");
        return site.result;
    }
    match_originals(&site);
    site.gpu = site.gpu ? site.gpu : "nvidia.com/gpu";
    site.pools = NEW_ARRAY(arena, text_list, cluster_quota_pools(cluster));
    for (int pool = 0; pool < cluster_quota_pools(cluster); pool++)
        site.pools[pool] = flavors_of_pool(&site, pool);
    find_new_cohorts(&site);
    if (site.common_cohort)
        add_common_cohort(&site);
    for (size_t i = 0; i < cluster->teams.count; i++)
        if (site.teams[i].name)
            patch_team(&site, i);
    const char *configuration =
        json_print_line(arena, configuration_of(arena, site.version, lines));
    PUSH(arena, site.result.configuration, configuration);
    explain(&site);
    return site.result;
}
