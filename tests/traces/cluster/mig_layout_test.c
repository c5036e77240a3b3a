#include "support/test.h"
#include "traces/cluster/mig_layout.h"

/* Tries each slice on each GPU, with the layouts that a cluster file would accept. */
static bool fits(const fsim_model *model, const text_list *slices, size_t next, text_list *gpus,
                 int count)
{
    if (next == slices->count)
        return true;
    for (int i = 0; i < count && (!i || gpus[i - 1].count); i++) {
        fsim_layout layout;
        fsim_error error;
        PUSH(test_arena(), gpus[i], slices->items[next]);
        if (layout_arrange(model, &gpus[i], &layout, &error) &&
            fits(model, slices, next + 1, gpus, count))
            return true;
        gpus[i].count--;
    }
    return false;
}

static int checked_gpus(const fsim_model *model, struct mix mix)
{
    struct carved carved = carve(test_arena(), model, mix, 0);
    for (size_t i = 0; i < carved.carvings.count; i++) {
        const struct carving *carving = &carved.carvings.items[i];
        fsim_layout layout;
        fsim_error error;
        ck_assert(layout_arrange(model, &carving->profiles, &layout, &error));
        for (size_t at = 0; at < carving->profiles.count; at++)
            mix.counts[model_profile_index(model, carving->profiles.items[at])] -= carving->gpus;
    }
    for (int kind = 0; kind < MOST_PROFILES; kind++)
        ck_assert_int_eq(mix.counts[kind], 0);
    return carved.gpus;
}

TEST(no_fewer_gpus_hold_the_slices)
{
    fsim_model model = model_named("A100-80");
    for (int digits = 1; digits < 3 * 3 * 3 * 3 * 3; digits++) {
        struct mix mix = {{0}};
        text_list slices = {0};
        for (int kind = 5, rest = digits; kind--; rest /= 3)
            for (; mix.counts[kind] < rest % 3; mix.counts[kind]++)
                PUSH(test_arena(), slices, model.profiles[kind]->name);
        int gpus = checked_gpus(&model, mix);
        ck_assert(!fits(&model, &slices, 0, NEW_ARRAY(test_arena(), text_list, gpus), gpus - 1));
    }
}

TEST(more_slices_than_any_node_has_are_all_placed)
{
    fsim_model model = model_named("H200");
    ck_assert_int_eq(checked_gpus(&model, (struct mix){{7000000, 0, 0, 0, 0, 5}}), 1000005);
}
