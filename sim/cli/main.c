#include "base/error.h"
#include "base/guard.h"
#include "cli/command.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

static const struct command *const COMMANDS[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

struct program {
    int count;
    char **words;
    struct invocation invocation;
};

static void print_overview(FILE *out)
{
    fputs("Usage: fleetsim COMMAND [OPTION]...\n\n"
          "Simulate a GPU cluster's past jobs under other scheduling policies, to see what to "
          "change.\n\nCommands:\n",
          out);
    for (const struct command *const *command = COMMANDS; *command; command++)
        fprintf(out, "  %-14s%s\n", (*command)->name, (*command)->summary);
    fputs(
        "\nOn your own cluster:\n"
        "  fleetsim collect -o site\n"
        "  fleetsim validate site\n"
        "  fleetsim advise site -o advice\n"
        "\nOn a made-up one:\n"
        "  fleetsim generate -o demo\n"
        "  fleetsim compare demo/trace.csv -c demo/cluster.json -o results\n\n"
        "'fleetsim COMMAND --help' shows a command's options; 'fleetsim --version' the version.\n",
        out);
}

static const struct command *find_command(struct arena *arena, const char *name, fsim_error *error)
{
    text_list known = {0};
    for (const struct command *const *command = COMMANDS; *command; command++) {
        if (!strcmp((*command)->name, name))
            return *command;
        PUSH(arena, known, (*command)->name);
    }
    PUSH(arena, known, "--help");
    PUSH(arena, known, "--version");
    text_unknown(error, "command", name, &known);
    return NULL;
}

static bool dispatch(struct program *program, fsim_error *error)
{
    if (!program->count) {
        print_overview(stderr);
        return error_input(error, "no command was given");
    }
    const char *name = program->words[0];
    bool wants_help = !strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help");
    if (wants_help && program->count == 1) {
        print_overview(stdout);
        return true;
    }
    if (!strcmp(name, "--version")) {
        puts("fleetsim " FSIM_VERSION);
        return true;
    }
    struct invocation *invocation = &program->invocation;
    const struct command *command =
        find_command(invocation->arena, program->words[wants_help], error);
    if (!command ||
        (!wants_help && !command_parse(command, program->count, program->words, invocation, error)))
        return false;
    if (!wants_help && !settings_switch(&invocation->given, "help"))
        return command->run(invocation, error);
    command_print_help(command);
    return true;
}

static bool run(void *program, fsim_error *error)
{
    if (!dispatch(program, error))
        return false;
    if (fflush(stdout) || ferror(stdout))
        return error_failure(error, "cannot write to standard output: %s", strerror(errno));
    return true;
}

struct complaint {
    struct arena *arena;
    const fsim_error *error;
};

static bool complain(void *context, fsim_error *unused)
{
    (void)unused;
    const struct complaint *complaint = context;
    const fsim_error *error = complaint->error;
    const char *place = error->file;
    if (*place && error->line)
        place = arena_format(complaint->arena, "%s:%ld", error->file, error->line);
    fprintf(stderr, "fleetsim: %s%s%s\n", text_printable(complaint->arena, place),
            *place ? ": " : "", text_printable(complaint->arena, error->cause));
    if (*error->remedy)
        fprintf(stderr, "  %s\n", text_printable(complaint->arena, error->remedy));
    return true;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then reported as a full disk is */
    struct arena *arena = arena_create();
    struct program program = {argc - 1, argv + 1, {.arena = arena}};
    fsim_error error = {.status = FSIM_FAILED};
    bool done = arena && guard_run(run, &program, &error);
    fsim_error second;
    if (!done && !(arena && guard_run(complain, &(struct complaint){arena, &error}, &second)))
        fputs("fleetsim: out of memory\n", stderr);
    arena_destroy(arena);
    return done ? program.invocation.target_missed : (int)error.status;
}
