#include "traces/formats/csv/mapping.h"

#include "base/error.h"

#include <string.h>

static const struct source NO_SOURCE = {
    .column = NO_COLUMN, .factor_column = NO_COLUMN, .times = 1, .over = 1};

static bool parse_entry(struct arena *arena, const char *text, struct map_entry *entry,
                        fsim_error *error)
{
    const char *sign = strchr(text, '=');
    if (!sign) {
        error_input(error, "--map: '%.100s' is not FIELD=COLUMN", text);
        return error_remedy(error, "write it as in --map gpus=NumGPU,duration=Minutes*60");
    }
    const char *name = text_trim(arena_text_n(arena, text, (size_t)(sign - text)));
    text_list known = {0};
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        *entry = (struct map_entry){field, sign + 1 + strspn(sign + 1, " ")};
        if (column_names_match(name, FIELDS[field].name))
            return true;
        PUSH(arena, known, FIELDS[field].name);
    }
    text_unknown(error, "field", name, &known);
    if (!*error->remedy)
        error_remedy(error,
                     "fleetsim's own name goes first, as in gpus=COLUMN; docs/csv.md lists them");
    return error_prefix(error, "--map: ");
}

bool mapping_parse(struct arena *arena, const char *text, map_entries *entries, fsim_error *error)
{
    text_list parts = text_split(arena, text, ',');
    for (size_t i = 0; i < parts.count; i++) {
        struct map_entry entry;
        if (!*parts.items[i])
            continue;
        if (!parse_entry(arena, parts.items[i], &entry, error))
            return false;
        PUSH(arena, *entries, entry);
    }
    return true;
}

bool mapping_knows(const char *name, const void *entries)
{
    const map_entries *map = entries;
    for (size_t i = 0; i < map->count; i++) {
        char first[100] = "";
        const char *expression = map->items[i].expression;
        size_t length = strcspn(expression, "*/");
        if (length && length < sizeof first &&
            column_names_match(memcpy(first, expression, length), name))
            return true;
    }
    return heading_read(name).field >= 0;
}

static bool add_term(const struct dialect *dialect, const char *term, bool divides,
                     struct source *source, fsim_error *error)
{
    double number;
    if (number_parse(term, &number)) {
        *(divides ? &source->over : &source->times) *= number;
        source->unit_stated = true;
        return (number >= 0 && isfinite(source->over) && isfinite(source->times / source->over)) ||
               error_input(error, "'%s' cannot be a scale", term);
    }
    int column = *term ? dialect_column(dialect, term) : NO_COLUMN;
    if (column == NO_COLUMN)
        return text_unknown(error, "column", term, &dialect->names);
    if (divides || source->factor_column != NO_COLUMN)
        return error_input(error, "only two columns can be multiplied, and none can divide");
    *(source->column == NO_COLUMN ? &source->column : &source->factor_column) = column;
    return true;
}

static bool add_terms(struct arena *arena, const struct dialect *dialect, const char *at,
                      struct source *source, fsim_error *error)
{
    for (char sign = '*'; sign; sign = *at++) {
        size_t length = strcspn(at, "*/");
        if (!add_term(dialect, text_trim(arena_text_n(arena, at, length)), sign == '/', source,
                      error))
            return false;
        at += length;
    }
    return true;
}

static void take_unit(struct source *source, double unit)
{
    if (unit > 0 && !source->unit_stated) {
        source->times = unit;
        source->unit_stated = true;
    }
}

static bool bind_entry(struct arena *arena, const struct dialect *dialect,
                       const struct map_entry *entry, struct source *source, fsim_error *error)
{
    const struct field_spec *spec = &FIELDS[entry->field];
    *source = NO_SOURCE;
    source->mapped = true;
    source->present = *entry->expression != '\0';
    if (!source->present)
        return true;
    int whole = dialect_column(dialect, entry->expression); /* a name may hold a slash */
    if (whole >= 0 && !strcmp(dialect->names.items[whole], entry->expression))
        source->column = whole;
    else if (!add_terms(arena, dialect, entry->expression, source, error))
        return false;
    if ((spec->kind == KIND_TEXT || spec->kind == KIND_TRUTH) &&
        (source->unit_stated || source->factor_column != NO_COLUMN))
        return error_input(error, "%s is not a number, so it takes one column as it is",
                           spec->name);
    if (source->column != NO_COLUMN)
        take_unit(source, heading_unit(dialect->names.items[source->column], spec->measure));
    return true;
}

static bool is_required(int field)
{
    return field == FIELD_SUBMIT || field == FIELD_DURATION || field == FIELD_GPUS;
}

static bool refuse_rivals(const char *first, const char *second, int field, fsim_error *error)
{
    error_input(error, "both '%.100s' and '%.100s' could be the column %s", first, second,
                FIELDS[field].name);
    if (!strcmp(first, second))
        return error_remedy(error, "rename one of them");
    return error_remedy(error, "choose with --map '%s=%.100s'", FIELDS[field].name, first);
}

/* The native name wins, and then the likeliest synonym; but what a job needs is never guessed. */
static bool bind_heading(const struct dialect *dialect, const struct heading *headings, int field,
                         struct source *source, fsim_error *error)
{
    int best = NO_COLUMN;
    for (int i = 0; i < (int)dialect->names.count; i++)
        if (headings[i].field == field && (best < 0 || headings[i].rank < headings[best].rank))
            best = i;
    if (best == NO_COLUMN)
        return true;
    for (int i = 0; i < (int)dialect->names.count; i++)
        if (i != best && headings[i].field == field &&
            (headings[i].rank == headings[best].rank ||
             (is_required(field) && headings[best].rank)))
            return refuse_rivals(dialect->names.items[best], dialect->names.items[i], field, error);
    source->present = true;
    source->column = best;
    take_unit(source, headings[best].unit);
    return true;
}

static bool is_wall_time(const char *name)
{
    char stem[] = "wall_time";
    size_t length = strcspn(name, "eE");
    char start[2 * sizeof stem] = "";
    return length + 1 < sizeof start && column_names_match(memcpy(start, name, length + 1), stem) &&
           !strcasestr(name, "limit");
}

/* Beside a run time, wall_time is the limit. Alone it is the run time. */
static bool settle_wall_time(const struct dialect *dialect, struct source *sources,
                             fsim_error *error)
{
    struct source *limit = &sources[FIELD_TIME_LIMIT];
    if (!limit->present || limit->mapped || !is_wall_time(dialect->names.items[limit->column]))
        return true;
    const char *name = dialect->names.items[limit->column];
    if (!sources[FIELD_DURATION].present && sources[FIELD_END].present) {
        error_input(error, "'%s' could be the time limit or the run time", name);
        return error_remedy(error, "choose with --map 'time_limit=%s' or --map 'duration=%s'", name,
                            name);
    }
    if (!sources[FIELD_DURATION].present)
        sources[FIELD_DURATION] = *limit;
    if (sources[FIELD_DURATION].column == limit->column)
        *limit = NO_SOURCE;
    return true;
}

static void settle_stand_ins(struct source *sources)
{
    struct source *requested = &sources[FIELD_FIRST_FIGURE + FIGURE_GPUS_REQUESTED];
    if (!sources[FIELD_GPUS].present) {
        sources[FIELD_GPUS] = *requested;
        *requested = NO_SOURCE;
    }
    if (sources[FIELD_WAIT].mapped && sources[FIELD_WAIT].present && !sources[FIELD_START].mapped)
        sources[FIELD_START] = NO_SOURCE;
    if (sources[FIELD_START].present)
        sources[FIELD_WAIT] = NO_SOURCE;
    if (sources[FIELD_DURATION].present ||
        !(sources[FIELD_START].present || sources[FIELD_WAIT].present))
        sources[FIELD_END] = NO_SOURCE;
}

static bool check_required(struct arena *arena, const struct dialect *dialect,
                           const struct source *sources, fsim_error *error)
{
    text_list missing = {0};
    for (int field = 0; field < FIELD_COUNT; field++)
        if (is_required(field) && !sources[field].present &&
            !(field == FIELD_DURATION && sources[FIELD_END].present))
            PUSH(arena, missing, FIELDS[field].name);
    if (!missing.count)
        return true;
    error_input(error, "no column for %s among: %.600s", text_join(arena, &missing, ", "),
                text_join(arena, &dialect->names, ", "));
    return error_remedy(error,
                        "name it with --map %s=COLUMN; if the file has no header, list its "
                        "columns with --columns",
                        missing.items[0]);
}

bool mapping_bind(struct arena *arena, const map_entries *entries, const struct dialect *dialect,
                  struct mapping *mapping, fsim_error *error)
{
    struct source *sources = mapping->sources;
    for (int field = 0; field < FIELD_COUNT; field++)
        sources[field] = NO_SOURCE;
    for (size_t i = 0; i < entries->count; i++) {
        const struct map_entry *entry = &entries->items[i];
        if (!bind_entry(arena, dialect, entry, &sources[entry->field], error))
            return error_prefix(error, "--map %s: ", FIELDS[entry->field].name);
    }
    struct heading *headings = NEW_ARRAY(arena, struct heading, dialect->names.count);
    for (size_t i = 0; i < dialect->names.count; i++)
        headings[i] = heading_read(dialect->names.items[i]);
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!sources[field].mapped &&
            !bind_heading(dialect, headings, field, &sources[field], error))
            return false;
    if (!settle_wall_time(dialect, sources, error))
        return false;
    settle_stand_ins(sources);
    return check_required(arena, dialect, sources, error);
}

const char *mapping_describe(struct arena *arena, const struct mapping *mapping, int column)
{
    text_buffer words = {0};
    for (int field = 0; field < FIELD_COUNT; field++) {
        const struct source *source = &mapping->sources[field];
        if (source->column != column && source->factor_column != column)
            continue;
        text_append(arena, &words, "%s%s%s", words.count ? " and " : "",
                    source->factor_column == column ? "a factor of " : "", FIELDS[field].name);
        if (source->column == column && source->times != source->over)
            text_append(arena, &words, " (times %g)", source->times / source->over);
    }
    return words.items;
}
