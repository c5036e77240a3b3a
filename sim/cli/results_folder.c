#include "cli/results_folder.h"

#include "report/files/kueue_files.h"
#include "report/files/mig_parted.h"
#include "report/files/summary_csv.h"
#include "report/files/teams_csv.h"

bool results_folder_save(struct arena *arena, struct output_folder *folder,
                         const struct results *results, showback_list showbacks, const char *page,
                         fsim_error *error)
{
    struct output *summary = output_folder_file(arena, folder, "summary.csv", error);
    return summary && summary_csv_write(arena, summary, results, error) &&
           teams_csv_write(arena, folder, &showbacks, results->about->currency, error) &&
           mig_parted_write(arena, folder, results, error) &&
           kueue_files_write(arena, folder, results, error) &&
           output_folder_save(arena, folder, "results.json",
                              arena_format(arena, "%s\n", json_print(arena, results->json)),
                              error) &&
           output_folder_save(arena, folder, "report.html", page, error) &&
           output_folder_commit(folder, error);
}
