/* What scontrol, sacctmgr and sshare print. */
#include "base/delimited.h"
#include "base/error.h"
#include "traces/cluster/slurm/config.h"
#include "traces/table/dialect.h"

#include <ctype.h>
#include <string.h>

struct dump {
    struct config *config;
    struct input *input;
    const char *path;
};

static struct dump dump_open(struct config *config, struct input *input)
{
    struct dump dump = {config, input, arena_text(config->arena, input_name(input))};
    PUSH(config->arena, config->read, dump.path);
    return dump;
}

/* A copy that lasts. NULL at the end. */
static char *next_line(const struct dump *dump)
{
    const char *line = input_line(dump->input, NULL);
    return line ? arena_text(dump->config->arena, line) : NULL;
}

/* A fault of the file itself goes first. */
static bool refuse(const struct dump *dump, const char *cause, const char *remedy)
{
    if (!input_finish(dump->input, dump->config->error))
        return false;
    error_input(dump->config->error, "%s", cause);
    error_remedy(dump->config->error, "%s", remedy);
    return input_locate(dump->input, dump->config->error);
}

static void add_field(const struct dump *dump, struct record *record, const char *key,
                      const char *value)
{
    PUSH(dump->config->arena, record->fields,
         (struct field){key, value, dump->path, input_line_number(dump->input)});
}

static struct record *add_record(const struct dump *dump, enum topic topic)
{
    record_list *records = &dump->config->records[SOURCE_DUMP][topic];
    PUSH(dump->config->arena, *records, (struct record){0});
    return &records->items[records->count - 1];
}

bool dump_read_config(struct config *config, struct input *input)
{
    struct dump dump = dump_open(config, input);
    for (char *value; (value = next_line(&dump));) {
        const char *key = text_trim(strsep(&value, "="));
        if (value)
            add_field(&dump, &config->settings[SOURCE_DUMP], key, text_trim(value));
    }
    return input_finish(input, config->error);
}

/* Appends a later piece of its line to the value that ends at `end`. Returns its new end. */
static char *join_in_place(char *end, char mark, const char *piece)
{
    size_t length = strlen(piece);
    *end++ = mark;
    memmove(end, piece, length + 1);
    return end + length;
}

/* Slurm ends a node's reason with who gave it and when, as in [root@2026-03-01T08:00:00]. */
static void add_reason_time(const struct dump *dump, struct record *record, const char *rest)
{
    for (const char *at = rest; at && (at = strchr(at, '[')); at++) {
        const char *time = at + strcspn(at, "@] ");
        size_t length = strspn(time + (*time == '@'), "0123456789-T:");
        if (*time == '@' && length >= strlen("2026-03-01") && time[1 + length] == ']')
            add_field(dump, record, "ReasonTime",
                      arena_text_n(dump->config->arena, time + 1, length));
        at = time - 1;
    }
}

/* A value may hold spaces. What follows one that a person typed is not read. */
static void add_words(const struct dump *dump, struct record *record, char *rest)
{
    for (char *value_end = NULL; rest;) {
        char *value = strsep(&rest, " \t");
        const char *key = strsep(&value, "=");
        if (is_spelt(key, "Reason"))
            add_reason_time(dump, record, rest);
        if (is_spelt(key, "Reason/Comment/Extra"))
            return;
        if (value) {
            add_field(dump, record, key, value);
            value_end = value + strlen(value);
        } else if (value_end && *key) {
            value_end = join_in_place(value_end, ' ', key);
        }
    }
}

bool dump_read_records(struct config *config, struct input *input)
{
    struct dump dump = dump_open(config, input);
    struct record *record = NULL;
    enum topic current = TOPIC_COUNT;
    for (char *line; (line = next_line(&dump));) {
        char *text = text_trim(line);
        const char *key = arena_text_n(config->arena, text, strcspn(text, "="));
        enum topic topic = topic_of_key(key);
        if (topic != TOPIC_COUNT && !strchr(text, '='))
            return refuse(&dump, "a record has no name",
                          "the dump may be cut short: take it again");
        bool lists_cores = current == TOPIC_RESERVATION && topic == TOPIC_NODE && text > line;
        if (topic != TOPIC_COUNT && !lists_cores)
            record = add_record(&dump, current = topic);
        if (record)
            add_words(&dump, record, text);
    }
    return input_finish(input, config->error);
}

/* The next part between colons, without its quotes. */
static char *take_option(char **rest)
{
    char *option = *rest;
    char *to = option;
    char quote = 0;
    for (; **rest && (quote || **rest != ':'); ++*rest) {
        bool opens = !quote && strchr("'\"", **rest);
        bool closes = quote && **rest == quote && (!(*rest)[1] || (*rest)[1] == ':');
        if (opens || closes)
            quote = (char)(opens ? **rest : 0);
        else
            *to++ = **rest;
    }
    *rest = **rest ? *rest + 1 : NULL;
    *to = '\0';
    return option;
}

/* An unquoted value may hold a colon too, as in gres/gpu:a100=4 or 12:00:00. */
static void add_options(const struct dump *dump, struct record *record, char *rest)
{
    static const char GPU[] = "gres/gpu";
    for (char *last = NULL, *end = NULL; rest;) {
        char *value = take_option(&rest);
        bool after_gpu =
            last && (size_t)(end - last) >= strlen(GPU) && !strcmp(end - strlen(GPU), GPU);
        if (last && (!strchr(value, '=') || after_gpu)) {
            end = join_in_place(end, ':', value);
            continue;
        }
        end = value + strlen(value);
        const char *key = strsep(&value, "=");
        last = value;
        add_field(dump, record, key, value ? value : "");
    }
}

struct lineage {
    const char *cluster, *parent;
};

static void add_association(const struct dump *dump, struct lineage *lineage, const char *kind,
                            char *rest)
{
    const char *name = take_option(&rest);
    if (is_spelt(kind, "Parent")) {
        lineage->parent = name;
        return;
    }
    struct record *record = add_record(dump, TOPIC_ASSOCIATION);
    if (is_spelt(kind, "Cluster")) {
        *lineage = (struct lineage){name, "root"};
        add_field(dump, record, "Account", "root");
    } else {
        bool is_user = is_spelt(kind, "User");
        add_field(dump, record, is_user ? "User" : "Account", name);
        add_field(dump, record, is_user ? "Account" : "ParentName", lineage->parent);
    }
    add_field(dump, record, "Cluster", lineage->cluster);
    add_options(dump, record, rest);
}

bool dump_read_accounts(struct config *config, struct input *input)
{
    struct dump dump = dump_open(config, input);
    struct lineage lineage = {"", "root"};
    for (char *rest; (rest = next_line(&dump));) {
        const char *kind = text_trim(strsep(&rest, "-"));
        if (rest && is_spelt(kind, "Cluster/Parent/Account/User")) {
            add_association(&dump, &lineage, kind, text_trim(rest));
        } else if (rest && is_spelt(kind, "QOS")) {
            struct record *record = add_record(&dump, TOPIC_QOS);
            rest = text_trim(rest);
            add_field(&dump, record, "Name", take_option(&rest));
            add_options(&dump, record, rest);
        } else if (*kind && *kind != '#') {
            error_input(config->error, "'%s' is not Cluster, Parent, Account or User", kind);
            error_remedy(config->error, "use the file as 'sacctmgr dump' wrote it");
            return input_locate(input, config->error);
        }
    }
    return input_finish(input, config->error);
}

const char *dump_column_name(struct arena *arena, const char *cell)
{
    char *name = arena_alloc(arena, strlen(cell) + 1, 1);
    for (char *to = name; *cell; cell++)
        if (!strchr("\" \t_", *cell))
            *to++ = *cell;
    return name;
}

bool dump_has_column(const text_list *columns, const char *spellings)
{
    for (size_t i = 0; i < columns->count; i++)
        if (is_spelt(columns->items[i], spellings))
            return true;
    return false;
}

static bool refuse_table(const struct dump *dump, const char *cause)
{
    return refuse(dump, cause, "run the command with -P, and keep its output as it is");
}

/* sshare, and sacctmgr's tree, show an account's depth by its indent. */
static void add_row(const struct dump *dump, enum topic topic, const text_list *columns,
                    const char *line, const struct delimited *row)
{
    struct arena *arena = dump->config->arena;
    struct record *record = add_record(dump, topic);
    for (size_t i = 0; i < columns->count; i++) {
        const char *key = columns->items[i];
        const char *value = text_trim(arena_text(arena, row->cells.items[i]));
        const char *written = line + row->starts.items[i];
        if (*value)
            add_field(dump, record, key, value);
        if (is_spelt(key, "Account"))
            add_field(dump, record, "Depth",
                      arena_format(arena, "%zu", strspn(written + (*written == '"'), " ")));
    }
}

/* A spreadsheet may have saved it with another separator. sacctmgr's own columns of fixed width
 * cut long values short, so blanks are none. */
static bool read_header(const struct dump *dump, long header, struct delimited **row,
                        text_list *columns)
{
    struct arena *arena = dump->config->arena;
    const char *line = NULL;
    while (header--)
        line = input_line(dump->input, NULL);
    struct dialect dialect = dialect_detect(arena, line ? line : "", &(struct dialect_hint){0});
    if (dialect.separator == ' ' || dialect.names.count < 2)
        return refuse_table(dump, "the table has no | between its columns");
    *row = delimited_create(arena, arena_text_n(arena, &dialect.separator, 1));
    for (size_t i = 0; i < dialect.names.count; i++)
        PUSH(arena, *columns, dump_column_name(arena, dialect.names.items[i]));
    return true;
}

/* sacctmgr writes its names in lower case, so these are a spreadsheet's. */
static bool is_total(const struct delimited *row)
{
    const char *first = row->cells.items[0];
    return isupper((unsigned char)*first) && is_spelt(first, "total/totals/grand total/sum");
}

/* A user's row follows the account's, and with no User column it would be taken for it. */
static bool repeats_account(const struct dump *dump, enum topic topic, size_t first)
{
    const record_list *rows = &dump->config->records[SOURCE_DUMP][topic];
    if (rows->count < first + 2)
        return false;
    const struct record *last = &rows->items[rows->count - 1];
    return record_field(last, "Account") &&
           !strcmp(record_text(last, "Account"), record_text(last - 1, "Account"));
}

bool dump_read_table(struct config *config, struct input *input, enum topic topic, long header)
{
    struct dump dump = dump_open(config, input);
    struct delimited *row = NULL;
    text_list columns = {0};
    if (!read_header(&dump, header, &row, &columns) || !row)
        return false;
    size_t length, first = config->records[SOURCE_DUMP][topic].count;
    for (const char *line; (line = input_line(input, &length));) {
        if (!line[strspn(line, " \t|;,")])
            continue;
        delimited_split(row, line, length);
        if (is_total(row) ||
            !strcmp(dump_column_name(config->arena, row->cells.items[0]), columns.items[0]))
            continue;
        if (row->cells.count < columns.count)
            return refuse_table(&dump, "the row has fewer cells than the header");
        if (row->cells.count > columns.count && *row->delimiter == ',')
            return refuse_table(&dump, "a comma parts both the cells and the values within one");
        add_row(&dump, topic, &columns, line, row);
        if (!dump_has_column(&columns, "User") && repeats_account(&dump, topic, first))
            return refuse(&dump, "an account has several rows, and no User column tells them apart",
                          "add User to the command's format");
    }
    return input_finish(input, config->error);
}
