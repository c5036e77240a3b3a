#include "report/files/mig_parted.h"

char *mig_parted_text(struct arena *arena, const struct policy_result *policy)
{
    text_list lines = policy_lines(policy, "mig-parted");
    return lines.count ? arena_format(arena, "%s\n", text_join(arena, &lines, "\n")) : NULL;
}

bool mig_parted_write(struct arena *arena, const struct output_folder *folder,
                      const struct results *results, fsim_error *error)
{
    EACH_POLICY (results, policy) {
        const char *text = mig_parted_text(arena, policy);
        const char *name = arena_format(arena, "%s/mig-parted.yaml", policy->label);
        if (text && !output_folder_save(arena, folder, name, text, error))
            return false;
    }
    return true;
}
