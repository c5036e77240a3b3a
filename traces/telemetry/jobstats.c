#include "traces/telemetry/jobstats.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/json.h"
#include "base/limits.h"

#include <errno.h>
#include <nettle/base64.h>
#include <string.h>
#include <zlib.h>

static const char MARK[] = "JS1:";
static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#define BYTES_PER_GB 1073741824.0
#define MOST_BYTES 1e14

/* CPU seconds and wall seconds are read at slightly different moments. */
#define CPU_SLACK 1.01

enum { INFLATE_STEP = 4096, GZIP_HEADER = 16 };

/* Of BASE64's digits alone, so it cannot fail. */
static text_buffer decode_base64(struct arena *arena, const char *text, size_t length)
{
    text_buffer bytes = {NEW_ARRAY(arena, char, BASE64_DECODE_LENGTH(length))};
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    base64_decode_update(&decoder, &bytes.count, (uint8_t *)bytes.items, length, text);
    return bytes;
}

static void end_inflate(void *stream)
{
    inflateEnd(stream);
}

static bool refuse_damage(fsim_error *error)
{
    error_input(error, "the jobstats summary is damaged or cut short");
    return error_remedy(error, "export with 'sacct -P', which cuts no field");
}

static bool unpack(struct arena *arena, const text_buffer *packed, text_buffer *text,
                   fsim_error *error)
{
    z_stream *stream = NEW(arena, z_stream);
    int status = inflateInit2(stream, MAX_WBITS + GZIP_HEADER);
    arena_defer(arena, end_inflate, stream);
    stream->next_in = (Bytef *)packed->items;
    stream->avail_in = (uInt)packed->count;
    while (status == Z_OK && text->count <= MAX_RECORD_BYTES) {
        RESERVE(arena, *text, text->count + INFLATE_STEP);
        stream->next_out = (Bytef *)text->items + text->count;
        stream->avail_out = INFLATE_STEP;
        status = inflate(stream, Z_NO_FLUSH);
        text->count = stream->total_out;
    }
    if (status == Z_MEM_ERROR)
        guard_abandon("out of memory");
    if (text->count > MAX_RECORD_BYTES)
        return error_input(error, "the jobstats summary passes the limit of %d MiB for a record",
                           MAX_RECORD_BYTES >> 20);
    return status == Z_STREAM_END || refuse_damage(error);
}

static bool within(const cJSON *item, double most, struct jobstats *stats)
{
    bool valid = cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble <= most;
    stats->out_of_range += !valid && !cJSON_IsNull(item);
    return valid;
}

struct gpu_totals {
    double percent;
    int listed, measured, used;
};

static void add_gpus(const cJSON *node, struct gpu_totals *totals, struct jobstats *stats)
{
    const cJSON *utilization = json_get(node, "gpu_utilization");
    const cJSON *memory = json_get(node, "gpu_used_memory");
    const cJSON *gpu;
    cJSON_ArrayForEach (gpu, utilization)
        if (within(gpu, 100, stats)) {
            totals->percent += gpu->valuedouble;
            totals->measured++;
            totals->used += gpu->valuedouble > 0;
        }
    cJSON_ArrayForEach (gpu, memory)
        if (within(gpu, MOST_BYTES, stats))
            stats->gpu_mem_gb = fmax(stats->gpu_mem_gb, gpu->valuedouble / BYTES_PER_GB);
    totals->listed += (int)fmax(cJSON_GetArraySize(utilization), cJSON_GetArraySize(memory));
}

static void read_gpus(const cJSON *summary, struct jobstats *stats)
{
    struct gpu_totals totals = {0};
    const cJSON *node;
    cJSON_ArrayForEach (node, json_get(summary, "nodes"))
        add_gpus(node, &totals, stats);
    if (!totals.measured)
        return;
    stats->gpu_util = totals.percent / totals.measured;
    /* A GPU with no figure may have been at work. */
    if (totals.measured >= fmax(totals.listed, json_number(summary, "gpus")))
        stats->gpus_used = totals.used;
}

static void read_cpus(const cJSON *summary, struct jobstats *stats)
{
    double busy = 0;
    double held = 0;
    const cJSON *node;
    cJSON_ArrayForEach (node, json_get(summary, "nodes")) {
        double seconds = json_number(node, "total_time");
        double cpus = json_number(node, "cpus");
        if (seconds >= 0 && cpus > 0) {
            busy += seconds;
            held += cpus * json_number(summary, "total_time");
        }
    }
    if (held > 0 && isfinite(held) && busy <= held * CPU_SLACK)
        stats->cpu_util = fmin(100 * busy / held, 100);
    else if (held > 0)
        stats->out_of_range++;
}

static bool decode(struct arena *scratch, const char *encoded, struct jobstats *stats,
                   fsim_error *error)
{
    text_buffer packed = decode_base64(scratch, encoded, strspn(encoded, BASE64));
    text_buffer text = {0};
    if (!unpack(scratch, &packed, &text, error))
        return false;
    errno = 0;
    cJSON *summary = guard_unless_short(cJSON_ParseWithLength(text.items, text.count));
    if (!summary || !cJSON_IsObject(json_get(json_own(scratch, summary), "nodes")))
        return refuse_damage(error);
    read_gpus(summary, stats);
    read_cpus(summary, stats);
    return true;
}

bool jobstats_decode(struct arena *arena, const char *comment, struct jobstats *stats,
                     fsim_error *error)
{
    *stats = (struct jobstats){NAN, NAN, NAN, NAN, 0};
    const char *mark = strstr(comment, MARK);
    const char *encoded = mark ? mark + strlen(MARK) : NULL;
    if (!encoded || text_starts_with(encoded, "Short") || text_starts_with(encoded, "None"))
        return true;
    struct arena *scratch = arena_child(arena);
    bool decoded = decode(scratch, encoded, stats, error);
    arena_destroy(scratch);
    return decoded;
}

static void set_known(struct trace *trace, size_t job, enum figure figure, double value)
{
    if (!isnan(value))
        trace_set_figure(trace, job, figure, value);
}

bool jobstats_tells_gpus(const struct job *job)
{
    return job->gpus <= 0 || job->gpus >= 1;
}

void jobstats_apply(const struct jobstats *stats, struct trace *trace, size_t job)
{
    set_known(trace, job, FIGURE_CPU_UTIL, stats->cpu_util);
    if (!jobstats_tells_gpus(&trace->jobs.items[job]))
        return;
    set_known(trace, job, FIGURE_GPU_UTIL, stats->gpu_util);
    set_known(trace, job, FIGURE_GPU_MEM_GB, stats->gpu_mem_gb);
    if (stats->gpus_used <= ceil(trace->jobs.items[job].gpus))
        trace_set_figure(trace, job, FIGURE_GPUS_USED, stats->gpus_used);
}
