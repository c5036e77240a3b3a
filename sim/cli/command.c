#include "cli/command.h"

#include "base/error.h"
#include "study/results/results.h"
#include "traces/load.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_CODE = 256, HELP_COLUMN = 28 };

static const struct option_spec COMMON_OPTIONS[] = {
    {"quiet", 'q', NULL, "print no warnings and no progress"},
    {"help", 'h', NULL, "show this help"},
    {0},
};

struct grammar {
    VECTOR(const struct option_spec *) specs;
    VECTOR(struct option) long_options;
    text_buffer letters;
    text_list spellings;
};

static void add_table(struct arena *arena, struct grammar *grammar, const struct option_spec *spec)
{
    for (; spec && spec->name; spec++) {
        struct option option = {spec->name, spec->value ? required_argument : no_argument, NULL,
                                spec->letter ? spec->letter
                                             : FIRST_CODE + (int)grammar->specs.count};
        PUSH(arena, grammar->long_options, option);
        PUSH(arena, grammar->specs, spec);
        PUSH(arena, grammar->spellings, arena_format(arena, "--%s", spec->name));
        if (spec->letter)
            text_append(arena, &grammar->letters, "%c%s", spec->letter, spec->value ? ":" : "");
    }
}

static struct grammar grammar_of(struct arena *arena, const struct command *command)
{
    struct grammar grammar = {0};
    text_append(arena, &grammar.letters, "-:"); /* operands in place, and no messages */
    for (size_t i = 0; i < MAX_OPTION_TABLES; i++)
        add_table(arena, &grammar, command->options[i]);
    add_table(arena, &grammar, COMMON_OPTIONS);
    PUSH(arena, grammar.long_options, (struct option){0});
    return grammar;
}

static const struct option_spec *spec_of(const struct grammar *grammar, int code)
{
    for (size_t i = 0; i < grammar->specs.count; i++)
        if (grammar->long_options.items[i].val == code)
            return grammar->specs.items[i];
    return NULL;
}

/* getopt accepts any unique beginning of a name, which a later option could make ambiguous. */
static bool spelt_out(const struct option_spec *spec, const char *typed)
{
    return !text_starts_with(typed, "--") || !strcmp(typed + 2, spec->name);
}

static bool refuse_option(const struct command *command, const struct grammar *grammar,
                          const char *typed, fsim_error *error)
{
    text_unknown(error, "option", typed, &grammar->spellings);
    return !*error->remedy && error_remedy(error, "see 'fleetsim %s --help'", command->name);
}

static bool check_operands(const struct command *command, const struct invocation *invocation,
                           fsim_error *error)
{
    const text_list *operands = &invocation->operands;
    if (operands->count < command->least_operands)
        error_input(error, "%s needs %s", command->name, command->operands);
    else if (operands->count > command->most_operands)
        error_input(error, "%s does not take '%s'", command->name,
                    operands->items[command->most_operands]);
    else
        return true;
    return error_remedy(error, "see 'fleetsim %s --help'", command->name);
}

bool command_parse(const struct command *command, int count, char **words,
                   struct invocation *invocation, fsim_error *error)
{
    struct arena *arena = invocation->arena;
    struct grammar grammar = grammar_of(arena, command);
    for (int i = 0; i < count; i++)
        PUSH(arena, invocation->words, words[i]);
    while (optind < count) {
        const char *typed = arena_text_n(arena, words[optind], strcspn(words[optind], "="));
        int code =
            getopt_long(count, words, grammar.letters.items, grammar.long_options.items, NULL);
        const struct option_spec *spec =
            spec_of(&grammar, code == ':' || code == '?' ? optopt : code);
        if (code == -1)
            break;
        if (code == 1)
            PUSH(arena, invocation->operands, optarg);
        else if (!spec || !spelt_out(spec, typed))
            return refuse_option(command, &grammar, typed, error);
        else if (code == ':')
            return error_input(error, "--%s needs a value: %s", spec->name, spec->value);
        else if (code == '?')
            return error_input(error, "--%s takes no value", spec->name);
        else
            settings_add(arena, &invocation->given, spec->name, spec->value ? optarg : "true");
    }
    while (optind < count)
        PUSH(arena, invocation->operands, words[optind++]);
    return settings_switch(&invocation->given, "help") ||
           check_operands(command, invocation, error);
}

static void print_table(const struct option_spec *spec)
{
    for (; spec && spec->name; spec++) {
        int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");
        width += printf("--%s %s", spec->name, spec->value ? spec->value : "");
        if (width >= HELP_COLUMN)
            printf("\n%*s%s\n", HELP_COLUMN, "", spec->help);
        else
            printf("%*s%s\n", HELP_COLUMN - width, "", spec->help);
    }
}

/* What the placeholders stand for that a newcomer cannot guess. */
static const char *const TERMS[][2] = {
    {"TRACE",
     "is a job history: a folder from 'fleetsim collect', or an export such as sacct's or a CSV.\n"
     "To replay it is to simulate how its jobs would have been scheduled."},
    {"STACK",
     "is a scheduling policy, written as modules joined by '+': fairshare+backfill. 'today' is\n"
     "your site's own, if it is known. 'fleetsim policies' lists the modules."},
    {"FIGURE", "is a key of results.json, such as wait.mean or wait.p95. Quote it for the shell."},
};

static bool uses_term(const struct command *command, const char *term)
{
    for (size_t i = 0; i < MAX_OPTION_TABLES; i++)
        for (const struct option_spec *spec = command->options[i]; spec && spec->name; spec++)
            if (spec->value && strstr(spec->value, term))
                return true;
    return strstr(command->operands, term);
}

void command_print_help(const struct command *command)
{
    bool reads_traces = false;
    printf("Usage: fleetsim %s %s%s[OPTION]...\n\n%s.\n", command->name, command->operands,
           *command->operands ? " " : "", command->summary);
    for (size_t i = 0; i < COUNT_OF(TERMS); i++)
        if (uses_term(command, TERMS[i][0]))
            printf("\nA %s %s\n", TERMS[i][0], TERMS[i][1]);
    puts("\nOptions:");
    for (size_t i = 0; i < MAX_OPTION_TABLES; i++)
        if (command->options[i] == TRACE_OPTIONS)
            reads_traces = true;
        else
            print_table(command->options[i]);
    print_table(COMMON_OPTIONS);
    if (reads_traces) {
        puts("\nOptions for reading the jobs and their GPU use:");
        print_table(TRACE_OPTIONS);
    }
    printf("\nExamples:\n%s", command->examples);
}

bool command_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b &&
           (!strcmp(a, b) || (!stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) &&
                              first.st_dev == second.st_dev && first.st_ino == second.st_ino));
}

bool command_spares_input(const char *output, const char *input, fsim_error *error)
{
    if (!command_same_file(output, input) || !strcmp(output, "-"))
        return true;
    error_input(error, "the output '%s' is one of the inputs", output);
    return error_remedy(error, "write to another file");
}

void command_warn(const struct invocation *invocation, const text_list *warnings)
{
    if (settings_switch(&invocation->given, "quiet"))
        return;
    for (size_t i = 0; i < warnings->count; i++)
        fprintf(stderr, "warning: %s\n", text_printable(invocation->arena, warnings->items[i]));
}
