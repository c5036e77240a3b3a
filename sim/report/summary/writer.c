#include "report/summary/writer.h"

#include "report/summary/rule_words.h"
#include "report/summary/who_pays.h"

#include <string.h>

const char ANSWER_PAYERS[] = "Who pays";
const char ANSWER_SURE[] = "How sure";

enum { LONGEST_ORDER = 90 }; /* that a headline can hold */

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
    const char *point = arena_vformat(writer->arena, format, arguments);
    va_end(arguments);
    text_append(writer->arena, text, "%s%s", text->count ? " " : "", point);
    PUSH(writer->arena, answer->parts.items[at].points, point);
}

const char *answer_order(struct answer_writer *writer, const char *action)
{
    text_list rules = text_split(writer->arena, action, ';');
    if (rules.count == 1 || (rules.count == 2 && strlen(action) <= LONGEST_ORDER))
        return capitalized(writer->arena, action);
    for (size_t i = 0; i < rules.count; i++)
        PUSH(writer->arena, writer->answer.actions, sentence_from(writer->arena, rules.items[i]));
    return arena_format(writer->arena, "Make %zu changes", rules.count);
}

static const char *abridged(struct arena *arena, const char *action)
{
    text_list rules = text_split(arena, action, ';');
    return rules.count <= 2 ? action
                            : arena_format(arena, "%s, and make %zu more changes", rules.items[0],
                                           rules.count - 1);
}

const char *answer_option(struct arena *arena, const struct results *results,
                          const struct policy_result *policy)
{
    const char *text = abridged(arena, policy->action);
    EACH_POLICY (results, other)
        if (other != policy && !strcmp(text, abridged(arena, other->action)))
            return arena_format(arena, "%s (“%s”)", text, policy->label);
    return text;
}

void answer_payers(struct answer_writer *writer, const struct policy_result *policy)
{
    text_list sentences = who_pays_sentences(writer->arena, writer->results, policy);
    for (size_t i = 0; i < sentences.count; i++)
        answer_say(writer, ANSWER_PAYERS, "%s", sentences.items[i]);
}

const char *answer_targets(const struct answer_writer *writer, const text_list *typed)
{
    text_list words = {0};
    for (size_t i = 0; i < typed->count; i++)
        PUSH(writer->arena, words,
             words_of_target(writer->arena, &writer->results->modules, typed->items[i]));
    return list_in_words(writer->arena, &words);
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
