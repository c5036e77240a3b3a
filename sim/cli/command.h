/* What a command is, and what main gives it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/json.h"
#include "base/settings.h"

enum { MAX_OPTION_TABLES = 10 };

struct invocation {
    struct arena *arena;
    text_list words; /* the command line as typed, from the command's name on */
    text_list operands;
    settings given;
    bool target_missed; /* set by the command, for exit status 1 */
};

struct command {
    const char *name;
    const char *operands; /* as in the usage line: "TRACE..." */
    size_t least_operands, most_operands;
    const char *summary;
    const char *examples; /* whole lines, indented by two spaces */
    const struct option_spec *options[MAX_OPTION_TABLES];
    bool (*run)(struct invocation *invocation, fsim_error *error);
};

/* Fills in the operands and the settings. Every command takes --help and --quiet. */
bool command_parse(const struct command *command, int count, char **words,
                   struct invocation *invocation, fsim_error *error);

void command_print_help(const struct command *command);

/* Whether two paths, either of which may be NULL, are the same or lead to one regular file. */
bool command_same_file(const char *a, const char *b);

/* Refuses an output that would replace that input. Either may be NULL. */
bool command_spares_input(const char *output, const char *input, fsim_error *error);

/* To standard error, unless --quiet was given. */
void command_warn(const struct invocation *invocation, const text_list *warnings);

#endif
