/* What a run held: from where it was placed, or else from what it asked for. */
#include "base/error.h"
#include "base/hostlist.h"
#include "base/limits.h"
#include "traces/formats/pbs/pbs.h"
#include "traces/table/cell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_GB 1e12

enum { MAX_HOST_NAME = 255 };

/* A chunk of PBS, or a node of Torque; or several alike. */
struct chunk {
    double count, gpus, cpus, mem_gb;
};

struct chunks {
    VECTOR(struct chunk) all;
    struct chunk sum;
    const char *gpu_model;
};

struct survey {
    struct arena *arena;
    const struct pbs_record *record;
    fsim_error *error;
    bool failed;
};

bool pbs_size_parse(const char *text, double *gb)
{
    enum { WORD_BYTES = 8 };
    static const char PREFIXES[] = "kmgtp";
    if (!short_decimal_scan(&text, true, gb))
        return false;
    const char *prefix = *text ? strchr(PREFIXES, tolower((unsigned char)*text)) : NULL;
    text += prefix != NULL;
    bool words = !strcasecmp(text, "w");
    *gb = ldexp(*gb * (words ? WORD_BYTES : 1), prefix ? 10 * (int)(prefix - PREFIXES) - 20 : -30);
    return (words || !*text || !strcasecmp(text, "b")) && *gb <= MOST_GB;
}

static void refuse(struct survey *survey, enum pbs_key key, const char *complaint)
{
    if (!survey->failed)
        pbs_refuse(survey->record, key, complaint, survey->error);
    survey->failed = true;
}

/* These two give 0 for no text, and blame `key` for a bad one. */
static double count_in(struct survey *survey, enum pbs_key key, const char *text)
{
    double count = 0;
    if (!text ||
        (number_parse(text, &count) && count >= 0 && count <= GPU_LIMIT && count == floor(count)))
        return count;
    refuse(survey, key, "holds a count that is no whole number up to 100,000,000");
    return 0;
}

static double size_in(struct survey *survey, enum pbs_key key, const char *text)
{
    double gb = 0;
    if (!text || pbs_size_parse(text, &gb))
        return gb;
    refuse(survey, key, "holds a size that is not written as 16gb is");
    return 0;
}

static double count_of(struct survey *survey, enum pbs_key key)
{
    return count_in(survey, key, survey->record->values[key]);
}

static const char *value_of(const char *pair, const char *name)
{
    size_t length = strlen(name);
    return !strncasecmp(pair, name, length) && pair[length] == '=' ? pair + length + 1 : NULL;
}

static void add_resource(struct survey *survey, enum pbs_key key, const char *pair,
                         struct chunks *chunks)
{
    struct chunk *chunk = &chunks->all.items[chunks->all.count - 1];
    const char *value;
    if ((value = value_of(pair, "ngpus")) || (value = value_of(pair, "gpus")))
        chunk->gpus += count_in(survey, key, value);
    else if ((value = value_of(pair, "ncpus")) || (value = value_of(pair, "ppn")))
        chunk->cpus += count_in(survey, key, value);
    else if ((value = value_of(pair, "mem")))
        chunk->mem_gb += size_in(survey, key, value);
    else if ((value = value_of(pair, "gpu_model")) || (value = value_of(pair, "gpu_type")))
        chunks->gpu_model = value;
}

static void add_up(struct chunks *chunks, bool only_with_gpus)
{
    chunks->sum = (struct chunk){0};
    for (size_t i = 0; i < chunks->all.count; i++) {
        struct chunk chunk = chunks->all.items[i];
        if (only_with_gpus && !(chunk.gpus > 0))
            continue;
        chunks->sum.count += chunk.count;
        chunks->sum.gpus += chunk.count * chunk.gpus;
        chunks->sum.cpus += chunk.count * chunk.cpus;
        chunks->sum.mem_gb += chunk.count * chunk.mem_gb;
    }
}

/* select=2:ncpus=8:ngpus=4+ncpus=1, nodes=2:ppn=8:gpus=4+n7:ppn=1#excl, or exec_vnode, in which a
 * chunk may span vnodes: (n1[0]:ncpus=4+n1[1]:ngpus=1)+(n2:ncpus=4). */
static struct chunks chunks_of(struct survey *survey, enum pbs_key key)
{
    struct chunks chunks = {0};
    const char *spec = survey->record->values[key];
    text_list parts = spec ? text_split(survey->arena, spec, '+') : (text_list){0};
    bool open = false;
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (!open)
            PUSH(survey->arena, chunks.all, (struct chunk){.count = 1});
        open = (open || *part == '(') && !strchr(part, ')');
        part += *part == '(';
        text_list pairs =
            text_split(survey->arena, arena_text_n(survey->arena, part, strcspn(part, ")#")), ':');
        const char *first = pairs.count ? pairs.items[0] : "";
        if (key != PBS_EXEC_VNODE && *first && !first[strspn(first, "0123456789")])
            chunks.all.items[chunks.all.count - 1].count = count_in(survey, key, first);
        for (size_t j = 0; j < pairs.count; j++)
            add_resource(survey, key, pairs.items[j], &chunks);
        if (key == PBS_NODES && !(chunks.all.items[chunks.all.count - 1].cpus > 0))
            chunks.all.items[chunks.all.count - 1].cpus = 1;
    }
    if (open)
        refuse(survey, key, "ends within a chunk");
    add_up(&chunks, false);
    return chunks;
}

/* n1-gpu/0+n1-gpu/2-3 */
static double count_exec_gpus(struct survey *survey)
{
    const char *spec = survey->record->values[PBS_EXEC_GPUS];
    text_list parts = spec ? text_split(survey->arena, spec, '+') : (text_list){0};
    double gpus = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const char *slash = strchr(parts.items[i], '/');
        size_t count = 0;
        fsim_error ignored;
        if (!slash || !slash[1] || slash[1 + strspn(slash + 1, "0123456789,-")] ||
            !hostlist_count(survey->arena, arena_format(survey->arena, "g[%s]", slash + 1), &count,
                            &ignored))
            refuse(survey, PBS_EXEC_GPUS, "is not written as HOST-gpu/INDEX+...");
        gpus += (double)count;
    }
    return gpus;
}

/* n1/0*8+n2/0*8 has an entry for each chunk; Torque's n1/0+n1/1 or n1/0-7 counts cores. Gives the
 * distinct hosts, and with `placed` only those of its chunks that have GPUs. */
static text_list hosts_of(struct survey *survey, const text_list *entries,
                          const struct chunks *placed)
{
    text_list hosts = {0};
    struct names *seen = names_create(survey->arena);
    for (size_t i = 0; i < entries->count; i++) {
        size_t length = strcspn(entries->items[i], "/:");
        if (!length || length > MAX_HOST_NAME || strcspn(entries->items[i], "[], ") < length)
            refuse(survey, PBS_EXEC_HOST, "is not written as HOST/INDEX+...");
        if (placed && !(placed->all.items[i].gpus > 0))
            continue;
        int host = names_add_n(seen, entries->items[i], length);
        if ((size_t)host == hosts.count)
            PUSH(survey->arena, hosts, names_text(seen, host));
    }
    if (hosts.count)
        qsort(hosts.items, hosts.count, sizeof *hosts.items, text_compare_numbered);
    return hosts;
}

/* A job is spread evenly over its nodes, so a head node with no GPU would be given some. */
static text_list read_hosts(struct survey *survey, struct chunks *placed, struct allocation *held)
{
    const char *spec = survey->record->values[PBS_EXEC_HOST];
    text_list entries = spec ? text_split(survey->arena, spec, '+') : (text_list){0};
    text_list hosts = hosts_of(survey, &entries, NULL);
    if (!(placed->sum.gpus > 0) || placed->all.count != entries.count)
        return hosts;
    text_list with_gpus = hosts_of(survey, &entries, placed);
    held->lost_chunks = with_gpus.count < hosts.count;
    add_up(placed, held->lost_chunks);
    return with_gpus;
}

#define FIRST_STATED(...) first_stated((const double[]){__VA_ARGS__, NAN})

static double first_stated(const double *amounts)
{
    while (*amounts == 0)
        amounts++;
    return *amounts;
}

static void read_amounts(struct survey *survey, struct chunk placed, struct chunk selected,
                         struct chunk nodes, struct allocation *held)
{
    const char *const *values = survey->record->values;
    double asked = fmax(0, FIRST_STATED(placed.gpus, count_of(survey, PBS_NGPUS), selected.gpus,
                                        nodes.gpus, count_of(survey, PBS_GPUS)));
    /* Of an exclusive job, PBS counts all that its vnodes have. */
    held->gpus = fmax(asked, fmax(count_exec_gpus(survey), count_of(survey, PBS_ASSIGNED_NGPUS)));
    held->gpus_requested = asked > 0 && held->gpus > asked ? asked : NAN;
    /* Torque's ncpus is often a queue's default of 1, beside nodes and ppn. */
    held->cpus =
        FIRST_STATED(placed.cpus, count_of(survey, PBS_SLOTS), values[PBS_SELECT] ? 0 : nodes.cpus,
                     count_of(survey, PBS_PROCS), count_of(survey, PBS_NCPUS), selected.cpus);
    held->mem_gb =
        FIRST_STATED(placed.mem_gb, size_in(survey, PBS_MEM, values[PBS_MEM]), selected.mem_gb,
                     size_in(survey, PBS_PMEM, values[PBS_PMEM]) * fmax(0, held->cpus));
    if (held->gpus > GPU_LIMIT || held->cpus > GPU_LIMIT || held->mem_gb > MOST_GB) {
        error_input(survey->error, "the job's chunks add up to more than any cluster has");
        survey->failed = true;
    }
}

bool pbs_read_allocation(struct arena *arena, struct trace *trace, const struct pbs_record *record,
                         struct allocation *held, fsim_error *error)
{
    struct survey survey = {arena, record, error};
    struct chunks placed = chunks_of(&survey, PBS_EXEC_VNODE);
    struct chunks selected = chunks_of(&survey, PBS_SELECT);
    struct chunk nodes = chunks_of(&survey, PBS_NODES).sum;
    text_list hosts = read_hosts(&survey, &placed, held);
    read_amounts(&survey, placed.sum, selected.sum, nodes, held);
    double count = hosts.count ? (double)hosts.count : nodes.count;
    if (count > MAX_NODES)
        refuse(&survey, hosts.count ? PBS_EXEC_HOST : PBS_NODES, "passes the limit on nodes");
    if (survey.failed)
        return false;
    const char *model = selected.gpu_model              ? selected.gpu_model
                        : record->values[PBS_GPU_MODEL] ? record->values[PBS_GPU_MODEL]
                                                        : record->values[PBS_GPU_TYPE];
    if (held->gpus > 0 && model && !cell_is_missing(model) && strcasecmp(model, "any") != 0)
        held->gpu_model = names_add(trace->gpu_models, model);
    held->nodes = (int)count;
    held->node_list = names_add(trace->texts, hostlist_compress(arena, &hosts));
    return true;
}
