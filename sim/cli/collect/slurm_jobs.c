/* The jobs, a piece of the period at a time. sacct gives every job that waited or ran within a
 * piece, so one that spans several is in each, and the reader takes the row that knows most. */
#include "base/folder.h"
#include "base/guard.h"
#include "base/number.h"
#include "cli/collect/gzip_output.h"
#include "cli/collect/slurm.h"
#include "traces/formats/sacct/submit_line.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

enum { LONGEST_RECORD = 1 << 24 };

static const fsim_time SHORTEST_PIECE = FSIM_HOUR;

/* slurmdbd may have heard of a job only after an earlier run had asked. */
static const fsim_time LATE_RECORDS = FSIM_HOUR;

/* As they are stored. A step keeps nothing of those that are redacted. */
static const struct field {
    const char *name;
    redaction *redact;
} FIELDS[] = {
    {"JobID"},
    {"JobIDRaw"},
    {"Cluster"},
    {"User"},
    {"Account"},
    {"Partition"},
    {"QOS"},
    {"Submit"},
    {"Eligible"},
    {"Start"},
    {"End"},
    {"Elapsed"},
    {"Timelimit"},
    {"State"},
    {"Priority"},
    {"NodeList"},
    {"ReqTRES"},
    {"AllocTRES"},
    {"NTasks"},
    {"TRESUsageInAve"},
    {"Reservation"},
    {"ReqReservation"},
    {"SegmentSize"},
    {"Constraints"},
    {"AdminComment", redact_admin_comment},
    {"JobName", redact_job_name},
    {"SubmitLine", submit_line_scheduling},
};

/* sacct has the submit lines in hand, so of its messages only these known words are repeated. */
static const struct {
    const char *words;
    bool too_much; /* a shorter piece may do */
} CAUSES[] = {
    {"Too wide of a date range", true},
    {"exceeds size limit", true},
    {"Connection refused"},
    {"permission denied"},
    {"timed out"},
    {"accounting storage is disabled"},
    {"Unable to connect to database"},
    {"authentication error"},
    {"Incompatible versions"},
    {"Problem talking to the database"},
    {"Could not establish a configuration source"},
};

/* sacct escapes nothing, and a submit line may hold any delimiter, line breaks, and whole rows. So
 * its cells are parted by a random mark that no job can hold, and the id comes last, where a line
 * break can only be the end of the record. */
struct piece {
    struct arena *arena;
    VECTOR(const struct field *) fields;
    const char *mark;
    text_buffer unread, row;
    bool has_header, is_garbled;
    size_t jobs;
    struct gzip_output *file;
};

/* Between tabs, since a constraint may hold a bar. */
static void add_cell(struct piece *piece, const char *text, bool is_last)
{
    size_t at = piece->row.count;
    text_append_n(piece->arena, &piece->row, text, strlen(text));
    for (char *items = piece->row.items; at < piece->row.count; at++)
        if (iscntrl((unsigned char)items[at]) || items[at] == '"')
            items[at] = ' ';
    text_append_n(piece->arena, &piece->row, is_last ? "\n" : "\t", 1);
}

static void write_record(struct piece *piece, char *const *cells)
{
    const char *id = cells[0];
    bool is_header = !piece->has_header, is_step = strchr(id, '.');
    piece->has_header = true;
    piece->is_garbled =
        is_header ? strcasecmp(id, FIELDS[0].name) != 0
                  : !isalnum((unsigned char)*id) || strchr(id, ' ') || strstr(id, piece->mark);
    if (piece->is_garbled)
        return;
    struct arena *scratch = arena_child(piece->arena);
    for (size_t i = 0; i < piece->fields.count; i++) {
        const struct field *field = piece->fields.items[i];
        const char *text = is_header ? field->name : cells[i];
        if (field->redact && !is_header)
            text = is_step ? "" : field->redact(scratch, text);
        add_cell(piece, text, i + 1 == piece->fields.count);
    }
    arena_destroy(scratch);
    gzip_write(piece->file, piece->row.items);
    piece->row.count = 0;
    piece->jobs += !is_header && !is_step;
}

/* Gives what follows the record; or NULL, and leaves the text as it is, if that is not whole. */
static char *cut_record(const struct piece *piece, char *text, char **cells)
{
    char *ends[COUNT_OF(FIELDS)];
    size_t count = piece->fields.count;
    for (size_t i = 0; i < count; i++) {
        const char *ending = i + 1 < count ? piece->mark : "\n";
        cells[(i + 1) % count] = text;
        ends[i] = strstr(text, ending);
        if (!ends[i])
            return NULL;
        text = ends[i] + strlen(ending);
    }
    for (size_t i = 0; i < count; i++)
        *ends[i] = '\0';
    return text;
}

static void take(void *context, const char *bytes, size_t length)
{
    struct piece *piece = context;
    text_buffer *unread = &piece->unread;
    if (piece->is_garbled)
        return;
    text_append_n(piece->arena, unread, bytes, length);
    char *cells[COUNT_OF(FIELDS)] = {0}, *rest = unread->items;
    for (char *next; !piece->is_garbled && (next = cut_record(piece, rest, cells)); rest = next)
        write_record(piece, cells);
    unread->count -= (size_t)(rest - unread->items);
    memmove(unread->items, rest, unread->count + 1);
    piece->is_garbled |= unread->count > LONGEST_RECORD;
}

static struct piece *piece_begin(const struct slurm *slurm, const char *path, fsim_error *error)
{
    struct arena *arena = slurm->arena;
    struct piece *piece = NEW(arena, struct piece);
    unsigned long long random[2];
    ENSURE(!getentropy(random, sizeof random));
    *piece = (struct piece){.arena = arena,
                            .mark = arena_format(arena, "@%llx%llx:", random[0], random[1]),
                            .file = gzip_open(arena, path, error)};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (!i || slurm_has_field(slurm, FIELDS[i].name))
            PUSH(arena, piece->fields, &FIELDS[i]);
    return piece->file ? piece : NULL;
}

/* What became of one query. */
struct answer {
    const char *failure; /* or NULL */
    bool too_much;
    size_t jobs;
};

static struct answer query(const struct slurm *slurm, struct piece *piece, fsim_span span)
{
    struct arena *arena = slurm->arena;
    const char *selection =
        arena_format(arena, "sacct -a -D -S %s -E %s", collection_date(arena, span.from),
                     collection_date(arena, span.to));
    text_buffer line = {0};
    text_append(arena, &line, "%s -P --noconvert --delimiter=%s -o ", selection, piece->mark);
    for (size_t i = 1; i < piece->fields.count; i++)
        text_append(arena, &line, "%s,", piece->fields.items[i]->name);
    text_append(arena, &line, "%s", FIELDS[0].name);
    struct process sacct = slurm_command(slurm, line.items);
    sacct.take = take;
    sacct.context = piece;
    if (!slurm_ask(slurm, &sacct)) {
        bool is_whole = piece->has_header && !piece->is_garbled && !piece->unread.count;
        return (struct answer){is_whole ? NULL : "sacct's answer is cut short, or in another form",
                               .jobs = piece->jobs};
    }
    if (sacct.ending != PROCESS_EXITED) /* a login node kills what takes too much memory */
        return (struct answer){process_ending(arena, &sacct),
                               sacct.ending == PROCESS_KILLED && sacct.code == SIGKILL};
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++)
        if (strcasestr(sacct.messages.items, CAUSES[i].words))
            return (struct answer){arena_format(arena, "sacct: %s", CAUSES[i].words),
                                   CAUSES[i].too_much};
    return (struct answer){
        arena_format(arena, "sacct had an error; 'TZ=UTC %s' shows it", selection)};
}

struct fetching {
    const struct slurm *slurm;
    const char *folder;
    fsim_time length, done, total;
};

static bool fetch_piece(const struct fetching *fetching, fsim_span span, fsim_time lead,
                        struct answer *answer, fsim_error *error)
{
    struct slurm slurm = *fetching->slurm;
    struct arena *lasting = slurm.arena;
    slurm.arena = arena_child(lasting);
    const char *path =
        folder_path(slurm.arena, fetching->folder, collection_piece_name(slurm.arena, span));
    struct piece *piece = piece_begin(&slurm, path, error);
    bool written = piece;
    if (piece) {
        *answer = query(&slurm, piece, (fsim_span){span.from - lead, span.to});
        if (answer->failure)
            answer->failure = arena_text(lasting, answer->failure);
        else
            written = gzip_close(piece->file, error);
    }
    arena_destroy(slurm.arena);
    return written;
}

static bool fetch_gap(struct fetching *fetching, fsim_span gap, fsim_error *error)
{
    struct collector *collector = fetching->slurm->collector;
    bool follows_earlier_run = gap.from > collector->collection->period.from;
    for (fsim_time from = gap.from; from < gap.to;) {
        fsim_span span = {from, time_min(fsim_after(from, fetching->length), gap.to)};
        fsim_time length = span.to - from;
        fsim_time lead = follows_earlier_run && from == gap.from ? LATE_RECORDS : 0;
        struct answer answer = {0};
        if (!fetch_piece(fetching, span, lead, &answer, error))
            return false;
        if (answer.too_much && length > SHORTEST_PIECE) {
            fetching->length = time_max(length / 2 / FSIM_HOUR * FSIM_HOUR, SHORTEST_PIECE);
            collector_tell(collector, "%s; asking for %s at a time", answer.failure,
                           duration_format(fetching->length).text);
            continue;
        }
        const char *what = arena_format(collector->arena, "jobs, %s",
                                        collection_span_text(collector->arena, span));
        fetching->done += length;
        if (answer.failure)
            collector_fail(collector, what, answer.failure);
        else
            collector_tell(collector, "%s: %s (%d%%)", what,
                           number_grouped((double)answer.jobs, 0).text,
                           (int)(100 * fetching->done / fetching->total));
        from = span.to;
    }
    return true;
}

bool slurm_fetch_jobs(const struct slurm *slurm, fsim_error *error)
{
    const struct collector *collector = slurm->collector;
    const char *name = slurm_hides(slurm, PRIVATE_JOBS) ? OWN_JOBS : COLLECTION_JOBS;
    struct fetching fetching = {slurm, collector_folder(collector, name, error),
                                collector->piece_length};
    struct pieces pieces;
    if (!fetching.folder || !collection_pieces(slurm->arena, fetching.folder,
                                               collector->collection->period, &pieces, error))
        return false;
    for (size_t i = 0; i < pieces.gaps.count; i++)
        fetching.total += pieces.gaps.items[i].to - pieces.gaps.items[i].from;
    for (size_t i = 0; i < pieces.gaps.count; i++)
        if (!fetch_gap(&fetching, pieces.gaps.items[i], error))
            return false;
    return true;
}
