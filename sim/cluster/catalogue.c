#include "cluster/catalogue.h"

#include "base/error.h"
#include "cluster/models.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PROFILE(compute, of, width, starts, gb)                                                    \
    &(const fsim_profile)                                                                          \
    {                                                                                              \
#compute "g." #gb "gb", compute, width, starts, gb, (compute)*FSIM_GPU / (of)              \
    }

#define MIG(count, ...)                                                                            \
    .slices = (count), .profiles = (const fsim_profile *const[]){__VA_ARGS__},                     \
    .profile_count = COUNT_OF(((const fsim_profile *const[]){__VA_ARGS__}))

/* The geometries of MIG. The figures are the memory in the profiles' names. */
#define TWO_SLICES(half, all) MIG(2, PROFILE(1, 2, 1, 0x3, half), PROFILE(2, 2, 2, 0x1, all))
#define FOUR_SLICES(quarter, half, all)                                                            \
    MIG(4, PROFILE(1, 4, 1, 0xf, quarter), PROFILE(2, 4, 2, 0x5, half), PROFILE(4, 4, 4, 0x1, all))
#define SEVEN_SLICES(eighth, quarter, half, all)                                                   \
    MIG(7, PROFILE(1, 7, 1, 0x7f, eighth), PROFILE(1, 7, 2, 0x55, quarter),                        \
        PROFILE(2, 7, 2, 0x15, quarter), PROFILE(3, 7, 4, 0x11, half),                             \
        PROFILE(4, 7, 4, 0x01, half), PROFILE(7, 7, 8, 0x01, all))

/* AMD's compute dies, each of which is a partition in the mode CPX. */
#define DIES(count) .slices = (count)

#define ALSO(...)                                                                                  \
    .products = (const char *const[]){__VA_ARGS__},                                                \
    .product_count = COUNT_OF(((const char *const[]){__VA_ARGS__}))

/* NVIDIA's profiles are those of mig-parted's default configuration. "NVIDIA Tesla" is the clouds'
 * name for the smaller of two sizes, and a GH200's 120 or 480 GB are its CPU's. Of two models that
 * suit a name equally, the earlier is taken. */
static const fsim_model BUILT_IN[] = {
    {"A30", 24, FOUR_SLICES(6, 12, 24)},
    {"A100-40", 40, SEVEN_SLICES(5, 10, 20, 40), ALSO("NVIDIA Tesla A100")},
    {"A100-80", 80, SEVEN_SLICES(10, 20, 40, 80)},
    {"H100-80", 80, SEVEN_SLICES(10, 20, 40, 80), ALSO("H100")},
    {"H100-94", 94, SEVEN_SLICES(12, 24, 47, 94), ALSO("H100L")},
    {"H100-NVL", 94, SEVEN_SLICES(12, 24, 47, 94), ALSO("H100NVL")},
    {"GH200", 96, SEVEN_SLICES(12, 24, 48, 96), ALSO("GH200 120GB", "GH200 480GB")},
    {"H100-96", 96, SEVEN_SLICES(12, 24, 48, 96)},
    {"H200", 141, SEVEN_SLICES(18, 35, 71, 141)},
    {"GH200-144", 144, SEVEN_SLICES(18, 36, 72, 144)},
    {"B200", 180, SEVEN_SLICES(23, 45, 90, 180), ALSO("B200 192GB")},
    {"GB200", 186, SEVEN_SLICES(23, 47, 93, 186)},
    {"B300", 269, SEVEN_SLICES(34, 67, 135, 269), ALSO("B300 288GB")},
    {"GB300", 278, SEVEN_SLICES(35, 70, 139, 278)},
    {"A800-40", 40, SEVEN_SLICES(5, 10, 20, 40)},
    {"A800-80", 80, SEVEN_SLICES(10, 20, 40, 80)},
    {"H800-80", 80, SEVEN_SLICES(10, 20, 40, 80), ALSO("H800")},
    {"H800-NVL", 94, SEVEN_SLICES(12, 24, 47, 94), ALSO("H800L")},
    {"H20", 96, SEVEN_SLICES(12, 24, 48, 96)},
    {"RTX-PRO-4500", 32, TWO_SLICES(16, 32), ALSO("RTXPRO4500")},
    {"RTX-PRO-6000", 96, FOUR_SLICES(24, 48, 96), ALSO("RTXPRO6000")},
    {"GB200-189", 189, SEVEN_SLICES(24, 47, 95, 189)},
    {"MI300X", 192, DIES(8)},
    {"MI300A", 128, DIES(6)},
    {"MI325X", 256, DIES(8)},
    {"MI350X", 288, DIES(8)},
    {"MI355X", 288, DIES(8)},
    {"P100", .memory_gb = 16},
    {"V100-16", 16, ALSO("NVIDIA Tesla V100")},
    {"V100-32", .memory_gb = 32},
    {"T4", .memory_gb = 16},
    {"A10", .memory_gb = 24},
    {"L4", .memory_gb = 24},
    {"L40S", .memory_gb = 48},
    {"H20-141", 141, ALSO("H20 3e", "H20 HBM3e")},
};

static const struct catalogue BUILT_IN_ONLY = {0};

const fsim_model *catalogue_at(const struct catalogue *catalogue, size_t index)
{
    if (index < catalogue->own_count)
        return &catalogue->own[index];
    index -= catalogue->own_count;
    return index < COUNT_OF(BUILT_IN) ? &BUILT_IN[index] : NULL;
}

fsim_model catalogue_named(const struct catalogue *catalogue, const char *name)
{
    size_t index = 0;
    const fsim_model *known;
    while ((known = catalogue_at(catalogue, index)) && strcasecmp(name, known->name) != 0)
        index++;
    fsim_model model = known ? *known : (fsim_model){.memory_gb = (double)NAN};
    model.name = name;
    if (index >= catalogue->own_count) {
        model.speed = 1;
        model.price_per_hour = (double)NAN;
    }
    return model;
}

fsim_model model_named(const char *name)
{
    return catalogue_named(&BUILT_IN_ONLY, name);
}

/* Letters and digits. A size such as 80GB or 80G is just its number. */
struct word {
    const char *text;
    size_t length;
    bool is_size;
};

/* Takes the next word off `rest`. The words of a slice's name end before its profile. */
static bool next_word(const char **rest, struct word *word)
{
    while (**rest && !isalnum((unsigned char)**rest))
        ++*rest;
    *word = (struct word){*rest};
    if (profile_begins(*rest))
        return false;
    while (isalnum((unsigned char)**rest))
        ++*rest;
    word->length = (size_t)(*rest - word->text);
    size_t digits = strspn(word->text, "0123456789"), unit = word->length - digits;
    word->is_size = digits && unit && unit <= 2 && !strncasecmp(word->text + digits, "GB", unit);
    word->length = word->is_size ? digits : word->length;
    return word->length;
}

static bool has_word(const char *name, struct word wanted)
{
    for (struct word word; next_word(&name, &word);)
        if (word.length == wanted.length && !strncasecmp(word.text, wanted.text, word.length))
            return true;
    return false;
}

/* How much of `product` one of a model's names accounts for; 0 unless it has all that name's words,
 * and no other size. The reported memory may stand in for a word, and counts for less. */
static int likeness(const char *product, double memory_gb, const fsim_model *model,
                    const char *name)
{
    struct word word;
    int score = 0;
    for (const char *rest = name; next_word(&rest, &word);) {
        if (has_word(product, word))
            score += 2;
        else if (score && strtod(word.text, NULL) == ceil(memory_gb))
            score++;
        else
            return 0;
    }
    for (const char *rest = product; next_word(&rest, &word);)
        if (word.is_size && !has_word(name, word) && !isnan(model->memory_gb) &&
            !memory_is_about(strtod(word.text, NULL), model->memory_gb))
            return 0;
    return score;
}

const fsim_model *catalogue_product(const struct catalogue *catalogue, const char *product,
                                    double memory_gb)
{
    const fsim_model *best = NULL, *model;
    int most = 0;
    for (size_t i = 0; (model = catalogue_at(catalogue, i)); i++)
        for (int at = -1; at < model->product_count; at++) {
            int score =
                likeness(product, memory_gb, model, at < 0 ? model->name : model->products[at]);
            if (score > most) {
                most = score;
                best = model;
            }
        }
    return best;
}

/* The family's name runs to the first word that has a digit. */
bool product_names_family(const char *product, const fsim_model *model)
{
    struct word word;
    const char *rest = model->name;
    while (next_word(&rest, &word) && has_word(product, word))
        if (strcspn(word.text, "0123456789") < word.length)
            return true;
    return *model->name && !word.length;
}

const fsim_model *catalogue_with_profile(const struct catalogue *catalogue, const char *name)
{
    const fsim_model *best = NULL, *model;
    fsim_gpus most = 0;
    for (size_t i = 0; (model = catalogue_at(catalogue, i)); i++) {
        const fsim_profile *profile = model_profile(model, name);
        if (!profile)
            continue;
        int rank = 2 * product_names_family(name, model) + (i < catalogue->own_count);
        fsim_gpus claim =
            2 * FSIM_GPU * rank + __builtin_popcount(profile->starts) * profile->fraction;
        if (claim > most) {
            most = claim;
            best = model;
        }
    }
    return best;
}

fsim_gpus catalogue_fraction(const struct catalogue *catalogue, const char *name)
{
    struct profile_name read = profile_read(name);
    if (!read.compute)
        return 0;
    const fsim_model *model = catalogue_with_profile(catalogue, name);
    return model ? model_profile(model, name)->fraction : read.compute * FSIM_GPU / FSIM_MAX_SLICES;
}

fsim_gpus profile_fraction(const char *name)
{
    struct profile_name read = profile_read(name);
    return read.compute ? catalogue_fraction(&BUILT_IN_ONLY, read.text) : 0;
}

bool catalogue_ask_for_profiles(fsim_error *error, const char *file)
{
    return error_remedy(error,
                        "describe the GPU in %s, as in {\"models\": {\"NAME\": {\"slices\": 4, "
                        "\"profiles\": [\"1g.6gb\", \"2g.12gb\", \"4g.24gb\"]}}}",
                        file);
}
