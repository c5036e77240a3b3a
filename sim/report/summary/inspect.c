/* The answer that a trace gives with no replay. */
#include "report/summary/writer.h"
#include "study/results/figures.h"

static struct number_text text_at(const struct answer_writer *writer, enum unit unit,
                                  const char *path)
{
    return quantity_at(unit, writer->document, path);
}

static void say_load(struct answer_writer *writer)
{
    if (figure_number(writer->document, "load.offered_load") > 0)
        answer_say(writer, "Load", "The jobs ask for %s of the time of %s %ss%s.",
                   text_at(writer, UNIT_SHARE, "load.offered_load").text,
                   text_at(writer, UNIT_COUNT, "load.cluster_gpus").text, writer->unit,
                   cJSON_IsTrue(figure_at(writer->document, "load.cluster_inferred"))
                       ? " (inferred from the trace)"
                       : "");
    if (figure_number(writer->document, "use.overall.wait.jobs") > 0)
        answer_say(writer, "Waits",
                   "As recorded, jobs waited %s on average, and one in twenty waited %s or more.",
                   text_at(writer, UNIT_DURATION, "use.overall.wait.mean").text,
                   text_at(writer, UNIT_DURATION, "use.overall.wait.p95").text);
}

static void say_idle(struct answer_writer *writer)
{
    if (!(figure_number(writer->document, "use.overall.coverage") > 0)) {
        answer_say(writer, "Use",
                   "No use was measured, so none of this time is known to be busy or idle.");
        return;
    }
    text_list holders = {0};
    const cJSON *group;
    cJSON_ArrayForEach (group, figure_at(writer->document, "use.by_class"))
        if (json_number(group, "idle_gpu_hours") > 0)
            text_note(writer->arena, &holders, "%s by %s jobs",
                      quantity_at(UNIT_AMOUNT, group, "idle_gpu_hours").text, group->string);
    if (holders.count)
        answer_say(writer, "Use", "GPU-hours held but not busy: %s.",
                   ranking_listed(writer->arena, &holders));
    if (figure_number(writer->document, "use.by_class.serving.idle_gpu_hours") > 0)
        answer_say(writer, "Use", "Serving headroom is there by design, and is not waste.");
    answer_coverage(writer, "Use");
}

struct answer answer_of_inspection(struct arena *arena, const cJSON *document)
{
    struct answer_writer writer = answer_begin(arena, preamble_read(arena, document));
    writer.document = document;
    double busy = figure_number(document, "use.overall.busy");
    bool whole = figure_number(document, "use.overall.coverage") >= 0.9995;
    writer.answer.headline =
        arena_format(arena, "Jobs held %s %s-hours%s",
                     text_at(&writer, UNIT_AMOUNT, "use.overall.gpu_hours").text, writer.unit,
                     isnan(busy) ? ""
                                 : arena_format(arena, ", and kept %s of %s busy",
                                                quantity_text(UNIT_SHARE, busy).text,
                                                whole ? "them" : "the measured ones"));
    writer.answer.setting = arena_format(
        arena, "%s jobs as they were recorded, %s. Nothing was replayed.",
        text_at(&writer, UNIT_COUNT, "use.overall.jobs").text,
        answer_period(arena,
                      (struct window_result){
                          figure_number(document, "load.from"), figure_number(document, "load.to"),
                          .has_dates = cJSON_IsTrue(figure_at(document, "load.unix_time"))}));
    say_load(&writer);
    say_idle(&writer);
    answer_say(&writer, "What to change",
               "That takes a replay: run 'fleetsim compare' on the same inputs.");
    return writer.answer;
}
