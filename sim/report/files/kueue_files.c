#include "report/files/kueue_files.h"

#include "base/names.h"
#include "study/policy/deployment.h"

#include <ctype.h>

static const struct {
    const char *target, *folder;
} PLACES[] = {
    {DEPLOYMENT_NEW_OBJECTS, "new/"},
    {DEPLOYMENT_PATCHES, "patches/"},
    {DEPLOYMENT_CONFIGURATION, ""},
};

/* As in clusterqueue-a.json. A name may be longer than a file's, or edited into anything. */
static const char *file_name(struct arena *arena, const cJSON *object, struct names *taken)
{
    const char *kind = json_text(object, "kind");
    const char *name = json_text(json_get(object, "metadata"), "name");
    char *stem = arena_format(arena, "%.20s%s%.100s", kind ? kind : "object", name ? "-" : "",
                              name ? name : "");
    for (unsigned char *at = (unsigned char *)stem; *at; at++)
        *at = (unsigned char)(*at < 128 && isalnum(*at) ? tolower(*at) : '-');
    int known = names_count(taken);
    bool is_new = names_add(taken, stem) == known;
    if (!is_new)
        names_add(taken, stem = arena_format(arena, "%s_%d", stem, known));
    return arena_format(arena, "%s.json", stem);
}

static bool write_policy(struct arena *arena, const struct output_folder *folder,
                         const struct policy_result *policy, fsim_error *error)
{
    struct names *taken = names_create(arena);
    for (size_t place = 0; place < COUNT_OF(PLACES); place++) {
        text_list lines = policy_lines(policy, PLACES[place].target);
        for (size_t i = 0; i < lines.count; i++) {
            const cJSON *object = json_own(arena, cJSON_Parse(lines.items[i]));
            const char *path = arena_format(arena, "%s/kueue/%s%s", policy->label,
                                            PLACES[place].folder, file_name(arena, object, taken));
            if (!output_folder_save(arena, folder, path,
                                    arena_format(arena, "%s\n", json_print(arena, object)), error))
                return false;
        }
    }
    return true;
}

bool kueue_files_write(struct arena *arena, const struct output_folder *folder,
                       const struct results *results, fsim_error *error)
{
    EACH_POLICY (results, policy)
        if (!write_policy(arena, folder, policy, error))
            return false;
    return true;
}
