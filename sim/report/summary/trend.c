/* What changed between a record's last two whole periods, and what the record cannot tell. */
#include "report/trend.h"
#include "report/summary/writer.h"

static const struct {
    const char *topic, *name;
} WORDS[TREND_FIGURES] = {
    [TREND_DEMAND] = {"Demand", "demand"},
    [TREND_WAIT_MEAN] = {"Waits", "the mean wait"},
    [TREND_WAIT_P95] = {"Waits", "the p95 wait"},
    [TREND_ALLOCATION] = {"Use", "the allocated share"},
    [TREND_ALLOCATED_GPUS] = {"Use", "what jobs held"},
    [TREND_BUSY] = {"Use", "the busy share of what was held"},
    [TREND_IDLE_GPUS] = {"Idle", "what was held but idle"},
    [TREND_IDLE_COST_A_DAY] = {"Idle", "the cost of idle GPUs"},
};

static const char *value_text(const struct answer_writer *writer, enum trend_figure figure,
                              double value)
{
    enum unit unit = trend_unit(figure);
    if (unit == UNIT_AMOUNT)
        return quantity_of(writer->arena, unit, value, writer->unit);
    return arena_text(writer->arena, unit == UNIT_MONEY
                                         ? quantity_money(value, writer->about->currency).text
                                         : quantity_text(unit, value).text);
}

/* As "rose from 2.0 h to 3.5 h". */
static const char *change_text(const struct answer_writer *writer,
                               const struct trend_change *change)
{
    return arena_format(writer->arena, "%s from %s to %s%s",
                        change->after > change->before ? "rose" : "fell",
                        value_text(writer, change->figure, change->before),
                        value_text(writer, change->figure, change->after),
                        change->figure == TREND_IDLE_COST_A_DAY ? " a day" : "");
}

/* The site's with a `sign` of 0; else that of the team that moved most in that direction. */
static const struct trend_change *find_change(const struct trend *trend, enum trend_figure figure,
                                              int sign)
{
    const struct trend_change *found = NULL;
    for (size_t i = 0; i < trend->changes.count; i++) {
        const struct trend_change *change = &trend->changes.items[i];
        if (change->figure != figure || !change->team != !sign)
            continue;
        if (!sign || sign * (change->after - change->before) >
                         (found ? sign * (found->after - found->before) : 0))
            found = change;
    }
    return found;
}

static void say_figure(struct answer_writer *writer, const struct trend *trend,
                       enum trend_figure figure)
{
    const char *topic = WORDS[figure].topic;
    const char *name = WORDS[figure].name;
    const struct trend_change *site = find_change(trend, figure, 0);
    double after = trend_comparable(trend->after->overall, figure);
    if (isnan(after - trend_comparable(trend->before->overall, figure))) {
        if (figure >= TREND_BUSY && writer->about->trace.coverage > 0 &&
            !(trend_coverage_suffices(figure, trend->before->overall.figures[TREND_COVERAGE]) &&
              trend_coverage_suffices(figure, trend->after->overall.figures[TREND_COVERAGE])))
            answer_say(writer, topic, "Too little was measured to compare %s.", name);
        return;
    }
    answer_say(writer, topic, "%c%s %s.", *name - 'a' + 'A', name + 1,
               site ? change_text(writer, site)
                    : arena_format(writer->arena, "stayed near %s%s",
                                   value_text(writer, figure, after),
                                   figure == TREND_IDLE_COST_A_DAY ? " a day" : ""));
    for (int sign = 1; sign >= -1; sign -= 2) {
        const struct trend_change *team = find_change(trend, figure, sign);
        if (team)
            answer_say(writer, topic, "For %s it %s.",
                       *team->team ? arena_format(writer->arena, "“%s”", team->team)
                                   : "the jobs with no team",
                       change_text(writer, team));
    }
}

static const char *headline_of(const struct answer_writer *writer, const struct trend *trend)
{
    const enum trend_figure leading[] = {TREND_WAIT_MEAN, TREND_WAIT_P95, trend_idle_figure(trend),
                                         TREND_BUSY, TREND_DEMAND};
    if (!trend->before)
        return arena_format(writer->arena, "The record holds %s whole %s, so nothing is compared",
                            trend->after ? "only one" : "no", period_noun(&trend->subject->rule));
    const char *what = "the site as a whole changed little";
    for (size_t i = COUNT_OF(leading); i--;) {
        const struct trend_change *change = find_change(trend, leading[i], 0);
        if (change)
            what = arena_format(writer->arena, "%s %s", WORDS[leading[i]].name,
                                change_text(writer, change));
    }
    return arena_format(writer->arena, "From %s to %s, %s", trend->before->label,
                        trend->after->label, what);
}

static void caution(struct answer_writer *writer, const struct trend *trend)
{
    struct arena *arena = writer->arena;
    text_list gaps = {0}, queued = {0};
    EACH_PERIOD(trend, period)
    {
        double count = period->overall.figures[TREND_STILL_QUEUED];
        if (!period->whole && period != trend->periods.items &&
            period != trend->periods.items + trend->periods.count - 1)
            PUSH(arena, gaps, period->label);
        if (count > 0)
            text_note(arena, &queued, "%s of %s", quantity_text(UNIT_COUNT, count).text,
                      period->label);
    }
    if (gaps.count)
        text_note(arena, &writer->answer.cautions,
                  "The record has gaps, in %s. That time is unknown, and does not count as quiet.",
                  list_in_words(arena, &gaps));
    if (queued.count)
        text_note(arena, &writer->answer.cautions,
                  "Jobs were still queued when the export was taken: %s. Waits and demand leave "
                  "them out, and so are too low.",
                  list_in_words(arena, &queued));
}

static void say_what_lacks(struct answer_writer *writer, const struct trend *trend)
{
    static const char TOPIC[] = "Not known";
    if (!trend->has_starts)
        answer_say(writer, TOPIC, "Waits and allocation take a trace with recorded starts.");
    else if (isnan(trend->gpus))
        answer_say(writer, TOPIC, "The allocated share takes a cluster file, as -c.");
    if (!(writer->about->trace.coverage > 0))
        answer_say(writer, TOPIC, "No use was measured, so no time is known to be busy or idle.");
    else if (trend_idle_figure(trend) == TREND_IDLE_GPUS)
        answer_say(writer, TOPIC,
                   "The cost of idle GPUs takes --price, or a price_per_hour for each model.");
}

struct answer answer_of_trend(struct arena *arena, const struct trend *trend)
{
    struct answer_writer writer = answer_begin(arena, trend->about);
    const enum trend_figure told[] = {
        TREND_DEMAND,   TREND_WAIT_MEAN,
        TREND_WAIT_P95, isnan(trend->gpus) ? TREND_ALLOCATED_GPUS : TREND_ALLOCATION,
        TREND_BUSY,     trend_idle_figure(trend)};
    double jobs = 0;
    EACH_PERIOD(trend, period)
    jobs += period->recorded ? period->overall.figures[TREND_JOBS] : 0;
    writer.answer.headline = headline_of(&writer, trend);
    writer.answer.setting =
        arena_format(arena, "%s as recorded, in %s. Nothing was replayed.",
                     quantity_of(arena, UNIT_COUNT, jobs, "job"),
                     quantity_of(arena, UNIT_COUNT, (double)trend->periods.count,
                                 period_noun(&trend->subject->rule)));
    caution(&writer, trend);
    for (size_t i = 0; trend->before && i < COUNT_OF(told); i++)
        say_figure(&writer, trend, told[i]);
    if (trend->before && find_change(trend, TREND_DEMAND, 0) &&
        find_change(trend, TREND_WAIT_MEAN, 0))
        answer_say(&writer, "Waits",
                   "Demand moved too, so this alone does not show what a change of policy did.");
    answer_coverage(&writer, "Use");
    say_what_lacks(&writer, trend);
    return writer.answer;
}
