#include "cli/report_folder.h"

#include "base/error.h"
#include "base/folder.h"

#include <string.h>
#include <unistd.h>

bool report_folder_open(const struct invocation *invocation, const char *main_file,
                        struct output_folder **folder, fsim_error *error)
{
    static const char *const OTHERS[][2] = {{"results.json", "a comparison"},
                                            {"inspect.json", "an inspection"},
                                            {"trend.json", "a trend"}};
    const char *path = settings_text(&invocation->given, "output");
    if (!path)
        return true;
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        if (!strcmp(OTHERS[i][0], main_file) ||
            access(folder_path(invocation->arena, path, OTHERS[i][0]), F_OK))
            continue;
        error_input(error, "%s holds %s, whose report.html this would replace", path, OTHERS[i][1]);
        return error_remedy(error, "name another folder with -o");
    }
    *folder = output_folder_open(invocation->arena, path, main_file, error);
    return *folder;
}

bool report_folder_save(struct arena *arena, struct output_folder *folder, const char *main_file,
                        const cJSON *document, const char *page, fsim_error *error)
{
    return output_folder_save(arena, folder, "report.html", page, error) &&
           output_folder_save(arena, folder, main_file,
                              arena_format(arena, "%s\n", json_print(arena, document)), error) &&
           output_folder_commit(folder, error);
}
