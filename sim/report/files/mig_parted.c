#include "report/files/mig_parted.h"

#include "study/results/results.h"

char *mig_parted_text(struct arena *arena, const cJSON *policy)
{
    text_list lines = results_notes(arena, json_get(policy, "deployment"), "mig-parted");
    return lines.count ? arena_format(arena, "%s\n", text_join(arena, &lines, "\n")) : NULL;
}

bool mig_parted_write(struct arena *arena, const struct output_folder *folder, const cJSON *results,
                      fsim_error *error)
{
    const cJSON *policy;
    cJSON_ArrayForEach (policy, json_get(results, "policies")) {
        const char *text = mig_parted_text(arena, policy);
        const char *name = arena_format(arena, "%s/mig-parted.yaml", json_text(policy, "label"));
        if (text && !output_folder_save(arena, folder, name, text, error))
            return false;
    }
    return true;
}
