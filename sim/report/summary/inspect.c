/* The answer that a trace gives with no replay. */
#include "report/summary/writer.h"

#include <string.h>

static void say_load(struct answer_writer *writer, const struct inspected *found)
{
    const struct recorded_load *load = &found->load;
    const double *overall = found->use->overall.figures;
    if (load->window.offered_load > 0)
        answer_say(writer, "Load", "The jobs ask for %s of the time of %s %ss%s.",
                   quantity_text(UNIT_SHARE, load->window.offered_load).text,
                   quantity_text(UNIT_COUNT, load->cluster_gpus).text, writer->unit,
                   load->cluster_inferred ? " (inferred from the trace)" : "");
    if (overall[USE_WAIT_JOBS] > 0)
        answer_say(writer, "Waits",
                   "As recorded, jobs waited %s on average, and one in twenty waited %s or more.",
                   quantity_text(UNIT_DURATION, overall[USE_WAIT_MEAN]).text,
                   quantity_text(UNIT_DURATION, overall[USE_WAIT_P95]).text);
}

static void say_idle(struct answer_writer *writer, const struct recorded_use *use)
{
    if (!(use->overall.figures[USE_COVERAGE] > 0)) {
        answer_say(writer, "Use",
                   "No use was measured, so none of this time is known to be busy or idle.");
        return;
    }
    text_list holders = {0};
    bool has_headroom = false;
    for (size_t i = 0; i < use->groups[BY_CLASS].count; i++) {
        const struct use_result *group = &use->groups[BY_CLASS].items[i];
        if (!(group->figures[USE_IDLE_HOURS] > 0))
            continue;
        text_note(writer->arena, &holders, "%s by %s jobs",
                  quantity_text(UNIT_AMOUNT, group->figures[USE_IDLE_HOURS]).text, group->name);
        has_headroom |= !strcmp(group->name, CLASS_NAMES[FSIM_SERVING]);
    }
    if (holders.count)
        answer_say(writer, "Use", "GPU-hours held but not busy: %s.",
                   list_in_words(writer->arena, &holders));
    if (has_headroom)
        answer_say(writer, "Use", "Serving headroom is there by design, and is not waste.");
    answer_coverage(writer, "Use");
}

struct answer answer_of_inspection(struct arena *arena, const struct inspected *found)
{
    struct answer_writer writer = answer_begin(arena, found->about);
    const double *overall = found->use->overall.figures;
    double busy = overall[USE_BUSY];
    bool whole = overall[USE_COVERAGE] >= 0.9995;
    writer.answer.headline =
        arena_format(arena, "Jobs held %s %s-hours%s",
                     quantity_text(UNIT_AMOUNT, overall[USE_GPU_HOURS]).text, writer.unit,
                     isnan(busy) ? ""
                                 : arena_format(arena, ", and kept %s of %s busy",
                                                quantity_text(UNIT_SHARE, busy).text,
                                                whole ? "them" : "the measured ones"));
    writer.answer.setting =
        arena_format(arena, "%s jobs as they were recorded, %s. Nothing was replayed.",
                     quantity_text(UNIT_COUNT, overall[USE_JOBS]).text,
                     answer_period(arena, found->load.window));
    say_load(&writer, found);
    say_idle(&writer, found->use);
    answer_say(&writer, "What to change",
               "That takes a replay: run 'fleetsim advise' on the same inputs.");
    return writer.answer;
}
