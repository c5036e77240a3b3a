/* A model's `slices` and `profiles`. The profiles' names tell their widths and their starts. */
#include "base/error.h"
#include "cluster/models.h"
#include "cluster/sections.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DIES = 64 };

static int smallest_first(const void *first, const void *second)
{
    const fsim_profile *a = first;
    const fsim_profile *b = second;
    if (a->compute != b->compute)
        return a->compute - b->compute;
    return (a->memory_gb > b->memory_gb) - (a->memory_gb < b->memory_gb);
}

/* A slice starts at a multiple of its width. A GPU of seven compute slices has eight of memory. */
static void place(fsim_profile *profile, const fsim_profile *whole)
{
    int cells = whole->compute + (whole->compute == FSIM_MAX_SLICES);
    double share = fmin(profile->memory_gb / whole->memory_gb, 1);
    profile->width = (int)fmax(round(share * cells), profile->compute);
    for (int start = 0;
         start + profile->width <= cells && start + profile->compute <= whole->compute;
         start += profile->width)
        profile->starts |= 1U << start;
    profile->fraction = profile->compute * FSIM_GPU / whole->compute;
}

static bool read_names(const struct json_reader *reader, const cJSON *item, const text_list *names,
                       fsim_profile *profiles)
{
    if (names->count > MOST_PROFILES)
        return json_refuse(reader, item, "passes the limit of %d profiles", MOST_PROFILES);
    for (size_t i = 0; i < names->count; i++) {
        struct profile_name name = profile_read(names->items[i]);
        if (!name.compute || name.memory_gb < 1 || name.memory_gb > 1e6)
            return json_refuse(reader, item, "'%.100s' is no profile's name, such as 1g.10gb",
                               names->items[i]);
        profiles[i] =
            (fsim_profile){arena_format(reader->arena, "%dg.%.0fgb", name.compute, name.memory_gb),
                           name.compute, .memory_gb = name.memory_gb};
    }
    qsort(profiles, names->count, sizeof *profiles, smallest_first);
    for (size_t i = 1; i < names->count; i++)
        if (!smallest_first(&profiles[i - 1], &profiles[i]))
            return json_refuse(reader, item, "%s is given twice", profiles[i].name);
    return true;
}

bool cluster_read_geometry(const struct json_reader *reader, const cJSON *entry, fsim_model *model)
{
    const cJSON *item = json_get(entry, "profiles");
    text_list names = {0};
    if (!json_read_integer(reader, json_get(entry, "slices"), 1, MOST_DIES, &model->slices) ||
        !json_read_texts(reader, item, &names))
        return false;
    if (names.count) {
        fsim_profile *profiles = NEW_ARRAY(reader->arena, fsim_profile, names.count);
        const fsim_profile **each = NEW_ARRAY(reader->arena, const fsim_profile *, names.count);
        if (!read_names(reader, item, &names, profiles))
            return false;
        for (size_t i = 0; i < names.count; i++) {
            place(&profiles[i], &profiles[names.count - 1]);
            each[i] = &profiles[i];
        }
        model->profiles = each;
        model->profile_count = (int)names.count;
    }
    if (!model->profile_count)
        return true;
    const fsim_profile *whole = model->profiles[model->profile_count - 1];
    if (isnan(model->memory_gb))
        model->memory_gb = whole->memory_gb;
    if (whole->compute == model->slices)
        return true;
    json_refuse(reader, entry, "\"slices\" must be that of the largest profile, %s", whole->name);
    return error_remedy(reader->error, "give the GPU's compute \"slices\", and among its "
                                       "\"profiles\" the one that is the whole GPU");
}
