#include "traces/load.h"

#include "base/error.h"
#include "base/folder.h"
#include "traces/collection.h"
#include "traces/formats/unsupported.h"
#include "traces/links/record.h"
#include "traces/reader.h"
#include "traces/slices.h"
#include "traces/telemetry/load.h"
#include "traces/transform/classify.h"
#include "traces/transform/selection.h"

#include <string.h>

const struct option_spec TRACE_OPTIONS[] = {
    {"format", 0, "NAME", "the trace's format, where it is not detected"},
    {"map", 0, "FIELD=COLUMN,...", "which column holds a field, as in gpus=Cards or gpus=Nodes*8"},
    {"columns", 0, "A,B,...", "the columns of a file with no header"},
    ENCODING_OPTION,
    {"timezone", 0, "ZONE", "the zone of times that state none, as in Europe/Oslo (default: UTC)"},
    {"date-order", 0, "dmy|mdy", "how to read 03/04/2026, where no other date settles it"},
    {"decimal", 0, "point|comma", "how to read 1,234 or 1.234, where no other number settles it"},
    {"skip-bad-rows", 0, NULL, "count and leave out rows that cannot be read"},
    {"usage", 0, "FILE", "join measured GPU use, from a file or a folder; may be repeated"},
    {"usage-columns", 0, "A,B,...", "the columns of a --usage file with no header"},
    {"usage-map", 0, "FIELD=COLUMN,...", "as --map, for the tables of --usage"},
    {"usage-encoding", 0, "NAME",
     "the encoding of the --usage files, if it differs from --encoding"},
    {"min-coverage", 0, "PERCENT",
     "leave a job unmeasured if samples cover less of it (default: 0)"},
    {"cancelled", 0, "keep|drop",
     "whether to replay SWF jobs that never ran (default: keep with no -p)"},
    {"slurm-cluster", 0, "NAME", "the cluster to read, where a sacct export holds several"},
    {"shards-per-gpu", 0, "N", "how many of Slurm's gres/shard make a GPU"},
    {"mps-per-gpu", 0, "N", "how much of Slurm's gres/mps makes a GPU"},
    {"team-label", 0, "LABEL", "the Kubernetes label that names a team (default: the namespace)"},
    {"user-label", 0, "LABEL", "the Kubernetes label that names a user"},
    {0},
};

static const struct reader *const READERS[] = {
#define READER(name) &name##_reader,
#include "traces/readers.def"
#undef READER
};

struct loader {
    struct reading reading;
    const struct reader *reader; /* NULL until a file or --format settles it */
    bool format_given;
    enum date_order order_given;
    text_list passed_over;
    fsim_error foreign; /* what a file that was passed over is, if that is known */
};

static bool choose_format(struct loader *loader, const char *name, fsim_error *error)
{
    text_list known = {0};
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        PUSH(loader->reading.scratch, known, READERS[i]->name);
        if (!strcmp(READERS[i]->name, name))
            loader->reader = READERS[i];
    }
    loader->format_given = true;
    return loader->reader || text_unknown(error, "format", name, &known);
}

static bool read_options(struct loader *loader, fsim_error *error)
{
    struct reading *reading = &loader->reading;
    const char *columns = settings_text(reading->given, "columns");
    const char *format = settings_text(reading->given, "format");
    if (columns)
        reading->columns = text_split(reading->scratch, columns, ',');
    reading->skip_bad_rows = settings_switch(reading->given, "skip-bad-rows");
    if (!calendar_setup(reading->scratch, reading->given, &reading->calendar, error))
        return false;
    loader->order_given = reading->calendar.order;
    return !format || choose_format(loader, format, error);
}

/* NULL for a file in a folder that is no part of the trace. */
static const struct reader *reader_for(const struct loader *loader, struct input *input, bool named)
{
    if (named && loader->format_given)
        return loader->reader;
    const char *head = input_peek(input, INPUT_HEAD_BYTES);
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if ((!loader->format_given || READERS[i] == loader->reader) &&
            READERS[i]->detect(&loader->reading, input_name(input), head))
            return READERS[i];
    if (!named)
        return NULL;
    return loader->reader ? loader->reader : READERS[COUNT_OF(READERS) - 1];
}

static bool read_input(struct loader *loader, struct input *input, fsim_error *error)
{
    struct reading *reading = &loader->reading;
    struct trace *trace = reading->trace;
    trace->format = loader->reader->name;
    reading->calendar.ahead = input;
    reading->calendar.order = loader->order_given;
    bool read = loader->reader->read(reading, input, error);
    reading->calendar.ahead = NULL;
    return reading_end_file(reading, input, read, error);
}

static bool offer_file(struct loader *loader, const char *path, bool named, fsim_error *error)
{
    const char *encoding = settings_text(loader->reading.given, "encoding");
    loader->reading.is_named = named;
    struct input *input = input_open_encoded(loader->reading.file_scratch, path, encoding, error);
    if (!input)
        return false;
    const struct foreign_file *foreign =
        foreign_file_of(loader->reading.file_scratch, input_peek(input, INPUT_HEAD_BYTES));
    const struct reader *reader = reader_for(loader, input, named);
    if (!reader) {
        if (foreign)
            foreign_refuse(foreign, path, &loader->foreign);
        PUSH(loader->reading.scratch, loader->passed_over, strrchr(path, '/') + 1);
        return input_is_binary(input) || input_finish(input, error);
    }
    if (loader->reader && reader != loader->reader) {
        error_input(error, "its format is %s, but that of %s is %s", reader->name,
                    loader->reading.trace->inputs.items[0].path, loader->reader->name);
        error_remedy(error, "name files of one format, or pick a folder's with --format");
        return error_locate(error, input_name(input), 0);
    }
    loader->reader = reader;
    if (read_input(loader, input, error))
        return true;
    /* Whoever maps its columns is told what is wrong with that. */
    return foreign && !settings_text(loader->reading.given, "map") &&
           !loader->reading.columns.count && foreign_refuse(foreign, input_name(input), error);
}

static bool load_file(struct loader *loader, const char *path, bool named, fsim_error *error)
{
    loader->reading.file_scratch = arena_child(loader->reading.scratch);
    bool loaded = offer_file(loader, path, named, error);
    arena_destroy(loader->reading.file_scratch);
    loader->reading.file_scratch = NULL;
    return loaded;
}

static bool load_folder(struct loader *loader, const char *path, fsim_error *error)
{
    const struct trace *trace = loader->reading.trace;
    size_t files_before = trace->inputs.count;
    text_list files = {0};
    if (!folder_list(loader->reading.scratch, path, &files, error))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (!load_file(loader, files.items[i], false, error))
            return false;
    if (trace->inputs.count > files_before)
        return true;
    if (*loader->foreign.cause) {
        *error = loader->foreign;
        return false;
    }
    error_input(error, "no file in this folder is recognised as a trace");
    error_remedy(error, "name the file itself, to see what it lacks");
    return error_locate(error, path, 0);
}

static void note_passed_over(struct loader *loader)
{
    enum { SHOWN = 8 };
    struct trace *trace = loader->reading.trace;
    text_list shown = loader->passed_over;
    if (shown.count > SHOWN)
        shown.count = SHOWN;
    if (shown.count)
        text_note(trace->arena, &trace->warnings, "not read, being no part of a %s trace: %s%s",
                  trace->format, text_join(loader->reading.scratch, &shown, ", "),
                  loader->passed_over.count > SHOWN ? " and more" : "");
}

static void close_account(struct loader *loader)
{
    const struct reading *reading = &loader->reading;
    struct trace *trace = reading->trace;
    trace->rows = trace_job_count(trace);
    for (size_t i = 0; i < trace->tallies.count; i++)
        if (trace->tallies.items[i].fate != ROW_REPAIRED)
            trace->rows += trace->tallies.items[i].rows;
    if (reading->bad_rows)
        text_note(trace->arena, &trace->warnings, "%zu of %zu rows could not be read",
                  reading->bad_rows, trace->rows);
    if (!trace->jobs.count)
        text_note(trace->arena, &trace->warnings, "the trace holds no jobs");
    note_passed_over(loader);
    trace->has_dates |= reading->calendar.dates > 0;
    calendar_report(trace->arena, &reading->calendar, &trace->warnings);
}

static bool load(struct loader *loader, const text_list *paths, fsim_error *error)
{
    struct reading *reading = &loader->reading;
    if (!paths->count)
        return error_input(error, "no trace was named");
    if (!read_options(loader, error))
        return false;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (!(folder_exists(path) ? load_folder(loader, path, error)
                                  : load_file(loader, path, true, error)))
            return false;
    }
    if (loader->reader->finish && !loader->reader->finish(reading, error))
        return false;
    bool names_only_jobs = loader->reader == &swf_reader || !reading->trace->tallies.count;
    /* Jobs that a reader sorted or left out would give their names other numbers than the
     * converted trace does, and a replay may break ties by them. */
    if (loader->reader->finish || !names_only_jobs)
        trace_renumber_names(reading->trace);
    close_account(loader);
    reading->calendar.order = loader->order_given;
    return links_settle(reading->trace, error) &&
           trace_settle_slices(reading->trace, &reading->trace->catalogue, error) &&
           trace_apply_classes(reading->trace, reading->cluster, error) &&
           usage_join(reading, error);
}

/* Its telemetry counts unless --usage names another. */
static bool add_collected_usage(struct reading *reading, const struct collection *collection,
                                fsim_error *error)
{
    struct arena *arena = reading->scratch;
    text_list files = {0};
    if (settings_text(reading->given, "usage"))
        return true;
    if (!collection_list(arena, collection->path, COLLECTION_USAGE, &files, error))
        return false;
    if (!files.count)
        return true;
    settings *given = NEW(arena, settings);
    for (size_t i = 0; i < reading->given->count; i++)
        PUSH(arena, *given, reading->given->items[i]);
    settings_add(arena, given, "usage", folder_path(arena, collection->path, COLLECTION_USAGE));
    reading->given = given;
    if (collection->usage.from > collection->period.from ||
        collection->usage.to < collection->period.to)
        text_note(reading->trace->arena, &reading->trace->warnings,
                  "GPU use was not fetched for the whole period; collect again with --prometheus");
    return true;
}

static bool load_collection(struct loader *loader, const struct collection *collection,
                            fsim_error *error)
{
    struct reading *reading = &loader->reading;
    struct trace *trace = reading->trace;
    text_list files = {0};
    for (size_t i = 0; i < collection->warnings.count; i++)
        text_note(trace->arena, &trace->warnings, "%s", collection->warnings.items[i]);
    trace->closes = collection->period.to;
    bool loaded = collection_job_files(reading->scratch, collection, &files, error) &&
                  add_collected_usage(reading, collection, error) && load(loader, &files, error);
    trace->opens = time_max(trace->opens, collection->period.from);
    return loaded;
}

bool trace_load_cluster(struct arena *arena, const text_list *paths, const settings *given,
                        const struct cluster **cluster, fsim_error *error)
{
    const char *named = settings_text(given, "cluster");
    struct collection *collection;
    *cluster = NULL;
    if (!collection_find(arena, named ? &(text_list){&named, 1} : paths, &collection, error))
        return false;
    if (collection && (named || collection_has_cluster(arena, collection)))
        *cluster = collection_cluster(arena, collection, error);
    else if (named)
        *cluster = cluster_load(arena, named, error);
    else
        return true;
    return *cluster;
}

struct trace *trace_load(struct arena *arena, const text_list *paths, const settings *given,
                         const struct cluster *cluster, fsim_error *error)
{
    struct loader loader = {.reading = {.trace = trace_create(arena),
                                        .scratch = arena_child(arena),
                                        .given = given,
                                        .cluster = cluster}};
    loader.reading.trace->catalogue = cluster_catalogue(cluster);
    struct collection *collection;
    bool loaded =
        collection_find(loader.reading.scratch, paths, &collection, error) &&
        (collection ? load_collection(&loader, collection, error) : load(&loader, paths, error));
    arena_destroy(loader.reading.scratch);
    return loaded ? loader.reading.trace : NULL;
}
