#include "traces/telemetry/devices.h"

#include "base/number.h"
#include "cluster/models.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { UNSEEN = -1 };

struct devices *devices_create(struct arena *arena)
{
    struct devices *devices = NEW(arena, struct devices);
    devices->arena = arena;
    devices->keys = names_create(arena);
    return devices;
}

/* The place in `by_key` of a device's name. It is built by hand, since a table asks for each row.
 */
static size_t key_of(struct devices *devices, int host, int label, const char *gpu,
                     const char *instance)
{
    const int numbers[] = {host, label};
    size_t gpu_size = strlen(gpu) + 1;
    size_t size = sizeof numbers + gpu_size + strlen(instance) + 1;
    RESERVE(devices->arena, devices->key, size);
    memcpy(devices->key.items, numbers, sizeof numbers);
    memcpy(devices->key.items + sizeof numbers, gpu, gpu_size);
    memcpy(devices->key.items + sizeof numbers + gpu_size, instance, strlen(instance) + 1);
    for (size_t i = sizeof numbers; i < size; i++)
        devices->key.items[i] = (char)tolower((unsigned char)devices->key.items[i]);
    size_t key = (size_t)names_add_n(devices->keys, devices->key.items, size);
    if (key == devices->by_key.count)
        PUSH(devices->arena, devices->by_key, UNSEEN);
    return key;
}

static int add_device(struct devices *devices, const struct device_name *name)
{
    int64_t index;
    bool has_index = integer_parse(name->index, &index) && index >= 0 && index <= INT_MAX;
    struct device device = {.host = -1,
                            .index = has_index ? (int)index : -1,
                            .is_slice = *name->instance || *name->profile,
                            .pooled = name->pooled,
                            .util_holds_for_slice = name->util_holds_for_slice,
                            .fraction = profile_fraction(name->profile),
                            .seen = {FSIM_NEVER, TIME_UNKNOWN}};
    PUSH(devices->arena, devices->all, device);
    return (int)devices->all.count - 1;
}

static void give_host(struct devices *devices, int number, int host)
{
    while (devices->by_host.count <= (size_t)host)
        PUSH(devices->arena, devices->by_host, (device_numbers){0});
    PUSH(devices->arena, devices->by_host.items[host], number);
    devices->all.items[number].host = host;
}

/* A UUID outranks a place, which a replaced GPU inherits. An index with no host is a place only
 * within one job. */
int devices_number(struct devices *devices, const struct device_name *name)
{
    bool has_uuid = *name->uuid;
    bool has_place = name->host >= 0 && *name->index;
    int label = has_place ? 0 : name->label;
    size_t place = key_of(devices, name->host, label, name->index, name->instance);
    size_t identity = has_uuid ? key_of(devices, INT_MIN, 0, name->uuid, name->instance) : place;
    int *known = devices->by_key.items;
    if (known[identity] == UNSEEN && has_place && known[place] != UNSEEN &&
        !devices->all.items[known[place]].has_uuid)
        known[identity] = known[place];
    if (known[identity] == UNSEEN)
        known[identity] = add_device(devices, name);
    int number = known[identity];
    if (has_place)
        known[place] = number;
    devices->all.items[number].has_uuid |= has_uuid;
    if (devices->all.items[number].host < 0 && name->host >= 0)
        give_host(devices, number, name->host);
    return number;
}

int devices_count_alike(const struct devices *devices, const struct device *device, fsim_span span,
                        int most)
{
    const device_numbers *neighbours = &devices->by_host.items[device->host];
    int count = 0;
    for (size_t i = 0; i < neighbours->count && count <= most; i++) {
        const struct device *other = &devices->all.items[neighbours->items[i]];
        count += other->fraction == device->fraction && other->seen.from < span.to &&
                 other->seen.to >= span.from;
    }
    return count;
}
