#include "cluster/models.h"

#include "base/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool name_covers(const char *wanted, const char *name)
{
    size_t length = strlen(wanted);
    return !strncasecmp(wanted, name, length) && (!name[length] || name[length] == '-');
}

bool model_serves(const fsim_model *model, const char *wanted)
{
    for (int i = 0; i < model->replaces_count; i++)
        if (name_covers(wanted, model->replaces[i]))
            return true;
    return name_covers(wanted, model->name);
}

bool profile_begins(const char *text)
{
    if (*text < '1' || *text > '0' + FSIM_MAX_SLICES || strncasecmp(text + 1, "g.", 2) != 0)
        return false;
    size_t digits = strspn(text + 3, "0123456789");
    return digits && !strncasecmp(text + 3 + digits, "gb", 2);
}

struct profile_name profile_read(const char *name)
{
    const char *at = name;
    while (*at && !(profile_begins(at) && (at == name || !isalnum((unsigned char)at[-1]))))
        at++;
    if (!*at)
        return (struct profile_name){0};
    struct profile_name read = {at, *at - '0', strtod(at + 3, NULL), .prefix = (size_t)(at - name)};
    if (read.prefix >= 3 && isdigit((unsigned char)at[-3]) && !strncasecmp(at - 2, "c.", 2)) {
        read.instance = at[-3] - '0';
        read.prefix -= 3;
    }
    read.prefix -= read.prefix > 0;
    return read;
}

/* Usable memory is up to an eighth below the nominal, and boards of one model differ a little. */
bool memory_is_about(double stated, double nominal)
{
    return stated >= 0.88 * nominal && stated <= 1.05 * nominal;
}

static const fsim_profile *find_profile(const fsim_model *model, struct profile_name name,
                                        bool exactly)
{
    for (int i = 0; i < model->profile_count; i++) {
        const fsim_profile *profile = model->profiles[i];
        if (profile->compute == name.compute &&
            (exactly ? name.memory_gb == profile->memory_gb
                     : memory_is_about(name.memory_gb, profile->memory_gb)))
            return profile;
    }
    return NULL;
}

const fsim_profile *model_profile(const fsim_model *model, const char *name)
{
    struct profile_name read = profile_read(name);
    const fsim_profile *exact = find_profile(model, read, true);
    const fsim_profile *near = exact ? NULL : find_profile(model, read, false);
    const fsim_model *other;
    for (size_t i = 0; near && (other = catalogue_at(&(struct catalogue){0}, i)); i++)
        if (find_profile(other, read, true))
            return NULL;
    return exact ? exact : near;
}

int model_profile_index(const fsim_model *model, const char *name)
{
    const fsim_profile *profile = model_profile(model, name);
    int index = model->profile_count - 1;
    while (index >= 0 && model->profiles[index] != profile)
        index--;
    return index;
}

/* Tries high starts first: a 3g slice at start 0 strands a compute slice. */
static bool position_from(fsim_layout *layout, int index, unsigned used)
{
    if (index == layout->count)
        return true;
    const fsim_profile *profile = layout->slices[index].profile;
    for (int start = FSIM_MAX_SLICES - 1; start >= 0; start--) {
        unsigned cells = profile_cells(profile, start);
        layout->slices[index].start = start;
        if (profile->starts >> start & 1 && !(cells & used) &&
            position_from(layout, index + 1, used | cells))
            return true;
    }
    return false;
}

static bool refuse_profile(const fsim_model *model, const char *name, fsim_error *error)
{
    const char *names[MOST_PROFILES];
    text_list known = {names, 0, 0};
    for (int i = 0; i < model->profile_count; i++)
        names[known.count++] = model->profiles[i]->name;
    text_unknown(error, "MIG profile", name, &known);
    return error_prefix(error, "in the layout for %s: ", model->name);
}

bool layout_arrange(const fsim_model *model, const text_list *profiles, fsim_layout *layout,
                    fsim_error *error)
{
    if (!model->profile_count) {
        error_input(error, "the GPU model '%s' has no MIG layouts", model->name);
        return error_remedy(error, "name a built-in model that has MIG, or give this one its "
                                   "\"slices\" and \"profiles\" under \"models\"");
    }
    *layout = (fsim_layout){0};
    for (size_t i = 0; i < profiles->count && i < FSIM_MAX_SLICES; i++) {
        const fsim_profile *profile = model_profile(model, profiles->items[i]);
        if (!profile)
            return refuse_profile(model, profiles->items[i], error);
        layout->slices[layout->count++].profile = profile;
    }
    if (profiles->count && profiles->count <= FSIM_MAX_SLICES && position_from(layout, 0, 0))
        return true;
    error_input(error, "the MIG layout's %zu slices have no legal positions on one %s",
                profiles->count, model->name);
    return error_remedy(error, "a slice needs its own memory slices as well as its compute; "
                               "leave one out, or take smaller ones");
}
