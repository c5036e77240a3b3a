/* The folder of -o, for a command that writes a JSON file and a report.html. */
#ifndef CLI_REPORT_FOLDER_H
#define CLI_REPORT_FOLDER_H

#include "base/output_folder.h"
#include "cli/command.h"

/* `folder` stays NULL without -o. Refuses one that holds another command's report. */
bool report_folder_open(const struct invocation *invocation, const char *main_file,
                        struct output_folder **folder, fsim_error *error);

bool report_folder_save(struct arena *arena, struct output_folder *folder, const char *main_file,
                        const cJSON *document, const char *page, fsim_error *error);

#endif
