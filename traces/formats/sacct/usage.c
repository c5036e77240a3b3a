#include "traces/formats/sacct/usage.h"

#include "cluster/models.h"
#include "traces/formats/sacct/cells.h"

#include <string.h>
#include <strings.h>

/* Slurm polls every 30 s, so a shorter job may have worked unseen. */
static const fsim_time SHORTEST_SAMPLED = FSIM_MINUTE;

/* With this many peaks and all of them 0, the likelier cause is that nothing measures them. */
enum { SUSPECT_ZEROES = 20 };

static const double MOST_GB = 1e7, BYTES_PER_GB = BYTES_PER_MB * MB_PER_GB;

struct step_usage usage_create(const char *id, fsim_time when)
{
    return (struct step_usage){id, when, 0, {NAN, NAN}, {NAN, NAN}, NAN};
}

static struct gpu_peak higher(struct gpu_peak a, struct gpu_peak b)
{
    return (struct gpu_peak){fmax(a.if_summed, b.if_summed), fmax(a.if_single, b.if_single)};
}

void usage_merge(struct step_usage *into, const struct step_usage *other)
{
    into->rows += other->rows;
    into->util = higher(into->util, other->util);
    into->memory_gb = higher(into->memory_gb, other->memory_gb);
    into->host_memory_gb = fmax(into->host_memory_gb, other->host_memory_gb);
    into->uncounted |= other->uncounted;
    into->silent |= other->silent;
}

/* A step's figure, as TRESUsageInAve, Max and Tot give it. */
struct figures {
    double mean, most, total;
};

static double total_of(struct figures figures, double tasks)
{
    if (!isnan(figures.total))
        return figures.total;
    return (isnan(figures.mean) ? figures.most : figures.mean) * tasks;
}

/* Where tasks or GPUs are not known, a task's figure still bounds a GPU's from above. */
static struct gpu_peak per_gpu(struct figures figures, double tasks, double gpus, double unit)
{
    double total = total_of(figures, tasks);
    double of_task = isnan(figures.most) ? figures.mean : figures.most;
    if (isnan(of_task))
        of_task = tasks > 0 ? total / tasks : total;
    double shared_out = gpus > 0 ? total / gpus : (double)NAN;
    return (struct gpu_peak){(isnan(shared_out) ? of_task : shared_out) / unit,
                             fmax(of_task, shared_out) / unit};
}

static void discard_impossible(struct sacct_dump *dump, struct step_usage *usage, double of_task,
                               double gpus)
{
    enum { MOST_GPUS_A_TASK = 64 };
    if (of_task > 100 * (gpus > 0 ? gpus : MOST_GPUS_A_TASK) ||
        usage->memory_gb.if_single > MOST_GB || usage->host_memory_gb > MOST_GB) {
        dump->impossible_figures++;
        *usage = usage_create(usage->id, usage->when);
    } else {
        dump->gpus_summed |= of_task > 100;
    }
}

/* No replay rests on AveRSS or MaxRSS, so one that cannot be read stops nothing. */
static double resident_bytes(const struct cells *cells, enum sacct_field field, double of_tres)
{
    const char *text = cell_text(cells, field);
    double bytes;
    return isnan(of_tres) && tres_amount(text, strlen(text), 1, &bytes) ? bytes : of_tres;
}

static void read_figures(struct cells *cells, struct step_usage *usage, const char *step)
{
    struct tres mean = cell_tres(cells, SACCT_USAGE_AVE);
    struct tres most = cell_tres(cells, SACCT_USAGE_MAX);
    struct tres total = cell_tres(cells, SACCT_USAGE_TOT);
    double gpus = cell_tres(cells, SACCT_ALLOC_TRES).gpus;
    double tasks = cell_amount(cells, SACCT_TASKS, INT32_MAX);
    if (!(tasks > 0))
        tasks = strcasecmp(step, "batch") ? (double)NAN : 1;
    struct figures util = {mean.gpu_util, most.gpu_util, total.gpu_util};
    struct figures memory = {mean.gpu_memory_bytes, most.gpu_memory_bytes, total.gpu_memory_bytes};
    struct figures host = {resident_bytes(cells, SACCT_AVE_RSS, mean.memory),
                           resident_bytes(cells, SACCT_MAX_RSS, most.memory), total.memory};
    usage->util = per_gpu(util, tasks, gpus, 1);
    usage->memory_gb = per_gpu(memory, tasks, gpus, BYTES_PER_GB);
    /* The extern step only waits, so its memory is not the job's. */
    if (strcasecmp(step, "extern") != 0) {
        usage->host_memory_gb = total_of(host, tasks) / BYTES_PER_GB;
        usage->uncounted = isnan(usage->host_memory_gb) && fmax(host.mean, host.most) > 0;
    }
    discard_impossible(cells->dump, usage, fmax(fmax(util.mean, util.most), util.total / tasks),
                       gpus);
}

void cells_read_usage(struct cells *cells, struct step_usage *usage, const char *step)
{
    bool has_figures = false;
    for (enum sacct_field field = SACCT_USAGE_AVE; field <= SACCT_MAX_RSS; field++)
        has_figures |= *cell_text(cells, field) != '\0';
    if (has_figures)
        read_figures(cells, usage, step);
    usage->silent = *step && strcasecmp(step, "extern") != 0 && isnan(usage->util.if_single) &&
                    !cell_is(cells, SACCT_STATE, "RUNNING");
}

static void forget_suspect_zeroes(struct sacct_dump *dump, struct step_usage *usages)
{
    size_t zeroes = 0;
    for (size_t i = 0; i < dump->runs.count; i++) {
        if (usages[i].util.if_single > 0)
            return;
        zeroes += usages[i].util.if_single == 0 && dump->runs.items[i].job.gpus > 0;
    }
    if (zeroes < SUSPECT_ZEROES)
        return;
    for (size_t i = 0; i < dump->runs.count; i++)
        usages[i].util = usages[i].memory_gb = (struct gpu_peak){NAN, NAN};
    struct trace *trace = dump->reading->trace;
    text_note(trace->arena, &trace->warnings,
              "gres/gpuutil is 0 for all %zu jobs that have it, and was left out: Slurm measures "
              "it only with AutoDetect=nvml or rsmi in gres.conf",
              zeroes);
}

const struct step_usage *usage_of_runs(struct sacct_dump *dump)
{
    struct reading *reading = dump->reading;
    struct step_usage *usages = NEW_ARRAY(reading->scratch, struct step_usage, dump->runs.count);
    for (size_t i = 0; i < dump->runs.count; i++)
        usages[i] = usage_create(NULL, 0);
    for (size_t i = 0; i < dump->steps.count; i++) {
        const struct step_usage *step = &dump->steps.items[i];
        ptrdiff_t run = sacct_find_run(dump, step->id, step->when);
        if (run >= 0)
            usage_merge(&usages[run], step);
        for (size_t row = 0; row < step->rows; row++)
            trace_tally(reading->trace, run < 0 ? ROW_DROPPED : ROW_MERGED,
                        run < 0 ? "a step without its job" : "a step of a job", 0);
    }
    forget_suspect_zeroes(dump, usages);
    return usages;
}

static double chosen(const struct sacct_dump *dump, struct gpu_peak peak)
{
    return dump->gpus_summed ? peak.if_summed : peak.if_single;
}

bool usage_apply(const struct sacct_dump *dump, const struct step_usage *usage, size_t job)
{
    struct trace *trace = dump->reading->trace;
    const struct job *recorded = &trace->jobs.items[job];
    double peak = chosen(dump, usage->util), memory = chosen(dump, usage->memory_gb);
    if (usage->host_memory_gb > 0 && !usage->uncounted)
        trace_set_figure(trace, job, FIGURE_MEM_USED_GB, usage->host_memory_gb);
    if (recorded->gpus == 0 || profile_fraction(names_text(trace->gpu_models, recorded->gpu_model)))
        return false;
    bool idle = peak == 0 && !usage->silent && !recorded->unfinished &&
                recorded->duration >= SHORTEST_SAMPLED;
    if (peak > 0 || idle)
        trace_set_figure(trace, job, FIGURE_GPU_UTIL_PEAK, fmin(peak, 100));
    if (memory > 0)
        trace_set_figure(trace, job, FIGURE_GPU_MEM_GB, memory);
    if (idle)
        trace_set_figure(trace, job, FIGURE_GPU_UTIL, 0);
    return idle;
}
