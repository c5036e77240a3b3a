#include "traces/import/carving.h"

static bool is_legal(const fsim_model *model, const text_list *profiles)
{
    fsim_layout layout;
    fsim_error error;
    return layout_arrange(model, profiles, &layout, &error);
}

/* No profiles if the slices cannot be dealt evenly to that many GPUs. */
static struct carving deal_evenly(struct arena *arena, const fsim_model *model, const int *slices,
                                  int gpus)
{
    struct carving carving = {gpus};
    for (int i = model->profile_count - 1; gpus > 0 && i >= 0; i--) {
        if (slices[i] % gpus)
            return (struct carving){0};
        for (int n = 0; n < slices[i] / gpus; n++)
            PUSH(arena, carving.profiles, model->profiles[i]->name);
    }
    return is_legal(model, &carving.profiles) ? carving : (struct carving){0};
}

/* Fills a GPU from the largest slices down, and takes as many such GPUs as `left` allows. */
static struct carving fill(struct arena *arena, const fsim_model *model, int *left)
{
    struct carving carving = {0};
    int taken[FSIM_MAX_SLICES] = {0};
    for (int i = model->profile_count - 1; i >= 0; i--) {
        for (; taken[i] < left[i]; taken[i]++) {
            PUSH(arena, carving.profiles, model->profiles[i]->name);
            if (!is_legal(model, &carving.profiles)) {
                carving.profiles.count--;
                break;
            }
        }
        if (taken[i] && (!carving.gpus || left[i] / taken[i] < carving.gpus))
            carving.gpus = left[i] / taken[i];
    }
    for (int i = 0; i < model->profile_count; i++)
        left[i] -= taken[i] * carving.gpus;
    return carving;
}

void carvings_find(struct arena *arena, const fsim_model *model, const int *slices, int stated_gpus,
                   carving_list *carvings)
{
    int *left = arena_copy(arena, slices, FSIM_MAX_SLICES, sizeof *slices);
    size_t before = carvings->count;
    int gpus = 0;
    for (struct carving next; (next = fill(arena, model, left)).gpus; gpus += next.gpus)
        PUSH(arena, *carvings, next);
    struct carving even = deal_evenly(arena, model, slices, stated_gpus);
    even = even.gpus ? even : deal_evenly(arena, model, slices, gpus);
    if (even.gpus) {
        carvings->count = before;
        PUSH(arena, *carvings, even);
    }
}
