#include "traces/formats/pbs/record.h"

#include "base/error.h"
#include "base/stamp.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const struct pbs_key_spec PBS_KEYS[PBS_KEY_COUNT] = {
    [PBS_USER] = {"user", "user"},
    [PBS_GROUP] = {"group", "team, with no account or project"},
    [PBS_ACCOUNT] = {"account", "team"},
    [PBS_PROJECT] = {"project", "team, with no account"},
    [PBS_NAME] = {"jobname", "name"},
    [PBS_QUEUE] = {"queue", "partition"},
    [PBS_CTIME] = {"ctime", "submit"},
    [PBS_ETIME] = {"etime", "eligible"},
    [PBS_START] = {"start", "start"},
    [PBS_END] = {"end", "end"},
    [PBS_EXIT_STATUS] = {"Exit_status", "state"},
    [PBS_EXEC_HOST] = {"exec_host", "nodes, node_list"},
    [PBS_EXEC_VNODE] = {"exec_vnode", "gpus, cpus, mem_gb"},
    [PBS_EXEC_GPUS] = {"exec_gpus", "gpus"},
    [PBS_SLOTS] = {"total_execution_slots", "cpus"},
    [PBS_SELECT] = {"Resource_List.select", "gpus, gpu_model, cpus, mem_gb"},
    [PBS_NODES] = {"Resource_List.nodes", "gpus, cpus, nodes"},
    [PBS_NGPUS] = {"Resource_List.ngpus", "gpus"},
    [PBS_GPUS] = {"Resource_List.gpus", "gpus"},
    [PBS_GPU_MODEL] = {"Resource_List.gpu_model", "gpu_model"},
    [PBS_GPU_TYPE] = {"Resource_List.gpu_type", "gpu_model"},
    [PBS_NCPUS] = {"Resource_List.ncpus", "cpus"},
    [PBS_PROCS] = {"Resource_List.procs", "cpus"},
    [PBS_MEM] = {"Resource_List.mem", "mem_gb"},
    [PBS_PMEM] = {"Resource_List.pmem", "mem_gb (times cpus)"},
    [PBS_WALLTIME] = {"Resource_List.walltime", "time_limit"},
    [PBS_ASSIGNED_NGPUS] = {"resource_assigned.ngpus", "gpus"},
    [PBS_USED_WALLTIME] = {"resources_used.walltime", "duration, if it was suspended"},
    [PBS_USED_MEM] = {"resources_used.mem", "mem_used_gb"},
};

/* PBS writes the first. A spreadsheet may have saved the four cells with another. */
static const char *const DELIMITERS[] = {";", ",", "\t", "|"};

enum { STAMP_CELL, TYPE_CELL, ID_CELL, MESSAGE_CELL };

struct pbs_parser {
    struct arena *arena;
    struct delimited *cells, *words;
    text_buffer message; /* a copy, in which the keys and values are cut */
    struct pbs_record record;
};

struct pbs_parser *pbs_parser_create(struct arena *arena)
{
    struct pbs_parser *parser = NEW(arena, struct pbs_parser);
    *parser =
        (struct pbs_parser){arena, delimited_create(arena, ";"), delimited_create(arena, " ")};
    parser->words->quotes_are_text = true; /* they open after the key, which no CSV does */
    return parser;
}

/* NULL if it is none. `grep` over several logs puts the file's name and a colon before it. */
static const char *stamp_in(const char *cell)
{
    for (int tries = 0; cell && tries < 2; tries++) {
        struct stamp stamp = {0};
        if (stamp_read(cell, &stamp))
            return cell;
        cell = strchr(cell, ':');
        cell = cell ? cell + 1 : NULL;
    }
    return NULL;
}

static bool split_cells(struct pbs_parser *parser, const char *line, size_t length)
{
    struct delimited *cells = parser->cells;
    for (size_t i = 0; i < COUNT_OF(DELIMITERS); i++) {
        cells->delimiter = DELIMITERS[i];
        delimited_split(cells, line, length);
        if (cells->cells.count <= ID_CELL)
            continue;
        const char *type = cells->cells.items[TYPE_CELL];
        parser->record.stamp = stamp_in(cells->cells.items[STAMP_CELL]);
        if (parser->record.stamp && isalpha((unsigned char)*type) && !type[1])
            return true;
    }
    return false;
}

/* PBS does not escape the delimiter, so the message is the rest of the line, unless it is quoted.
 */
static void copy_message(struct pbs_parser *parser, const char *line, size_t length)
{
    const struct delimited *cells = parser->cells;
    size_t from = cells->cells.count > MESSAGE_CELL ? cells->starts.items[MESSAGE_CELL] : length;
    const char *text = line + from;
    length -= from;
    if (length && text[strspn(text, " ")] == '"') {
        text = cells->cells.items[MESSAGE_CELL];
        length = strlen(text);
    }
    while (length && strchr(cells->delimiter, text[length - 1]))
        length--;
    parser->message.count = 0;
    text_append_n(parser->arena, &parser->message, text, length);
}

/* 0 if the word begins no pair. */
static size_t key_length(const char *word)
{
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || (word[length] && strchr("_.-", word[length])))
        length++;
    return word[length] == '=' && isalpha((unsigned char)*word) ? length : 0;
}

static bool is_quote(char letter)
{
    return letter == '"' || letter == '\'';
}

/* The last word of the pair that `first` begins. PBS quotes a value with spaces, and Torque does
 * not. Neither quotes a job's name, but both write the queue after it. */
static size_t last_word(const struct delimited *words, size_t first, bool *may_close)
{
    char *const *word = words->cells.items;
    size_t count = words->cells.count, last = first;
    const char *value = strchr(word[first], '=') + 1;
    if (text_starts_with(word[first], "jobname=")) {
        for (size_t i = first + 1; i < count && *may_close; i++)
            if (text_starts_with(word[i], "queue="))
                return i - 1;
        *may_close = false;
    } else if (is_quote(*value)) {
        const char quote[] = {*value, '\0'};
        for (size_t i = first; i < count && *may_close; i++)
            if (text_ends_with(i == first ? value + 1 : word[i], quote))
                return i;
        *may_close = false; /* or a line of open quotes would take quadratic time */
    }
    while (last + 1 < count && !key_length(word[last + 1]))
        last++;
    return last;
}

static char *unquoted(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || !is_quote(*value) || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* As in Resource_List.ngpus_a100=2, Resource_List.gres=gpu:2 or tasks=2:gpus=1. */
static bool asks_for_gpus(const char *pair)
{
    if (text_starts_with(pair, "resources_used.") || text_starts_with(pair, "owner="))
        return false;
    const char *gpu = strcasestr(pair, "gpu");
    const char *count = gpu ? strpbrk(gpu, "=:") : NULL;
    return count && count[1] >= '1' && count[1] <= '9';
}

static void add_pair(struct pbs_parser *parser, char *pair)
{
    struct pbs_record *record = &parser->record;
    size_t length = key_length(pair);
    for (enum pbs_key key = 0; key < PBS_KEY_COUNT; key++) {
        const char *name = PBS_KEYS[key].name;
        if ((*name | 0x20) != (*pair | 0x20) || strncasecmp(name, pair, length) != 0 ||
            name[length])
            continue;
        const char *value = unquoted(pair + length + 1);
        if (*value && !record->values[key])
            record->values[key] = value;
        return;
    }
    if (asks_for_gpus(pair))
        record->other_gpus = pair;
    pair[length] = '\0';
    PUSH(parser->arena, record->other_keys, pair);
}

static void read_pairs(struct pbs_parser *parser)
{
    struct delimited *words = parser->words;
    char *text = parser->message.items;
    bool may_close = true;
    delimited_split(words, text, parser->message.count);
    for (size_t i = 0; i < words->cells.count; i++) {
        if (!key_length(words->cells.items[i]))
            continue;
        char *pair = text + words->starts.items[i];
        i = last_word(words, i, &may_close);
        if (i + 1 < words->cells.count)
            text[words->starts.items[i + 1] - 1] = '\0';
        add_pair(parser, text_trim(pair));
    }
}

const struct pbs_record *pbs_parse(struct pbs_parser *parser, const char *line, size_t length)
{
    struct pbs_record *record = &parser->record;
    *record = (struct pbs_record){.other_keys = record->other_keys};
    record->other_keys.count = 0;
    if (!split_cells(parser, line, length))
        return NULL;
    record->type = *parser->cells->cells.items[TYPE_CELL];
    record->id = parser->cells->cells.items[ID_CELL];
    copy_message(parser, line, length);
    read_pairs(parser);
    return record;
}

bool pbs_refuse(const struct pbs_record *record, enum pbs_key key, const char *complaint,
                fsim_error *error)
{
    if (!record->values[key])
        return error_input(error, "this %c record has no %s", record->type, PBS_KEYS[key].name);
    return error_input(error, "%s: '%.100s' %s", PBS_KEYS[key].name, record->values[key],
                       complaint);
}
