#include "traces/formats/sacct/layout.h"

#include "base/delimited.h"
#include "base/error.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_HEADER = 1 << 14, LEAST_KNOWN_COLUMNS = 3 };

static const char *const USUAL_DELIMITERS[] = {"|", "\t", ";", ","};

int sacct_layout_find(const struct sacct_layout *layout, enum sacct_field field)
{
    for (size_t i = 0; i < layout->columns.count; i++)
        if (layout->columns.items[i].field == field)
            return (int)i;
    return -1;
}

static bool has(const struct sacct_layout *layout, enum sacct_field field)
{
    return sacct_layout_find(layout, field) >= 0;
}

static void add_column(struct arena *arena, struct sacct_layout *layout, const char *name)
{
    const struct sacct_column *known = sacct_column_named(name);
    struct sacct_column column = {name, known ? known->shape : SHAPE_UNKNOWN, SACCT_UNUSED};
    if (known && !has(layout, known->field))
        column.field = known->field;
    PUSH(arena, layout->columns, column);
}

static void mark_blank_end(struct sacct_layout *layout)
{
    for (size_t i = layout->columns.count; i && !*layout->columns.items[i - 1].name; i--)
        layout->columns.items[i - 1].shape = SHAPE_BLANK;
}

static size_t count_known(const struct sacct_layout *layout)
{
    size_t known = 0;
    for (size_t i = 0; i < layout->columns.count; i++)
        known += layout->columns.items[i].field != SACCT_UNUSED;
    return known;
}

/* Other tables have a job_id, a user and a state too. They count their GPUs in a column. */
static bool is_sacct(const struct sacct_layout *layout)
{
    bool spelt_as_sacct = false;
    for (size_t i = 0; i < layout->columns.count; i++) {
        const struct sacct_column *column = &layout->columns.items[i];
        if (strcasestr(column->name, "gpu"))
            return false;
        spelt_as_sacct |= column->shape == SHAPE_ID && !strncasecmp(column->name, "JobID", 5);
    }
    return has(layout, SACCT_ALLOC_TRES) || has(layout, SACCT_REQ_TRES) ||
           has(layout, SACCT_ALLOC_GRES) ||
           (spelt_as_sacct && count_known(layout) >= LEAST_KNOWN_COLUMNS);
}

/* A header may be commented out. */
static const char *bare_name(struct arena *arena, const char *cell)
{
    cell += strspn(cell, "\"# ");
    return text_trim(arena_text_n(arena, cell, strcspn(cell, "\"")));
}

static struct sacct_layout split_header(struct arena *arena, const char *line,
                                        const char *delimiter)
{
    struct sacct_layout layout = {0};
    snprintf(layout.delimiter, sizeof layout.delimiter, "%s", delimiter);
    struct delimited *header = delimited_create(arena, *delimiter ? delimiter : " ");
    header->quotes_are_text = true; /* no name holds a delimiter */
    delimited_split(header, line, strlen(line));
    for (size_t i = 0; i < header->cells.count && layout.columns.count < MOST_COLUMNS; i++) {
        const char *name = bare_name(arena, header->cells.items[i]);
        if (*name || *delimiter)
            add_column(arena, &layout, name);
    }
    mark_blank_end(&layout);
    return layout;
}

/* What stands between the first two names, which --delimiter may have made anything. */
static const char *first_gap(struct arena *arena, const char *line)
{
    while (isalnum((unsigned char)*line))
        line++;
    size_t length = 0;
    while (length < MOST_DELIMITER_BYTES && line[length] && !isalnum((unsigned char)line[length]))
        length++;
    const char *gap = text_trim(arena_text_n(arena, line, length));
    return !*gap && strchr(line, '\t') ? "\t" : gap;
}

bool sacct_layout_of_header(struct arena *arena, const char *line, struct sacct_layout *layout)
{
    if (strnlen(line, LONGEST_HEADER) == LONGEST_HEADER)
        return false;
    struct sacct_layout best = split_header(arena, line, first_gap(arena, line));
    for (size_t i = 0; i < COUNT_OF(USUAL_DELIMITERS); i++) {
        struct sacct_layout other = split_header(arena, line, USUAL_DELIMITERS[i]);
        if (count_known(&other) > count_known(&best))
            best = other;
    }
    /* A title may quote the command, but a header is mostly names. */
    size_t worded = 0;
    for (size_t i = 0; i < best.columns.count; i++)
        worded +=
            strpbrk(best.columns.items[i].name, "=/") || strstr(best.columns.items[i].name, " -");
    if (worded || !is_sacct(&best))
        return false;
    *layout = best;
    return true;
}

bool sacct_layout_rule(struct arena *arena, const char *line, struct sacct_layout *layout)
{
    if (line[strspn(line, "- ")])
        return false;
    size_t end = 0;
    for (size_t at = strspn(line, " "); line[at]; at = end + strspn(line + end, " ")) {
        PUSH(arena, layout->edges, at);
        end = at + strspn(line + at, "-");
    }
    PUSH(arena, layout->edges, end + 1);
    layout->padded = line[end] == ' ';
    return layout->edges.count == layout->columns.count + 1;
}

static size_t count_cells(const char *row, char delimiter)
{
    size_t cells = 1;
    for (; *row; row++)
        cells += *row == delimiter;
    return cells;
}

bool sacct_layout_of_names(struct arena *arena, const text_list *names, const char *row,
                           struct sacct_layout *layout)
{
    *layout = (struct sacct_layout){.delimiter = "|"};
    for (size_t i = 0; i < names->count && i < MOST_COLUMNS; i++)
        add_column(arena, layout, names->items[i]);
    for (size_t i = 0; i < COUNT_OF(USUAL_DELIMITERS); i++) {
        size_t cells = count_cells(row, *USUAL_DELIMITERS[i]);
        if (cells < names->count)
            continue;
        *layout->delimiter = *USUAL_DELIMITERS[i];
        if (cells > names->count && text_ends_with(row, layout->delimiter))
            add_column(arena, layout, "");
        break;
    }
    mark_blank_end(layout);
    return is_sacct(layout);
}

text_list sacct_xdmod_names(struct arena *arena)
{
    return text_split(arena,
                      "JobID,JobIDRaw,Cluster,Partition,QOS,Account,Group,GID,User,UID,Submit,"
                      "Eligible,Start,End,Elapsed,ExitCode,State,NNodes,NCPUS,ReqCPUS,ReqMem,"
                      "ReqTRES,AllocTRES,Timelimit,NodeList,JobName",
                      ',');
}

bool sacct_take_message(struct trace *trace, const char *line)
{
    if (!line || !text_starts_with(line, "sacct: "))
        return false;
    if (text_starts_with(line, "sacct: error") || text_starts_with(line, "sacct: fatal"))
        text_note(trace->arena, &trace->warnings,
                  "the export holds errors of sacct's own, so it may lack jobs");
    return true;
}

static const char *missing_column(const struct sacct_layout *layout)
{
    if (!has(layout, SACCT_SUBMIT))
        return "Submit";
    if (!has(layout, SACCT_ID) && !has(layout, SACCT_RAW_ID))
        return "JobID";
    bool has_length = has(layout, SACCT_ELAPSED) || has(layout, SACCT_ELAPSED_RAW) ||
                      (has(layout, SACCT_START) && has(layout, SACCT_END));
    return has_length ? NULL : "Elapsed";
}

bool sacct_layout_check(const struct sacct_layout *layout, fsim_error *error)
{
    const char *missing = missing_column(layout);
    if (missing)
        error_input(error, "this sacct export has no %s column", missing);
    else if (!*layout->delimiter && layout->edges.count != layout->columns.count + 1)
        error_input(error, "the columns are parted by spaces, with no line of dashes to say where");
    else
        return true;
    return sacct_advise_export(error);
}
