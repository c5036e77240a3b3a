#include "cluster/currency.h"

#include "base/error.h"
#include "cluster/sections.h"

#include <string.h>
#include <strings.h>
#include <unistr.h>

enum { LONGEST_NAME = 12 };

/* A code, a sign, or a site's own word, such as credits. */
static bool check_name(const char *name, fsim_error *error)
{
    size_t length = strlen(name);
    bool sound = length && length <= LONGEST_NAME && !u8_check((const uint8_t *)name, length);
    for (const char *at = name; sound && *at; at++)
        sound = (unsigned char)*at > ' ' && !strchr("0123456789|\x7f", *at);
    if (sound)
        return true;
    error_input(error, "'%.100s' is not a currency", name);
    return error_remedy(error, "give one short word or sign, such as EUR, USD or $");
}

bool cluster_read_currency(const struct json_reader *reader, struct cluster *cluster)
{
    const cJSON *item = json_get(reader->root, "currency");
    return json_read_text(reader, item, &cluster->currency) &&
           (!cluster->currency || check_name(cluster->currency, reader->error) ||
            json_blame(reader, item));
}

bool currency_choose(const settings *given, const struct cluster *cluster, const char **currency,
                     fsim_error *error)
{
    const char *named = settings_text(given, "currency");
    const char *stated = cluster ? cluster->currency : NULL;
    *currency = stated ? stated : named;
    if (named && !check_name(named, error))
        return error_prefix(error, "--currency: ");
    if (!named || !stated || !strcasecmp(named, stated))
        return true;
    error_input(error, "--currency is %s, but the cluster file's prices are in %s", named, stated);
    return error_remedy(error, "nothing is converted: give all prices in one currency");
}
