#include "traces/formats/kube/resources.h"

#include "base/error.h"
#include "base/number.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const WHOLE_GPUS[] = {"nvidia?com?gpu", "nvidia?com?gpu?shared", "amd?com?gpu"};

static const struct {
    const char *suffix;
    double factor;
} UNITS[] = {
    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50},
    {"Ei", 0x1p60}, {"m", 1e-3},    {"k", 1e3},     {"M", 1e6},     {"G", 1e9},
    {"T", 1e12},    {"P", 1e15},    {"E", 1e18},    {"", 1},
};

int partitions_in_mode(const char *mode)
{
    static const char *const MODES[] = {"spx", "dpx", "tpx", "qpx"};
    for (size_t i = 0; i < COUNT_OF(MODES); i++)
        if (!strncasecmp(mode, MODES[i], strlen(MODES[i])))
            return (int)i + 1;
    return strncasecmp(mode, "cpx", strlen("cpx")) ? 0 : ONE_FOR_EACH_DIE;
}

/* A compute instance, as in mig-1c.3g.20gb, keeps its first part. */
static void read_profile(const char *size, struct gpu_resource *gpu)
{
    const char *slice = fnmatch("[1-7]c?*", size, 0) ? size : size + strlen("1c.");
    if (fnmatch("[1-7]g?[0-9]*gb*", slice, 0) != 0)
        return;
    const char *memory = slice + strlen("1g.");
    snprintf(gpu->profile, sizeof gpu->profile, "%.*s%s%cg.%.*sgb", slice > size ? 2 : 0, size,
             slice > size ? "." : "", *slice, (int)fmin((double)strspn(memory, "0123456789"), 9),
             memory);
}

struct gpu_resource gpu_resource_named(const char *name)
{
    struct gpu_resource gpu = {0};
    if (!fnmatch("nvidia?com?mig?*", name, 0))
        read_profile(name + strlen("nvidia.com/mig-"), &gpu);
    if (!fnmatch("amd?com??px_nps[0-9]", name, 0))
        gpu.partitions = partitions_in_mode(name + strlen("amd.com/"));
    gpu.is_gpu = *gpu.profile || gpu.partitions;
    for (size_t i = 0; i < COUNT_OF(WHOLE_GPUS); i++)
        gpu.is_gpu |= !fnmatch(WHOLE_GPUS[i], name, 0);
    gpu.is_shared = gpu.is_gpu && text_ends_with(name, "shared");
    return gpu;
}

static double parse_quantity(const char *text)
{
    size_t unit = 0;
    while (!text_ends_with(text, UNITS[unit].suffix))
        unit++;
    struct number_text digits;
    size_t length = strlen(text) - strlen(UNITS[unit].suffix);
    snprintf(digits.text, sizeof digits.text, "%.*s", (int)length, text);
    double number;
    if (length >= sizeof digits.text || !number_parse(digits.text, &number))
        return (double)NAN;
    return UNITS[unit].factor < 1 ? number / 1000 : number * UNITS[unit].factor;
}

bool quantity_read(const cJSON *item, double *amount, fsim_error *error)
{
    *amount = cJSON_IsString(item) ? parse_quantity(item->valuestring) : cJSON_GetNumberValue(item);
    if (!item || cJSON_IsNull(item) || (*amount >= 0 && isfinite(*amount)))
        return true;
    return error_input(error, "%.100s is '%.100s', which is not an amount such as 8, 500m or 64Gi",
                       item->string,
                       cJSON_IsString(item) ? item->valuestring : number_format(*amount).text);
}
