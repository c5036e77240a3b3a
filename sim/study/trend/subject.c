#include "study/trend/subject.h"

#include "base/datetime.h"
#include "base/error.h"
#include "cluster/currency.h"
#include "study/capacity/resize.h"
#include "study/study.h"
#include "traces/load.h"
#include "traces/summary.h"

#include <strings.h>

const struct option_spec TREND_OPTIONS[] = {
    {"cluster", 'c', "FILE", "the cluster file, for its GPUs and prices (default: as collected)"},
    {"by", 0, "month|week|DAYS",
     "the periods, as in 14d (default: month if two are whole, or else week)"},
    {"window", 0, "FROM..TO", "keep to that time; periods of DAYS count from its first day"},
    {"price", 0, "PRICE", "the price of a GPU-hour (default: from the cluster file)"},
    CURRENCY_OPTION,
    {0},
};

static bool read_by(const char *text, struct period_rule *rule, fsim_error *error)
{
    fsim_time length = 0;
    rule->kind = !text || !strcasecmp(text, "month") ? BY_MONTH
                 : !strcasecmp(text, "week")         ? BY_WEEK
                                                     : BY_DAYS;
    if (rule->kind != BY_DAYS)
        return true;
    if (duration_parse(text, &length) && length != FSIM_NEVER && length && !(length % FSIM_DAY)) {
        rule->days = length / FSIM_DAY;
        return true;
    }
    error_input(error, "--by cannot be '%.200s'", text);
    return error_remedy(error, "give month, week, or whole days such as 14d");
}

/* An end that was left open stays so. */
static bool read_window(struct arena *arena, const settings *given, const struct trace *trace,
                        fsim_span *window, fsim_error *error)
{
    struct study study = {.trace = trace};
    const char *text = settings_text(given, "window");
    *window = WHOLE_TRACE;
    if (text && !study_read_window(arena, given, &study, error))
        return false;
    if (study.window_kind == WINDOW_STATED && !text_starts_with(text, ".."))
        window->from = study.window.from;
    if (study.window_kind == WINDOW_STATED && !text_ends_with(text, ".."))
        window->to = study.window.to;
    return true;
}

static bool has_two_whole(const struct period_rule *rule, const span_list *spans)
{
    int count = 0;
    for (const fsim_span *span = spans->items; span < spans->items + spans->count; span++)
        for (fsim_span period = period_around(rule, span->from);
             count < 2 && period.to <= span->to + FSIM_MINUTE;
             period = period_around(rule, period.to))
            count += period.from >= span->from;
    return count == 2;
}

static bool find_periods(struct arena *arena, const settings *given, struct trend_subject *subject,
                         fsim_error *error)
{
    struct period_rule *rule = &subject->rule;
    struct site_record record;
    struct calendar calendar;
    fsim_span window;
    if (!calendar_setup(arena, given, &calendar, error) ||
        !read_window(arena, given, subject->trace, &window, error) ||
        !record_find(arena, subject->trace, given, subject->cluster, &record, error))
        return false;
    const struct swf_clock *clock = subject->trace->swf_clock;
    rule->epoch = clock ? clock->start : 0;
    rule->has_dates = subject->trace->has_dates || rule->epoch;
    if (rule->has_dates)
        rule->zone = calendar.zone || !clock ? calendar.zone : clock->zone;
    rule->origin = window.from > -TIME_LIMIT ? window.from : record.spans.items->from;
    subject->recorded = record_spans(arena, &record, rule, window);
    if (!settings_text(given, "by") && !has_two_whole(rule, &subject->recorded)) {
        rule->kind = BY_WEEK;
        subject->recorded = record_spans(arena, &record, rule, window);
    }
    return subject->recorded.count || error_input(error, "nothing was recorded in that time");
}

bool trend_load(struct arena *arena, const text_list *paths, const settings *given,
                struct trend_subject *subject, fsim_error *error)
{
    *subject = (struct trend_subject){0};
    if (!read_by(settings_text(given, "by"), &subject->rule, error) ||
        !resize_read_price(given, &subject->price, error) ||
        !trace_load_cluster(arena, paths, given, &subject->cluster, error) ||
        !currency_choose(given, subject->cluster, &subject->currency, error) ||
        !(subject->trace = trace_load(arena, paths, given, subject->cluster, error)))
        return false;
    if (!subject->trace->jobs.count) {
        error_input(error, "the trace has no jobs");
        error_remedy(error, "'fleetsim inspect' shows what became of its rows");
        return error_locate(error, paths->items[0], 0);
    }
    return trace_choose_signal(subject->trace, given, &subject->signal, error) &&
           find_periods(arena, given, subject, error);
}
