/* The GPUs of each node. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/number.h"
#include "cluster/models.h"
#include "traces/cluster/slurm/site.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_OF_A_NODE = 4096 };

static void add_stock(struct arena *arena, stock_list *stocks, const char *type, int count)
{
    for (size_t i = 0; i < stocks->count; i++)
        if (!strcasecmp(stocks->items[i].type, type)) {
            stocks->items[i].count += count;
            return;
        }
    if (count)
        PUSH(arena, *stocks, (struct stock){type, count});
}

static int total_of(const stock_list *stocks)
{
    int total = 0;
    for (size_t i = 0; i < stocks->count; i++)
        total += stocks->items[i].count;
    return total;
}

static bool read_count(const struct slurm_site *site, const struct field *field, const char *text,
                       const stock_list *so_far, int *count)
{
    int64_t value;
    if (!integer_parse(text, &value) || value < 0 || value > MOST_OF_A_NODE - total_of(so_far)) {
        error_input(site->error, "'%s' is not a count of GPUs, up to %d a node", text,
                    MOST_OF_A_NODE);
        error_remedy(site->error, "write it as in Gres=gpu:a100:8");
        return field_blame(field, site->error);
    }
    *count = (int)value;
    return true;
}

/* scontrol adds the sockets, as in gpu:a100:8(S:0,1). */
static const char *without_remarks(struct arena *arena, const char *text)
{
    char *copy = arena_text(arena, text);
    for (char *open; (open = strchr(copy, '('));) {
        const char *after = strchr(open, ')') ? strchr(open, ')') + 1 : "";
        memmove(open, after, strlen(after) + 1);
    }
    return copy;
}

/* NAME[:TYPE][:no_consume][:COUNT] */
static bool read_entry(struct slurm_site *site, struct machine *machine, const struct field *field,
                       const char *entry)
{
    text_list words = text_split(site->arena, entry, ':');
    if (!words.count || strcasecmp(words.items[0], "gpu") != 0) {
        if (words.count && *words.items[0])
            config_omit(site->config, machine->name, "the resource gres/%s", words.items[0]);
        return true;
    }
    const char *last = words.items[words.count - 1];
    bool is_counted = words.count > 2 || (words.count == 2 && !isalpha((unsigned char)*last) &&
                                          !profile_fraction(last));
    int count = 1;
    if (is_counted && !read_count(site, field, last, &machine->gpus, &count))
        return false;
    bool is_typed = words.count - is_counted > 1 && !is_spelt(words.items[1], "no_consume");
    add_stock(site->arena, &machine->gpus, is_typed ? words.items[1] : "", count);
    return true;
}

static bool count_devices(const struct slurm_site *site, const struct record *line,
                          const stock_list *so_far, int *count)
{
    const struct field *stated = record_field(line, "Count");
    const struct field *file = record_field(line, "File");
    text_list files = {0};
    if (file && !hostlist_expand(site->arena, file->value, &files, site->error))
        return field_blame(file, site->error);
    if (stated)
        return read_count(site, stated, stated->value, so_far, count);
    *count = 1;
    return !file ||
           read_count(site, file, arena_format(site->arena, "%zu", files.count), so_far, count);
}

/* A slice's first file is that of its GPU. `seen` holds pairs of a machine and such a file. */
static void count_parent(struct slurm_site *site, const struct record *line, int machine,
                         struct names *seen)
{
    const char *files = record_text(line, "MultipleFiles");
    int known = names_count(seen);
    if (*files && profile_fraction(record_text(line, "Type")))
        site->machines.items[machine].carved_gpus +=
            names_add(seen, arena_format(site->arena, "%d %.*s", machine, (int)strcspn(files, ","),
                                         files)) == known;
}

/* What gres.conf says of each machine. */
static bool read_described(struct slurm_site *site, stock_list *described)
{
    const record_list *lines = &site->config->records[SOURCE_FILE][TOPIC_GRES];
    struct names *parents = names_create(site->arena);
    for (size_t i = 0; i < lines->count; i++) {
        const struct record *line = &lines->items[i];
        const struct field *nodes = record_field(line, "NodeName");
        machine_list found = {0};
        if (!is_spelt(record_text(line, "Name"), "gpu"))
            continue;
        if (!slurm_machines_of(site, nodes ? nodes : &(struct field){.value = "ALL"}, false,
                               &found))
            return false;
        for (size_t at = 0; at < found.count; at++) {
            stock_list *stocks = &described[found.items[at]];
            int count = 0;
            if (!count_devices(site, line, stocks, &count))
                return false;
            add_stock(site->arena, stocks, record_text(line, "Type"), count);
            count_parent(site, line, found.items[at], parents);
        }
    }
    return true;
}

/* Slurm offers what the node's line says. gres.conf only gives untyped GPUs their types. */
static bool count_machine(struct slurm_site *site, struct machine *machine,
                          const stock_list *described)
{
    const struct field *field = record_field(&machine->record, "Gres");
    text_list entries =
        text_split(site->arena, field ? without_remarks(site->arena, field->value) : "", ',');
    for (size_t i = 0; i < entries.count; i++)
        if (!read_entry(site, machine, field, entries.items[i]))
            return false;
    bool is_untyped = machine->gpus.count == 1 && !*machine->gpus.items[0].type;
    if (is_untyped && total_of(described) == total_of(&machine->gpus))
        machine->gpus = *described;
    return true;
}

bool slurm_count_gpus(struct slurm_site *site)
{
    stock_list *described = NEW_ARRAY(site->arena, stock_list, site->machines.count);
    if (!read_described(site, described))
        return false;
    for (size_t i = 0; i < site->machines.count; i++) {
        struct machine *machine = &site->machines.items[i];
        if (!count_machine(site, machine, &described[i]))
            return false;
        for (size_t at = 0; at < machine->gpus.count; at++) {
            const char *type = machine->gpus.items[at].type;
            if (*type && !profile_fraction(type) && !settings_text(&site->models, type))
                settings_add(site->arena, &site->models, type, type);
        }
    }
    return true;
}
