#include "traces/telemetry/samples.h"

#include "traces/telemetry/spool.h"
#include <stdlib.h>

enum { MOST_PENDING = 1 << 19, MOST_IN_MEMORY = 64 << 20 };

/* A value is kept in millionths of a percent, or in KiB. */
enum { PERCENT = 1000000, GB = 1 << 20 };
#define BLANK UINT32_MAX

/* A packed sample is a byte of its metric and these flags, and then the numbers that they name. */
enum { METRIC_BITS = 15, NEW_STEP = 16, NEW_LABEL = 32, NEW_VALUE = 64, WHOLE_PERCENT = 128 };
enum { MOST_PACKED_BYTES = 24 };

const enum figure METRIC_FIGURES[] = {
    [METRIC_GPU_UTIL] = FIGURE_GPU_UTIL,           [METRIC_ENGINE_ACTIVE] = FIGURE_COUNT,
    [METRIC_SM_ACTIVE] = FIGURE_SM_ACTIVE,         [METRIC_MEM_BW] = FIGURE_MEM_BW,
    [METRIC_TENSOR_ACTIVE] = FIGURE_TENSOR_ACTIVE, [METRIC_MFU] = FIGURE_MFU,
    [METRIC_CPU_UTIL] = FIGURE_CPU_UTIL,           [METRIC_IO_WAIT] = FIGURE_IO_WAIT,
    [METRIC_MEMORY] = FIGURE_GPU_MEM_GB,           [METRIC_OWNER] = FIGURE_COUNT,
};

struct pending {
    struct sample sample;
    enum metric metric;
    int next; /* of the same device, or 0 */
};

struct chain {
    int first, last; /* in `pending`, or 0 */
};

struct chunk {
    int device;
    uint32_t length;
    fsim_time first;
    uint64_t offset;
};

struct samples {
    struct arena *arena;
    VECTOR(struct pending) pending; /* from 1 */
    VECTOR(struct chain) chains;    /* by device */
    VECTOR(int) waiting;            /* the devices with a chain */
    VECTOR(unsigned char) bytes;
    struct spool *spool;
    VECTOR(struct chunk) chunks;
    size_t next_chunk;
    bool closed;
    fsim_time finest_step;
    track tracks[METRIC_COUNT];
};

/* What a sample repeats unless its flags say otherwise. */
struct precedent {
    struct sample sample;
    fsim_time step;
};

struct samples *samples_create(struct arena *arena)
{
    struct samples *samples = NEW(arena, struct samples);
    samples->arena = arena;
    samples->spool = spool_create(arena, MOST_IN_MEMORY);
    samples->finest_step = FSIM_NEVER;
    PUSH(arena, samples->pending, (struct pending){0});
    return samples;
}

static uint32_t pack_value(double value, enum metric metric)
{
    if (!(value >= 0 && value <= (metric == METRIC_MEMORY ? MOST_GPU_GB : 100)))
        return BLANK;
    uint32_t packed = (uint32_t)(value * (metric == METRIC_MEMORY ? GB : PERCENT) + 0.5);
    return packed ? packed : value > 0; /* a little work must not round to none */
}

double sample_value(const struct sample *sample, enum metric metric)
{
    if (sample->packed == BLANK)
        return (double)NAN;
    return (double)sample->packed / (metric == METRIC_MEMORY ? GB : PERCENT);
}

static unsigned char *put_number(unsigned char *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (unsigned char)(number | 0x80);
    *out = (unsigned char)number;
    return out + 1;
}

static uint64_t take_number(const unsigned char **in)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        unsigned char byte = *(*in)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static unsigned char *pack(unsigned char *out, const struct pending *pending, struct precedent *was)
{
    const struct sample *sample = &pending->sample;
    fsim_time step = sample->time - was->sample.time;
    unsigned char *head = out++;
    *head = (unsigned char)pending->metric;
    if (step != was->step) {
        *head |= NEW_STEP;
        out = put_number(out, (uint64_t)llabs(step) << 1 | (step < 0));
    }
    if (sample->label != was->sample.label) {
        *head |= NEW_LABEL;
        out = put_number(out, (uint64_t)sample->label);
    }
    if (sample->packed != was->sample.packed) {
        bool whole = sample->packed % PERCENT == 0;
        *head |= whole ? NEW_VALUE | WHOLE_PERCENT : NEW_VALUE;
        out = put_number(out, whole ? sample->packed / PERCENT : sample->packed);
    }
    *was = (struct precedent){*sample, step};
    return out;
}

static void unpack(const unsigned char **in, unsigned head, struct precedent *was)
{
    if (head & NEW_STEP) {
        uint64_t folded = take_number(in);
        was->step = folded & 1 ? -(fsim_time)(folded >> 1) : (fsim_time)(folded >> 1);
    }
    was->sample.time += was->step;
    if (head & NEW_LABEL)
        was->sample.label = (int)take_number(in);
    if (head & NEW_VALUE)
        was->sample.packed = (uint32_t)take_number(in) * (head & WHOLE_PERCENT ? PERCENT : 1);
}

static void write_chunk(struct samples *samples, int device, int first)
{
    struct precedent precedents[METRIC_COUNT] = {0};
    bool begun[METRIC_COUNT] = {false};
    size_t length = 0;
    for (int at = first; at; at = samples->pending.items[at].next) {
        const struct pending *pending = &samples->pending.items[at];
        struct precedent *was = &precedents[pending->metric];
        RESERVE(samples->arena, samples->bytes, length + MOST_PACKED_BYTES);
        length = (size_t)(pack(samples->bytes.items + length, pending, was) - samples->bytes.items);
        if (begun[pending->metric] && was->step)
            samples->finest_step = time_min(samples->finest_step, llabs(was->step));
        begun[pending->metric] = true;
    }
    struct chunk chunk = {device, (uint32_t)length, samples->pending.items[first].sample.time,
                          spool_size(samples->spool)};
    PUSH(samples->arena, samples->chunks, chunk);
    spool_append(samples->spool, samples->bytes.items, length);
}

static void flush(struct samples *samples)
{
    for (size_t i = 0; i < samples->waiting.count; i++) {
        int device = samples->waiting.items[i];
        write_chunk(samples, device, samples->chains.items[device].first);
        samples->chains.items[device] = (struct chain){0};
    }
    samples->waiting.count = 0;
    samples->pending.count = 1;
}

void samples_add(struct samples *samples, int device, enum metric metric, fsim_time time,
                 double value, int label)
{
    while (samples->chains.count <= (size_t)device)
        PUSH(samples->arena, samples->chains, (struct chain){0});
    struct chain *chain = &samples->chains.items[device];
    int at = (int)samples->pending.count;
    PUSH(samples->arena, samples->pending,
         (struct pending){{time, pack_value(value, metric), label}, metric, 0});
    if (chain->first) {
        samples->pending.items[chain->last].next = at;
    } else {
        chain->first = at;
        PUSH(samples->arena, samples->waiting, device);
    }
    chain->last = at;
    if (at == MOST_PENDING)
        flush(samples);
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_device_and_time(const void *left, const void *right)
{
    const struct chunk *a = left, *b = right;
    return a->device != b->device ? compare(a->device, b->device) : compare(a->first, b->first);
}

static int by_time(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return a->time != b->time ? compare(a->time, b->time) : compare(a->packed, b->packed);
}

static void read_chunk(struct samples *samples, const struct chunk *chunk)
{
    struct precedent precedents[METRIC_COUNT] = {0};
    const unsigned char *in = spool_read(samples->spool, chunk->offset, chunk->length);
    for (const unsigned char *end = in + chunk->length; in < end;) {
        unsigned head = *in++;
        unsigned metric = head & METRIC_BITS;
        unpack(&in, head, &precedents[metric]);
        PUSH(samples->arena, samples->tracks[metric], precedents[metric].sample);
    }
}

static void sort_track(track *samples)
{
    for (size_t i = 1; i < samples->count; i++)
        if (by_time(&samples->items[i - 1], &samples->items[i]) > 0) {
            qsort(samples->items, samples->count, sizeof *samples->items, by_time);
            return;
        }
}

static void close_samples(struct samples *samples)
{
    flush(samples);
    if (samples->chunks.count)
        qsort(samples->chunks.items, samples->chunks.count, sizeof(struct chunk),
              by_device_and_time);
    samples->closed = true;
}

const track *samples_of(struct samples *samples, int device)
{
    if (!samples->closed)
        close_samples(samples);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        samples->tracks[metric].count = 0;
    while (samples->next_chunk < samples->chunks.count &&
           samples->chunks.items[samples->next_chunk].device == device)
        read_chunk(samples, &samples->chunks.items[samples->next_chunk++]);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        sort_track(&samples->tracks[metric]);
    return samples->tracks;
}

fsim_time samples_finest_step(const struct samples *samples)
{
    return samples->finest_step;
}
