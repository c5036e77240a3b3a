/* Who pays, as results.json and advice.json have it. */
#include "base/json.h"
#include "study/results/payers.h"

static const char *const KEYS[BURDENS] = {
    "unserved_jobs", "unserved_gpu_hours", "evictions", "lost_gpu_hours", "expiries",
    "interruptions", "slowed_jobs",        "mean_wait", "p95_wait",       "longest_wait"};

static void write_payer(const struct payer *payer, cJSON *object)
{
    json_add_number(object, "jobs", payer->jobs);
    for (enum burden burden = 0; burden < BURDENS; burden++)
        json_add_number(object, KEYS[burden], payer->rises[burden].by);
    for (size_t i = 0; i < payer->modules.count; i++)
        json_add_number(object, payer->modules.items[i].path, payer->modules.items[i].rise.by);
    cJSON *before = json_add_object(object, "before");
    for (enum burden burden = 0; burden < BURDENS; burden++)
        if (payer->rises[burden].by > 0)
            json_add_number(before, KEYS[burden], payer->rises[burden].from);
    for (size_t i = 0; i < payer->modules.count; i++)
        json_add_number(before, payer->modules.items[i].path, payer->modules.items[i].rise.from);
}

static void write_list(const payer_list *payers, const char *name_key, cJSON *list)
{
    for (size_t i = 0; i < payers->count; i++) {
        cJSON *object = json_add_object(list, NULL);
        json_add_text(object, name_key, payers->items[i].name);
        write_payer(&payers->items[i], object);
    }
}

void payers_write(const struct payers *payers, cJSON *parent)
{
    write_payer(&payers->all, json_add_object(parent, "added_costs"));
    write_list(&payers->teams, "team", json_add_array(parent, "who_pays"));
    write_list(&payers->users, "user", json_add_array(parent, "who_pays_by_user"));
}

static struct rise read_rise(const cJSON *object, const char *key)
{
    return (struct rise){fmax(0, json_number(object, key)),
                         fmax(0, json_number(json_get(object, "before"), key))};
}

static struct payer read_payer(struct arena *arena, const cJSON *object, const char *name)
{
    struct payer payer = {name ? name : "", json_number(object, "jobs")};
    for (enum burden burden = 0; burden < BURDENS; burden++)
        payer.rises[burden] = read_rise(object, KEYS[burden]);
    const cJSON *item;
    cJSON_ArrayForEach (item, object)
        if (item->string && text_starts_with(item->string, "modules."))
            PUSH(arena, payer.modules,
                 (struct module_rise){
                     item->string,
                     {json_number(object, item->string), read_rise(object, item->string).from}});
    return payer;
}

static payer_list read_list(struct arena *arena, const cJSON *list, const char *name_key)
{
    payer_list payers = {0};
    const cJSON *object;
    cJSON_ArrayForEach (object, list)
        PUSH(arena, payers, read_payer(arena, object, json_text(object, name_key)));
    return payers;
}

struct payers payers_read(struct arena *arena, const cJSON *parent)
{
    return (struct payers){read_payer(arena, json_get(parent, "added_costs"), NULL),
                           read_list(arena, json_get(parent, "who_pays"), "team"),
                           read_list(arena, json_get(parent, "who_pays_by_user"), "user")};
}
