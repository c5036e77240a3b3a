/* getopt_long keeps its state in globals, and would stop at any option of a site's own plug-ins. */
#include "traces/formats/sacct/submit_line.h"

#include "base/hostlist.h"
#include "base/number.h"
#include "traces/links/dependencies.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { OTHER = SUBMIT_OPTION_COUNT, WRAP, NICE_UNSTATED = 100 };

#define DIGITS "0123456789"
#define NAME DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.-"

static const struct {
    const char *name;
    char letter;
    const char *alphabet;
} OPTIONS[] = {
    [SUBMIT_ARRAY] = {"array", 'a', DIGITS ",-:%[]"},
    [SUBMIT_CONSTRAINT] = {"constraint", 'C', NAME "&|,*[]()!:=+"},
    [SUBMIT_DEPENDENCY] = {"dependency", 'd', NAME ",?:+*[]()"},
    [SUBMIT_EXCLUDE] = {"exclude", 'x', NAME ",[]"},
    [SUBMIT_NICE] = {"nice", 0, DIGITS "+-"},
    [SUBMIT_NODELIST] = {"nodelist", 'w', NAME ",[]"},
    [SUBMIT_PARTITION] = {"partition", 'p', NAME ",+"},
    [SUBMIT_RESERVATION] = {"reservation", 0, NAME ",+"},
    [SUBMIT_SEGMENT] = {"segment", 0, DIGITS},
    [SUBMIT_SWITCHES] = {"switches", 0, DIGITS "@:-"},
};

/* The other options that take the next word as their value, if they have none of their own. */
static const char VALUED_LETTERS[] = "ABDFGJLMNSTbceimnoqrt";
static const char VALUED_NAMES[] =
    " accel-bind account acctg-freq batch bb bbf bcast-exclude begin chdir cluster-constraint"
    " clusters comment container container-id context core-spec cores-per-socket cpu-bind cpu_bind"
    " cpu-freq cpus-per-gpu cpus-per-task deadline delay-boot distribution epilog error export"
    " export-file extra extra-node-info gid gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket"
    " gpus-per-task gres gres-flags het-group hint ignore-signals input job-name jobid licenses"
    " mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mem-update mincpus mpi"
    " msg-timeout network nodefile nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node"
    " ntasks-per-socket open-mode output power prefer priority profile prolog qos relative"
    " resources runtime signal slurmd-debug sockets-per-node task-epilog task-prolog tasks-per-node"
    " thread-spec threads threads-per-core time time-min tmp treewidth tres-bind tres-per-task uid"
    " wait-all-nodes wckey workdir";

/* These take the rest of their own word, and never the next. */
static const char OPTIONAL_LETTERS[] = "IKk";

struct parser {
    struct arena *arena;
    const char *command; /* NULL if it is none of Slurm's */
    char *rest;          /* NULL at the end */
    bool in_wrap;
    VECTOR(struct submit_options) components;
};

static const char *command_of(const char *line)
{
    static const char *const COMMANDS[] = {"sbatch", "salloc", "srun"};
    size_t length = strcspn(line, " ");
    const char *slash = memrchr(line, '/', length);
    const char *name = slash ? slash + 1 : line;
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (text_starts_with(name, COMMANDS[i]) &&
            !isalpha((unsigned char)name[strlen(COMMANDS[i])]))
            return COMMANDS[i];
    return NULL;
}

bool submit_line_has_command(const char *line)
{
    return command_of(line);
}

static bool is_of(const char *text, const char *alphabet)
{
    return *text && !text[strspn(text, alphabet)];
}

bool submit_is_constraint(const char *text)
{
    return is_of(text, OPTIONS[SUBMIT_CONSTRAINT].alphabet);
}

double submit_switch_wait(const char *value)
{
    const char *time = strchr(value, '@');
    fsim_time length;
    if (!time || !duration_parse(time + 1, &length))
        return NAN;
    return time_in_seconds(length) * (strpbrk(time, ":-") ? 1 : 60);
}

/* Slurm's ids are numbers, so no other text can pass for one. */
static const char *checked_dependency(struct arena *arena, const char *value)
{
    struct dependencies parsed = dependencies_of(arena, value);
    if (!parsed.terms.count || !strcmp(value, "0"))
        return NULL;
    for (size_t i = 0; i < parsed.terms.count; i++)
        if (parsed.terms.items[i].id[strspn(parsed.terms.items[i].id, DIGITS "_")])
            return NULL;
    return dependencies_format(arena, &parsed);
}

/* NULL if it is not what the option takes. A host list with a slash is a file's name. */
static const char *checked(struct arena *arena, enum submit_option option, const char *value)
{
    size_t length = strlen(value), hosts;
    int64_t number;
    fsim_error unreadable;
    if (length > 2 && strchr("'\"", *value) && value[length - 1] == *value)
        value = arena_text_n(arena, value + 1, length - 2);
    if (!is_of(value, OPTIONS[option].alphabet))
        return NULL;
    if (option == SUBMIT_DEPENDENCY)
        return checked_dependency(arena, value);
    if (option == SUBMIT_NODELIST || option == SUBMIT_EXCLUDE)
        return hostlist_count(arena, value, &hosts, &unreadable) ? value : NULL;
    if (option != SUBMIT_NICE && option != SUBMIT_SEGMENT && option != SUBMIT_SWITCHES)
        return value;
    bool whole = integer_parse(arena_text_n(arena, value, strcspn(value, "@")), &number);
    return whole && number < INT32_MAX && number > (option == SUBMIT_NICE ? -INT32_MAX : 0) ? value
                                                                                            : NULL;
}

/* Nothing shows where the command of --wrap ends. After it, only a value that no other program
 * would take is believed. */
static bool is_unmistakable(int option, const char *value)
{
    return value && ((option == SUBMIT_DEPENDENCY && isalpha((unsigned char)*value) &&
                      (strchr(value, ':') || !strcmp(value, "singleton"))) ||
                     (option == SUBMIT_ARRAY && strchr(value, '%')));
}

/* The last of an option's values counts. */
static void take(struct parser *parser, int option, const char *value)
{
    parser->in_wrap |= option == WRAP;
    if (option >= OTHER || !value || (parser->in_wrap && !is_unmistakable(option, value)))
        return;
    parser->components.items[parser->components.count - 1].values[option] =
        checked(parser->arena, (enum submit_option)option, value);
}

/* Two blanks in a row stand around an empty argument. */
static char *next_word(struct parser *parser)
{
    return strsep(&parser->rest, " ");
}

/* Slurm refuses an abbreviation that fits several options, so the first that fits is the one. */
static int long_option(const char *name)
{
    for (int option = 0; option < OTHER; option++)
        if (text_starts_with(OPTIONS[option].name, name))
            return option;
    return text_starts_with("wrap", name) ? WRAP : OTHER;
}

static bool takes_value(const struct parser *parser, const char *name)
{
    if (!strcmp(name, "wait"))
        return !strcmp(parser->command, "srun");
    return strcmp(name, "bcast") != 0 &&
           strstr(VALUED_NAMES, arena_format(parser->arena, " %s", name));
}

static void read_long(struct parser *parser, char *value)
{
    const char *name = strsep(&value, "=");
    int option = long_option(name);
    if (!value && option == SUBMIT_NICE)
        value = arena_format(parser->arena, "%d", NICE_UNSTATED);
    else if (!value && (option != OTHER || (!parser->in_wrap && takes_value(parser, name))))
        value = next_word(parser);
    take(parser, option, value);
}

static void read_short(struct parser *parser, const char *letters)
{
    for (; *letters && !strchr(OPTIONAL_LETTERS, *letters); letters++) {
        int option = 0;
        while (option < OTHER && OPTIONS[option].letter != *letters)
            option++;
        if (parser->in_wrap && option != SUBMIT_DEPENDENCY)
            return;
        if (option != OTHER || strchr(VALUED_LETTERS, *letters) ||
            (*letters == 'W' && strcmp(parser->command, "sbatch") != 0)) {
            take(parser, option, letters[1] ? letters + 1 : next_word(parser));
            return;
        }
    }
}

/* The first word that is no option is the script or the program, and the rest are its own. */
static struct parser parse(struct arena *arena, const char *line)
{
    struct parser parser = {arena, command_of(line)};
    PUSH(arena, parser.components, (struct submit_options){0});
    parser.rest = parser.command ? arena_text(arena, line) : NULL;
    next_word(&parser);
    for (char *word; (word = next_word(&parser)) && strcmp(word, "--") != 0;) {
        if (word[0] == '-' && word[1] == '-' && word[2] != '=')
            read_long(&parser, word + 2);
        else if (word[0] == '-' && word[1])
            read_short(&parser, word + 1);
        else if (!strcmp(word, ":") && !parser.in_wrap)
            PUSH(arena, parser.components, (struct submit_options){0});
        else if (*word && !parser.in_wrap)
            break;
    }
    return parser;
}

struct submit_options submit_line_options(struct arena *arena, const char *line, size_t component)
{
    struct parser parser = parse(arena, line);
    struct submit_options options = {0};
    if (component < parser.components.count)
        options = parser.components.items[component];
    if (!options.values[SUBMIT_DEPENDENCY]) /* the components start together */
        options.values[SUBMIT_DEPENDENCY] = parser.components.items[0].values[SUBMIT_DEPENDENCY];
    return options;
}

const char *submit_line_scheduling(struct arena *arena, const char *line)
{
    struct parser parser = parse(arena, line);
    if (!parser.command)
        return "";
    text_buffer text = {0};
    for (size_t i = 0; i < parser.components.count; i++) {
        text_append(arena, &text, "%s", i ? " :" : parser.command);
        for (int option = 0; option < OTHER; option++)
            if (parser.components.items[i].values[option])
                text_append(arena, &text, " --%s=%s", OPTIONS[option].name,
                            parser.components.items[i].values[option]);
    }
    return text.items;
}
