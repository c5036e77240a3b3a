/* The first screen of a comparison. It measures no worth, and so names each gain for what it is. */
#include "report/delta.h"
#include "report/html/sections/answer.h"

#include <string.h>

/* Of one figure, among the leaders. */
struct spread {
    double least, most;
};

static void widen(struct spread *spread, double value)
{
    *spread = (struct spread){fmin(spread->least, value), fmax(spread->most, value)};
}

static const char *spread_text(struct arena *arena, struct number_text least,
                               struct number_text most)
{
    return strcmp(least.text, most.text) != 0
               ? arena_format(arena, "%s to %s", least.text, most.text)
               : arena_text(arena, most.text);
}

static void add_held(const struct report *report, struct spread gpus, struct spread money,
                     struct first_screen *screen)
{
    struct arena *arena = report->arena;
    const char *currency = report->about->currency;
    const char *what = arena_format(arena, "%ss no longer held", report->unit);
    if (!report->policies.items->totals->measured)
        PUSH(arena, screen->gains, (struct tile){what, "unknown", "use was not measured"});
    else if (gpus.most == 0)
        PUSH(arena, screen->gains, (struct tile){what, "none", "the same work holds as many"});
    else
        PUSH(arena, screen->gains,
             (struct tile){
                 what,
                 spread_text(arena, quantity_text(UNIT_AMOUNT, gpus.least),
                             quantity_text(UNIT_AMOUNT, gpus.most)),
                 arena_format(arena, "of %s on average, for the same work",
                              quantity_text(UNIT_COUNT, report->ranking.baseline->gpus).text)});
    if (gpus.most > 0)
        PUSH(arena, screen->gains,
             money.most > 0
                 ? (struct tile){"What those cost a year",
                                 spread_text(arena,
                                             quantity_money(money.least, money.least < money.most &&
                                                                                 money.most < 1e6
                                                                             ? NULL
                                                                             : currency),
                                             quantity_money(money.most, currency)),
                                 "free for other work, and not a saving"}
                 : (struct tile){"What those cost a year", "unknown", "no price was given"});
}

static void add_gains(const struct report *report, struct first_screen *screen)
{
    struct arena *arena = report->arena;
    const policy_list *leaders = &report->ranking.leaders;
    struct spread wait = {NAN, NAN};
    struct spread gpus = wait;
    struct spread money = wait;
    for (size_t i = 0; i < leaders->count; i++) {
        double freed = answer_no_longer_held(leaders->items[i]);
        widen(&wait, versus_figure(leaders->items[i], HEADLINE_WAIT_MEAN));
        widen(&gpus, freed);
        widen(&money, freed > 0 ? round(freed * leaders->items[i]->gpu_year) : 0);
    }
    PUSH(arena, screen->gains,
         (struct tile){
             "Mean wait",
             spread_text(arena, quantity_text(UNIT_DURATION, wait.least),
                         quantity_text(UNIT_DURATION, wait.most)),
             arena_format(arena, "instead of %s",
                          headline_text(report->ranking.baseline, HEADLINE_WAIT_MEAN).text)});
    add_held(report, gpus, money, screen);
}

/* Why it is not put forward, however long its bar; or NULL. */
static const char *drawback_of(const struct ranking *ranking, const struct policy_result *policy)
{
    static const char *const REMARKS[DRAWBACKS] = {[DRAWBACK_DEARER] = "costs more",
                                                   [DRAWBACK_TAIL] = "lengthens the longest waits",
                                                   [DRAWBACK_MISSES] = "misses the target",
                                                   [DRAWBACK_ORACLE] = "no scheduler can"};
    for (enum drawback drawback = 0; drawback < DRAWBACKS; drawback++)
        if (policy_list_has(&ranking->others[drawback], policy))
            return REMARKS[drawback];
    return policy->incomplete ? "serves less work" : NULL;
}

static struct ranged_bar bar_of(const struct report *report, const struct answer *answer,
                                const struct policy_result *policy)
{
    struct arena *arena = report->arena;
    struct change change = policy->changes[HEADLINE_WAIT_MEAN];
    bool leads = policy_list_has(&report->ranking.leaders, policy);
    const char *drawback = drawback_of(&report->ranking, policy);
    return (struct ranged_bar){
        leads && answer->actions.count
            ? arena_format(arena, "The %zu changes above", answer->actions.count)
            : capitalized(arena, answer_option(arena, report->results, policy)),
        drawback                            ? drawback
        : change.low < 0 && change.high > 0 ? "within chance"
                                            : NULL,
        leads      ? "chosen"
        : drawback ? "barred"
                   : "",
        change.difference,
        change.low,
        change.high,
        arena_text(arena, quantity_change(UNIT_DURATION, change.difference).text),
        change.low < change.high
            ? arena_format(arena, "± %s",
                           quantity_text(UNIT_DURATION, change.high - change.difference).text)
            : ""};
}

struct first_screen first_screen_of_comparison(const struct report *report,
                                               const struct answer *answer)
{
    struct first_screen screen = {
        .chart = {"How each option changes the mean wait",
                  report_has_replicas(report)
                      ? "Left is shorter. A line shows how far chance could move its bar."
                      : "Left is shorter."}};
    if (report->ranking.leaders.count)
        add_gains(report, &screen);
    EACH_POLICY (report->results, policy)
        if (!isnan(policy->changes[HEADLINE_WAIT_MEAN].difference))
            first_screen_chart(report->arena, &screen, bar_of(report, answer, policy), false);
    first_screen_fit(report->arena, &screen);
    return screen;
}

void section_how_to_advise(const struct report *report)
{
    const char *operands = strchr(report->origin.command + strlen("fleetsim "), ' ');
    if (!(report->ranking.baseline->jobs[COUNT_STARTED] > 0) || !operands)
        return;
    html_put(report->page,
             "<h3>What a change is worth</h3><p>A comparison does not measure how many fewer %ss "
             "would give the same waits. This command does, and it also searches for better "
             "settings:</p><pre class=\"next\">fleetsim advise%s -o advice</pre>\n",
             report->unit, operands);
}
