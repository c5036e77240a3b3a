#include "traces/formats/sacct/tres.h"

#include "base/error.h"
#include "base/number.h"
#include "cluster/models.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 40 };

static const double LARGEST_AMOUNT = 1e20; /* above 2^64, which Slurm prints when it overflows */

/* The number that stands for "gpu" where sacct cannot read slurm.conf. */
static const char GPU_PLUGIN_ID[] = "7696487";

struct span {
    const char *text;
    size_t length;
};

struct gpu_count {
    const struct catalogue *catalogue;
    double untyped;        /* Slurm's own total of the typed ones too; NAN if absent */
    double typed;          /* slices among them */
    double slices, sliced; /* their number, and their sum in GPUs */
    fsim_gpus smallest;
    char profile[MOST_TYPE_BYTES], models[MOST_TYPE_BYTES];
};

bool tres_amount(const char *text, size_t length, double unit, double *amount)
{
    static const char SUFFIXES[] = "KMGTP";
    if (!length || length >= LONGEST_NUMBER)
        return false;
    char number[LONGEST_NUMBER] = "";
    const char *suffix = strchr(SUFFIXES, toupper((unsigned char)text[length - 1]));
    bool past_suffixes = text[length - 1] == '?';
    memcpy(number, text, length - (suffix || past_suffixes));
    if (!number_parse(text_trim(number), amount) || *amount < 0)
        return false;
    if (past_suffixes)
        *amount = NAN;
    else if (suffix)
        *amount = ldexp(*amount, 10 * (int)(suffix - SUFFIXES + 1)) / unit;
    return !(*amount > LARGEST_AMOUNT);
}

static bool span_is(struct span span, const char *word)
{
    return span.length == strlen(word) && !strncasecmp(span.text, word, span.length);
}

/* Takes what comes before the first `mark`, or all, off the front of `rest`. */
static struct span take_until(struct span *rest, char mark)
{
    const char *end = memchr(rest->text, mark, rest->length);
    struct span taken = {rest->text, end ? (size_t)(end - rest->text) : rest->length};
    rest->text += taken.length + (end != NULL);
    rest->length -= taken.length + (end != NULL);
    for (; taken.length && *taken.text == ' '; taken.length--)
        taken.text++;
    return taken;
}

static bool read_count(struct span value, double *count)
{
    return tres_amount(value.text, value.length, 1, count) && *count <= GPU_LIMIT &&
           *count == floor(*count);
}

static void add_typed(struct gpu_count *gpus, struct span type, double count)
{
    char name[MOST_TYPE_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)type.length, type.text);
    fsim_gpus fraction = catalogue_fraction(gpus->catalogue, name);
    gpus->typed += count;
    if (count > 0 && !fraction) {
        size_t used = strlen(gpus->models);
        snprintf(gpus->models + used, sizeof gpus->models - used, "%s%s", used ? "/" : "", name);
    } else if (count > 0) {
        gpus->slices += count;
        gpus->sliced += count * gpus_as_number(fraction);
        /* The model's name in front stays only where it tells the slice's size. */
        const char *profile = profile_read(name).text;
        if (catalogue_fraction(gpus->catalogue, profile) != fraction)
            profile = name;
        if (!gpus->smallest || fraction < gpus->smallest) {
            gpus->smallest = fraction;
            snprintf(gpus->profile, sizeof gpus->profile, "%s", profile);
        }
    }
}

static void settle_gpus(const struct gpu_count *gpus, struct tres *tres)
{
    double total = isnan(gpus->untyped) ? gpus->typed : gpus->untyped;
    tres->gpus = total;
    if (gpus->slices > 0) {
        double size = gpus->sliced + fmax(0, total - gpus->slices);
        tres->gpus = ceil(size / gpus_as_number(gpus->smallest) - 1e-6);
        tres->mixed_slices = tres->gpus != gpus->slices;
        memcpy(tres->type, gpus->profile, sizeof tres->type);
    } else if (gpus->typed >= total) {
        memcpy(tres->type, gpus->models, sizeof tres->type);
    }
}

/* An untyped count is the total, wherever it stands; typed ones add up where there is none. */
static bool read_share(struct span type, struct span value, double *typed, double *untyped)
{
    double count;
    if (!read_count(value, &count))
        return false;
    if (type.length)
        *typed = isnan(*typed) ? count : *typed + count;
    else
        *untyped = count;
    return true;
}

struct parser {
    struct tres *tres;
    enum tres_kind kind;
    struct gpu_count gpus;
    double typed_shards, typed_mps;
};

static bool read_device(struct parser *parser, struct span name, struct span type,
                        struct span value)
{
    if (span_is(name, "shard"))
        return read_share(type, value, &parser->typed_shards, &parser->tres->shards);
    if (span_is(name, "mps"))
        return read_share(type, value, &parser->typed_mps, &parser->tres->mps);
    if (!span_is(name, "gpu") && !span_is(name, GPU_PLUGIN_ID))
        return true;
    double count;
    if (!read_count(value, &count))
        return false;
    if (type.length)
        add_typed(&parser->gpus, type, count);
    else
        parser->gpus.untyped = count;
    return true;
}

static bool read_tres(struct parser *parser, struct span value)
{
    struct tres *tres = parser->tres;
    bool usage = parser->kind == TRES_USAGE;
    if (!memchr(value.text, '=', value.length))
        return false;
    struct span key = take_until(&value, '=');
    if (span_is(key, "mem"))
        return tres_amount(value.text, value.length, usage ? 1 : BYTES_PER_MB, &tres->memory);
    if (usage && span_is(key, "gres/gpuutil"))
        return tres_amount(value.text, value.length, 1, &tres->gpu_util);
    if (usage && span_is(key, "gres/gpumem"))
        return tres_amount(value.text, value.length, 1, &tres->gpu_memory_bytes);
    if (usage)
        return true;
    if (span_is(key, "cpu"))
        return tres_amount(value.text, value.length, 1, &tres->cpus);
    if (span_is(key, "node"))
        return tres_amount(value.text, value.length, 1, &tres->nodes);
    if (!span_is(take_until(&key, '/'), "gres"))
        return true;
    struct span name = take_until(&key, ':');
    return read_device(parser, name, key, value);
}

/* gpu, gpu:2, gpu:a100 or gpu:a100:2, perhaps followed by (IDX:0-1). */
static bool read_gres(struct parser *parser, struct span item)
{
    static const struct span ONE = {"1", 1}, NOTHING = {"", 0};
    item = take_until(&item, '(');
    struct span name = take_until(&item, ':');
    struct span second = take_until(&item, ':');
    double count;
    if (item.length)
        return read_device(parser, name, second, item);
    if (second.length &&
        (*second.text == '-' || tres_amount(second.text, second.length, 1, &count)))
        return read_device(parser, name, NOTHING, second);
    return read_device(parser, name, second, ONE);
}

static bool parse(struct parser *parser, const char *text,
                  bool (*read_item)(struct parser *, struct span), fsim_error *error)
{
    struct tres *tres = parser->tres;
    *tres = (struct tres){NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    parser->gpus.untyped = parser->typed_shards = parser->typed_mps = NAN;
    for (struct span rest = {text, strlen(text)}; rest.length;) {
        struct span item = take_until(&rest, ',');
        if (item.length && !read_item(parser, item))
            return error_input(error, "'%.*s' is not an amount of a resource",
                               (int)fmin((double)item.length, 100), item.text);
    }
    settle_gpus(&parser->gpus, tres);
    tres->shards = isnan(tres->shards) ? parser->typed_shards : tres->shards;
    tres->mps = isnan(tres->mps) ? parser->typed_mps : tres->mps;
    return true;
}

bool tres_parse(const struct catalogue *catalogue, const char *text, enum tres_kind kind,
                struct tres *tres, fsim_error *error)
{
    return parse(&(struct parser){tres, kind, {catalogue}}, text, read_tres, error);
}

bool tres_parse_gres(const struct catalogue *catalogue, const char *text, struct tres *tres,
                     fsim_error *error)
{
    return parse(&(struct parser){tres, TRES_ALLOCATION, {catalogue}}, text, read_gres, error);
}
