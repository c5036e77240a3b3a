#include "report/files/runs_csv.h"

static const char *const ENDING_NAMES[] = {
    [ENDED_FINISHED] = "finished", [ENDED_EVICTED] = "evicted",
    [ENDED_EXPIRED] = "expired",   [ENDED_FAILED] = "failed",
    [ENDED_KILLED] = "killed",     [ENDED_NEVER_STARTED] = "never_started",
};

const struct csv_cell *ending_cells(struct arena *arena)
{
    return csv_cells_create(arena, ENDING_NAMES, COUNT_OF(ENDING_NAMES));
}

struct runs_csv runs_csv_begin(struct arena *arena, struct csv_writer *writer,
                               const struct trace *trace, const struct site *site)
{
    csv_put_row(writer, (const char *const[]){"job_id", "start", "end", "node", "gpus", "devices",
                                              "slice", "ended_by", NULL});
    struct csv_cell *nodes = NEW_ARRAY(arena, struct csv_cell, site->nodes.count);
    for (size_t i = 0; i < site->nodes.count; i++)
        nodes[i] = csv_cell_create(arena, site->nodes.items[i].name);
    return (struct runs_csv){arena, writer, trace, nodes, ending_cells(arena)};
}

static void put_slice(struct runs_csv *runs, const struct piece *piece)
{
    runs->slice.count = 0;
    if (piece->profile)
        text_append(runs->arena, &runs->slice, "%s@%d", piece->profile->name, piece->start);
    csv_put_text(runs->writer, piece->profile ? runs->slice.items : NULL);
}

static void put_gpus(struct csv_writer *writer, fsim_gpus gpus)
{
    if (gpus % FSIM_GPU)
        csv_put_number(writer, round(gpus_as_number(gpus) * 1e9) / 1e9);
    else
        csv_put_integer(writer, gpus / FSIM_GPU);
}

/* Devices are listed in full: a range such as 1-2 would become a date in a spreadsheet. */
static void put_piece(struct runs_csv *runs, const struct piece *piece, const int *devices)
{
    csv_put_cell(runs->writer, &runs->nodes[piece->node]);
    put_gpus(runs->writer, piece_gpus(piece));
    if (piece->part)
        csv_put_indexes(runs->writer, &piece->device, 1);
    else
        csv_put_indexes(runs->writer, devices, devices ? (size_t)piece->whole : 0);
    put_slice(runs, piece);
}

static void put_rented(struct csv_writer *writer, fsim_gpus gpus)
{
    csv_put_empty(writer);
    put_gpus(writer, gpus);
    csv_put_empty(writer);
    csv_put_empty(writer);
}

/* `piece` is NULL for rented GPUs. */
static void put_row(struct runs_csv *runs, const struct stretch *stretch, const struct piece *piece,
                    const int *devices)
{
    struct csv_writer *writer = runs->writer;
    csv_put_text(writer, runs->trace->jobs.items[stretch->job->index].id);
    csv_put_time(writer, stretch->job->started_at);
    csv_put_time(writer, stretch->end);
    if (piece)
        put_piece(runs, piece, devices);
    else
        put_rented(writer, stretch->job->gpus);
    csv_put_cell(writer, &runs->endings[stretch->ending]);
    csv_end_row(writer);
}

void runs_csv_add(struct runs_csv *runs, const struct stretch *stretch)
{
    if (stretch->continues)
        return;
    const int *devices = stretch->devices;
    if (!stretch->piece_count)
        put_row(runs, stretch, NULL, NULL);
    for (size_t i = 0; i < stretch->piece_count; i++) {
        put_row(runs, stretch, &stretch->pieces[i], devices);
        devices = devices ? devices + stretch->pieces[i].whole : NULL;
    }
}
