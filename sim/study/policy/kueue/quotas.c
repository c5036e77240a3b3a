#include "study/policy/kueue/quotas.h"

#include "base/number.h"
#include "study/policy/kueue/edit.h"
#include "traces/formats/kube/objects.h"

#include <math.h>
#include <string.h>

#define NOMINAL "nominalQuota"
#define BORROWING "borrowingLimit"
#define LENDING "lendingLimit"

/* One resource of one flavor. */
struct entry {
    cJSON *item;
    const char *flavor;
    enum resource resource;
    double unit; /* in GPUs, CPUs or gigabytes */
};

typedef VECTOR(struct entry) entry_list;

static entry_list entries_of(const struct quotas *quotas)
{
    entry_list entries = {0};
    cJSON *group, *flavor, *item;
    cJSON_ArrayForEach (group, json_get(quotas->spec, "resourceGroups"))
        cJSON_ArrayForEach (flavor, json_get(group, "flavors"))
            cJSON_ArrayForEach (item, json_get(flavor, "resources")) {
                const char *name = kube_text(item, "name");
                struct gpu_resource gpu = gpu_resource_named(name);
                struct entry entry = {item, kube_text(flavor, "name"), resource_named(name, &gpu)};
                entry.unit = json_number(json_get(quotas->units, entry.flavor), name);
                if (isnan(entry.unit))
                    entry.unit = entry.resource == RESOURCE_BYTES ? 0x1p-30 : 1;
                entry.resource = entry.unit > 0 ? entry.resource : RESOURCE_COUNT;
                if (cJSON_IsObject(item))
                    PUSH(quotas->arena, entries, entry);
            }
    return entries;
}

static entry_list entries_in(const struct quotas *quotas, const text_list *flavors,
                             enum resource resource)
{
    entry_list all = entries_of(quotas), chosen = {0};
    for (size_t i = 0; i < all.count; i++)
        for (size_t at = 0; all.items[i].resource == resource && at < flavors->count; at++)
            if (!strcmp(all.items[i].flavor, flavors->items[at]))
                PUSH(quotas->arena, chosen, all.items[i]);
    return chosen;
}

/* INFINITY if it is unstated. */
static double amount_of(const struct entry *entry, const char *key)
{
    double amount;
    bool is_stated = quantity_read(json_get(entry->item, key), &amount, &(fsim_error){0});
    return is_stated && !isnan(amount) ? amount * entry->unit : (double)INFINITY;
}

/* Nobody lends more than it has. */
static double binding(const struct entry *entry, const char *key)
{
    return strcmp(key, LENDING) ? amount_of(entry, key)
                                : fmin(amount_of(entry, key), amount_of(entry, NOMINAL));
}

static double total_of(const entry_list *entries, const char *key)
{
    double total = 0;
    for (size_t i = 0; i < entries->count; i++)
        total += binding(&entries->items[i], key);
    return total;
}

/* An import cuts down the huge quotas that sites write to mean no limit. */
static bool are_alike(double a, double b)
{
    return a == b || fabs(a - b) < 1e-6 || (isfinite(a) && isfinite(b) && fmin(a, b) >= GPU_LIMIT);
}

static const char *spell(struct arena *arena, const struct entry *entry, double amount)
{
    bool is_whole = amount == floor(amount);
    if (isinf(amount))
        return NULL;
    if (entry->resource == RESOURCE_BYTES)
        return arena_format(arena, is_whole ? "%.0fGi" : "%.0fMi", amount * (is_whole ? 1 : 1024));
    if (entry->resource == RESOURCE_CPUS && !is_whole)
        return arena_format(arena, "%.0fm", amount * 1000);
    return arena_format(arena, "%.0f", amount / entry->unit);
}

/* GPUs and slices come whole, so each entry takes what it can of its part and of what is left. */
static void share_out(const struct quotas *quotas, const entry_list *entries, const char *key,
                      double wanted)
{
    double total = total_of(entries, NOMINAL), left = wanted;
    double *amounts = NEW_ARRAY(quotas->arena, double, entries->count);
    for (int pass = 0; pass < 2 && isfinite(wanted); pass++) {
        for (size_t i = 0; i < entries->count; i++) {
            const struct entry *entry = &entries->items[i];
            bool is_shared = !pass && total > 0 && isfinite(total);
            double part = is_shared ? wanted * amount_of(entry, NOMINAL) / total : left;
            if (entry->resource == RESOURCE_GPUS)
                part = floor(part / entry->unit + 1e-6) * entry->unit;
            amounts[i] += part;
            left = fmax(left - part, 0);
        }
    }
    for (size_t i = 0; i < entries->count; i++)
        edit_set_text(
            quotas->arena, entries->items[i].item, key,
            spell(quotas->arena, &entries->items[i], isinf(wanted) ? wanted : amounts[i]));
}

static cJSON *named_in(const cJSON *list, const char *name)
{
    cJSON *item;
    cJSON_ArrayForEach (item, list)
        if (!strcmp(cJSON_IsObject(item) ? kube_text(item, "name") : kube_text_of(item), name))
            break;
    return item;
}

static cJSON *list_in(cJSON *parent, const char *key)
{
    return json_get(parent, key) ? json_get(parent, key) : json_add_array(parent, key);
}

/* A resource is in one group only, and so is a flavor. Each flavor lists all its group's. */
static bool add_entry(const struct quotas *quotas, const char *flavor, const char *resource)
{
    cJSON *groups = list_in(quotas->spec, "resourceGroups"), *home = NULL, *each;
    cJSON_ArrayForEach (each, groups) {
        if (!named_in(json_get(each, "flavors"), flavor) &&
            !named_in(json_get(each, "coveredResources"), resource))
            continue;
        if (home)
            return false;
        home = each;
    }
    home = home ? home : json_add_object(groups, NULL);
    cJSON *covered = list_in(home, "coveredResources"), *flavors = list_in(home, "flavors");
    if (!named_in(covered, resource))
        json_add_text(covered, NULL, resource);
    if (!named_in(flavors, flavor))
        json_add_text(json_add_object(flavors, NULL), "name", flavor);
    const cJSON *name;
    cJSON_ArrayForEach (each, flavors)
        cJSON_ArrayForEach (name, covered) {
            if (named_in(json_get(each, "resources"), kube_text_of(name)))
                continue;
            cJSON *entry = json_add_object(list_in(each, "resources"), NULL);
            json_add_text(entry, "name", kube_text_of(name));
            json_add_text(entry, NOMINAL, "0");
        }
    return true;
}

/* A queue has none of a flavor that it does not list. A cohort passes on whatever is asked. */
static bool needs_an_entry(const struct quotas *quotas, fsim_allowance wanted)
{
    if (wanted.floor > 0 || !quotas->has_parent)
        return wanted.floor > 0;
    return quotas->is_cohort ? isfinite(wanted.borrow_limit) : wanted.borrow_limit > 0;
}

bool quotas_set(const struct quotas *quotas, const text_list *flavors, enum resource resource,
                fsim_allowance wanted)
{
    const char *const names[RESOURCE_COUNT] = {"cpu", "memory", quotas->gpu};
    if (!entries_in(quotas, flavors, resource).count && needs_an_entry(quotas, wanted) &&
        (!flavors->count || !add_entry(quotas, flavors->items[0], names[resource])))
        return false;
    entry_list entries = entries_in(quotas, flavors, resource);
    if (!are_alike(total_of(&entries, NOMINAL), wanted.floor))
        share_out(quotas, &entries, NOMINAL, wanted.floor);
    if (!are_alike(total_of(&entries, BORROWING), wanted.borrow_limit))
        share_out(quotas, &entries, BORROWING, wanted.borrow_limit);
    if (!are_alike(total_of(&entries, LENDING), fmin(wanted.lend_limit, wanted.floor)))
        share_out(quotas, &entries, LENDING, wanted.lend_limit);
    return true;
}

void quotas_settle(const struct quotas *quotas)
{
    entry_list entries = entries_of(quotas);
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = &entries.items[i];
        if (!quotas->has_parent)
            edit_set(quotas->arena, entry->item, BORROWING, NULL);
        if (!quotas->has_parent ||
            (!quotas->is_cohort && amount_of(entry, LENDING) > amount_of(entry, NOMINAL)))
            edit_set(quotas->arena, entry->item, LENDING, NULL);
    }
}

text_list quotas_gpu_flavors(const struct quotas *quotas)
{
    entry_list entries = entries_of(quotas);
    text_list flavors = {0};
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].resource == RESOURCE_GPUS)
            text_note(quotas->arena, &flavors, "%s", entries.items[i].flavor);
    return flavors;
}

const char *quotas_gpu_name(const cJSON *spec)
{
    const cJSON *group, *name;
    cJSON_ArrayForEach (group, json_get(spec, "resourceGroups"))
        cJSON_ArrayForEach (name, json_get(group, "coveredResources"))
            if (text_ends_with(kube_text_of(name), ".com/gpu"))
                return name->valuestring;
    return NULL;
}
