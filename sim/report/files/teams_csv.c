#include "report/files/teams_csv.h"

#include "base/csv_writer.h"

static const char *const COLUMNS[] = {"policy",
                                      "team",
                                      "department",
                                      "parent",
                                      "gpu_hours", /* from here as enum charge */
                                      "busy_gpu_hours",
                                      "idle_gpu_hours",
                                      "headroom_gpu_hours",
                                      "overhead_gpu_hours",
                                      "unmeasured_gpu_hours",
                                      "cost",
                                      "idle_cost",
                                      "currency",
                                      NULL};

static void put_team(struct csv_writer *writer, const struct showback *showback,
                     const struct account *team, const char *currency)
{
    const struct account *department = account_department(team, showback->first_depth);
    csv_put_text(writer, showback->policy ? showback->policy : "recorded");
    csv_put_text(writer, team->given_name);
    csv_put_text(writer, department ? department->given_name : NULL);
    csv_put_text(writer, team->parent ? team->parent->given_name : NULL);
    for (enum charge charge = 0; charge < CHARGES; charge++)
        csv_put_rounded(writer, showback_charge(showback, team, charge));
    csv_put_text(writer, showback->priced ? currency : NULL);
    csv_end_row(writer);
}

bool teams_csv_write(struct arena *arena, const struct output_folder *folder,
                     const showback_list *showbacks, const char *currency, fsim_error *error)
{
    struct output *output = output_folder_file(arena, folder, "teams.csv", error);
    if (!output)
        return false;
    struct csv_writer *writer = csv_writer_create(arena, output);
    csv_put_row(writer, COLUMNS);
    for (size_t i = 0; i < showbacks->count; i++)
        for (size_t j = 0; j < showbacks->items[i]->teams.count; j++)
            put_team(writer, showbacks->items[i], showbacks->items[i]->teams.items[j], currency);
    return csv_writer_close(writer, error);
}
