#include "report/summary/writer.h"

#include <string.h>

/* A table has no place to say that a column was made up, but its name often does. */
static void caution_by_name(struct answer_writer *writer, const char *path)
{
    static const char *const WORDS[] = {"modelled", "modeled", "synthetic"};
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (strcasestr(name, WORDS[i]) && !writer->answer.cautions.count)
            text_note(writer->arena, &writer->answer.cautions,
                      "By its name, %s holds %s data. Do not read the figures that rest on it as "
                      "measurements.",
                      name, WORDS[i]);
}

struct answer_writer answer_begin(struct arena *arena, const struct preamble *about)
{
    struct answer_writer writer = {arena, about, about->unit};
    if (about->trace.synthetic)
        text_note(arena, &writer.answer.cautions,
                  "This trace is synthetic. Nothing here was measured on a real cluster.");
    for (size_t i = 0; i < about->inputs.count; i++)
        caution_by_name(&writer, about->inputs.items[i].path);
    return writer;
}

void answer_say(struct answer_writer *writer, const char *topic, const char *format, ...)
{
    struct answer *answer = &writer->answer;
    size_t at = 0;
    while (at < answer->parts.count && strcmp(answer->parts.items[at].topic, topic) != 0)
        at++;
    if (at == answer->parts.count)
        PUSH(writer->arena, answer->parts, (struct answer_part){topic});
    text_buffer *text = &answer->parts.items[at].text;
    va_list arguments;
    va_start(arguments, format);
    text_append(writer->arena, text, "%s%s", text->count ? " " : "",
                arena_vformat(writer->arena, format, arguments));
    va_end(arguments);
}

const char *answer_period(struct arena *arena, struct window_result window)
{
    double from = window.from;
    double to = window.to;
    if (window.has_dates && to - from >= time_in_seconds(2 * FSIM_DAY))
        return arena_format(arena, "from %s to %s", quantity_text(UNIT_DATE, from).text,
                            quantity_text(UNIT_DATE, to).text);
    if (to - from >= time_in_seconds(10 * FSIM_DAY))
        return arena_format(arena, "over %.0f days", (to - from) / time_in_seconds(FSIM_DAY));
    return arena_format(arena, "over %s", quantity_text(UNIT_DURATION, to - from).text);
}

const char *answer_label(struct arena *arena, const struct policy_result *policy)
{
    return arena_format(arena, "“%s”", policy->label);
}

void answer_coverage(struct answer_writer *writer, const char *topic)
{
    double coverage = writer->about->trace.coverage;
    if (!(coverage > 0))
        return;
    bool is_util = strcmp(writer->about->trace.signal, "sm_active") != 0;
    answer_say(writer, topic, "“Busy” is %s, known for %s of the GPU-hours%s.",
               is_util ? "GPU-Util" : "SM activity", quantity_text(UNIT_SHARE, coverage).text,
               is_util ? "; it counts any running kernel as full use" : "");
}
