/* slurm.conf, gres.conf and topology.conf. */
#include "base/error.h"
#include "base/limits.h"
#include "traces/cluster/slurm/config.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_INCLUDES = 10000 };

struct conf {
    struct config *config;
    bool is_gres;
    int depth;
    const char *folder; /* of the outermost file, which relative names start from */
    const char *path;
    long line; /* on which the present one began */
};

static const char BLANKS[] = " \t";

static bool read_lines(struct conf *conf, struct input *input);

static bool blame(const struct conf *conf)
{
    return error_locate(conf->config->error, conf->path, conf->line);
}

/* Joins lines that end in a backslash, and leaves comments out. NULL at the end. */
static char *next_line(struct conf *conf, struct input *input)
{
    text_buffer whole = {0};
    for (char *line; (line = input_line(input, NULL));) {
        conf->line = whole.items ? conf->line : input_line_number(input);
        for (char *mark = line; (mark = strchr(mark, '#')); mark++)
            if (mark == line || mark[-1] != '\\') {
                *mark = '\0';
                break;
            }
        size_t length = strlen(line);
        while (length && strchr(BLANKS, line[length - 1]))
            length--;
        bool goes_on = length && line[length - 1] == '\\';
        text_append_n(conf->config->arena, &whole, line, length - goes_on);
        if (!goes_on || whole.count > MAX_RECORD_BYTES)
            break;
    }
    return whole.items;
}

/* The value at `*at`, which may stand in quotes. NULL if those are not closed. */
static const char *take_value(char **at)
{
    bool quoted = **at == '"';
    char *value = *at + quoted;
    char *end = value + strcspn(value, quoted ? "\"" : BLANKS);
    if (quoted && !*end)
        return NULL;
    *at = end + (*end != '\0');
    *end = '\0';
    return value;
}

static bool split_fields(const struct conf *conf, char *at, struct record *record)
{
    fsim_error *error = conf->config->error;
    while (*(at += strspn(at, BLANKS))) {
        char *key = at;
        size_t length = strcspn(key, " \t=");
        at += length + strspn(key + length, BLANKS);
        bool has_sign = *at == '=';
        key[length] = '\0';
        if (!has_sign || !length) {
            error_input(error, "'%s' is not KEY=VALUE", length ? key : "=");
            error_remedy(error, "put a value with spaces in quotes, and a comment behind #");
            return blame(conf);
        }
        char *next = at + 1 + strspn(at + 1, BLANKS);
        bool is_empty = next > at + 1 && next[strcspn(next, " \t=")] == '=' && record->fields.count;
        at = next;
        const char *value = is_empty ? "" : take_value(&at);
        if (!value)
            return error_input(error, "%s: a quote is not closed", key) || blame(conf);
        PUSH(conf->config->arena, record->fields,
             (struct field){key, value, conf->path, conf->line});
    }
    return true;
}

static void file_record(const struct conf *conf, struct record *line)
{
    struct config *config = conf->config;
    const struct field *first = &line->fields.items[0];
    enum topic topic = conf->is_gres ? TOPIC_GRES : topic_of_key(first->key);
    if (is_spelt(first->key, "DownNodes/FrontendName")) {
        config_omit(config, first->value, "%s", first->key);
    } else if (topic == TOPIC_COUNT) {
        record_add_all(config->arena, &config->settings[SOURCE_FILE], line);
    } else if (!strcasecmp(first->value, "DEFAULT")) {
        for (size_t i = 1; i < line->fields.count; i++)
            PUSH(config->arena, config->defaults[topic].fields, line->fields.items[i]);
    } else {
        struct record record = {0};
        PUSH(config->arena, record.fields, *first);
        record_add_all(config->arena, &record, &config->defaults[topic]);
        record_add_all(config->arena, &record, line);
        PUSH(config->arena, config->records[SOURCE_FILE][topic], record);
    }
}

/* With its last slash; "" for the working folder. */
static const char *folder_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return arena_text_n(arena, path, slash ? (size_t)(slash - path) + 1 : 0);
}

/* The folder may be a copy from another machine, so a full path is first sought within it. */
static const char *find_included(const struct conf *conf, const char *name)
{
    struct arena *arena = conf->config->arena;
    const char *mark = strstr(name, "%c");
    if (mark)
        name = arena_format(arena, "%.*s%s%s", (int)(mark - name), name,
                            record_text(conf->config->config, "ClusterName"), mark + 2);
    const char *folders[] = {conf->folder, folder_of(arena, conf->path)};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        for (const char *tail = name; tail; tail = strchr(tail + 1, '/')) {
            const char *path = arena_format(arena, "%s%s", folders[i], tail + (*tail == '/'));
            if (!access(path, F_OK))
                return path;
        }
    return *name == '/' && !access(name, F_OK) ? name : NULL;
}

static bool include(const struct conf *conf, const char *name)
{
    struct config *config = conf->config;
    if (strchr(name, '*')) {
        text_note(config->arena, &config->warnings,
                  "%s:%ld: Include %s is skipped, as Slurm skips any name with a star", conf->path,
                  conf->line, name);
        return true;
    }
    const char *path = find_included(conf, name);
    if (!path) {
        error_input(config->error, "the included file '%s' is not there", name);
        error_remedy(config->error, "copy it into the folder of this one");
        return blame(conf);
    }
    if (conf->depth == MAX_NESTING || config->read.count > MOST_INCLUDES)
        return error_input(
                   config->error,
                   "'%s' is included without end, or past the limit of %d levels or %d files", name,
                   MAX_NESTING, MOST_INCLUDES) ||
               blame(conf);
    struct conf inner = {config, conf->is_gres, conf->depth + 1, conf->folder};
    struct arena *scratch = arena_child(config->arena);
    struct input *input = input_open_encoded(scratch, path, config->encoding, config->error);
    bool read = input && read_lines(&inner, input);
    arena_destroy(scratch);
    return read;
}

static bool read_line(const struct conf *conf, char *line)
{
    struct record record = {0};
    size_t word = strcspn(line, BLANKS);
    if (word == strlen("include") && line[word] && !strncasecmp(line, "include", word)) {
        char *at = text_trim(line + word);
        const char *name = *at == '"' ? take_value(&at) : at;
        return include(conf, name && *name ? name : "\"");
    }
    if (!split_fields(conf, line, &record))
        return false;
    if (record.fields.count)
        file_record(conf, &record);
    return true;
}

static bool read_lines(struct conf *conf, struct input *input)
{
    struct config *config = conf->config;
    conf->path = arena_text(config->arena, input_name(input));
    conf->folder = conf->depth ? conf->folder : folder_of(config->arena, conf->path);
    PUSH(config->arena, config->read, conf->path);
    for (char *line; (line = next_line(conf, input));) {
        if (strlen(line) > MAX_RECORD_BYTES)
            return error_input(config->error,
                               "a continued line passes the limit of %d MiB a record",
                               MAX_RECORD_BYTES >> 20) ||
                   blame(conf);
        if (!read_line(conf, text_trim(line)))
            return false;
    }
    return input_finish(input, config->error);
}

bool conf_read(struct config *config, struct input *input)
{
    return read_lines(&(struct conf){config, false}, input);
}

bool conf_read_gres(struct config *config, struct input *input)
{
    return read_lines(&(struct conf){config, true}, input);
}
