/* The table of an advice's options, and the notes under it. */
#include "report/delta.h"
#include "report/summary/advice.h"
#include "report/summary/who_pays.h"

#include <string.h>
#include <time.h>

static struct number_text whole(double gpus)
{
    return number_grouped(round(gpus) + 0.0, 0);
}

const char *advice_worth_text(struct arena *arena, struct range worth, enum worth_limit limit,
                              const char *unit)
{
    const char *amount = arena_text(arena, whole(worth.likely).text);
    if (unit)
        amount = arena_format(arena, "%s %s%s", amount, unit, round(worth.likely) == 1 ? "" : "s");
    if (limit != WORTH_FOUND)
        return arena_format(arena, "%s or %s", amount, limit == WORTH_AT_LEAST ? "more" : "less");
    return round(worth.low) == round(worth.high)
               ? amount
               : arena_format(arena, "%s (%s to %s)", amount, whole(worth.low).text,
                              whole(worth.high).text);
}

const char *advice_month_text(struct arena *arena, const struct advice *advice, double months)
{
    const struct window_result *window = &advice->results->about->window;
    if (months < 1)
        return "now";
    if (months > advice->horizon)
        return arena_format(arena, "after %s", advice_month_text(arena, advice, advice->horizon));
    time_t then = (time_t)(window->to + floor(months) * time_in_seconds(MONTH));
    struct tm date;
    char text[sizeof(struct number_text)];
    return window->has_dates && gmtime_r(&then, &date) &&
                   strftime(text, sizeof text, "%b %Y", &date)
               ? arena_text(arena, text)
               : arena_format(arena, "month %.0f", floor(months));
}

static double wait_of(const struct proposal *proposal, enum headline figure)
{
    return versus_figure(proposal->result, figure);
}

bool advice_twin_matters(const struct proposal *twin)
{
    double slight = 5 * 60;
    double ratio = (wait_of(twin, HEADLINE_WAIT_P95) + slight) /
                   (wait_of(twin->twin, HEADLINE_WAIT_P95) + slight);
    return ratio > 1.5 || ratio < 1 / 1.5 || twin->misses.count != twin->twin->misses.count ||
           twin->breaches.count != twin->twin->breaches.count;
}

bool advice_buys_no_relief(const struct advice *advice, const struct proposal *proposal)
{
    if (!proposal->offer || proposal == advice->recommended)
        return false;
    double before = wait_of(proposal->follows, HEADLINE_WAIT_MEAN);
    double nearly_all = 0.99;
    return before >= HARDLY_A_WAIT &&
           wait_of(proposal, HEADLINE_WAIT_MEAN) >= nearly_all * before &&
           wait_of(proposal, HEADLINE_WAIT_P95) >=
               nearly_all * wait_of(proposal->follows, HEADLINE_WAIT_P95);
}

static const char *standing_of(const struct advice *advice, const struct proposal *proposal)
{
    if (proposal == advice_outcome(advice))
        return "advised";
    if (proposal->breaches.count)
        return "barred";
    if (advice->targets.count)
        return proposal->misses.count ? "misses" : "meets";
    if (advice_buys_no_relief(advice, proposal))
        return "no help";
    if (!proposal->follows || proposal->is_clear || proposal->offer)
        return "";
    if (proposal->follows->follows)
        return proposal->added.likely < advice->least_gain ? "adds little" : "unclear step";
    return proposal->worth.high < 0 ? "worse" : "unclear";
}

/* A purchase spares nothing that it does not pay for. */
double advice_money(const struct advice *advice, const struct proposal *proposal)
{
    return 0.0 + (proposal_is_free(advice, proposal)
                      ? round(proposal->worth.likely) * advice->gpu_year
                      : -proposal->yearly_cost);
}

bool advice_shows(const struct advice *advice, const struct proposal *proposal)
{
    return !proposal->twin || proposal == advice->recommended || advice_twin_matters(proposal);
}

static struct advice_row row_of(struct arena *arena, const struct advice *advice,
                                const struct proposal *proposal)
{
    double money = advice_money(advice, proposal);
    struct advice_row row = {
        proposal, .who_pays = proposal->follows ? who_pays_in_short(arena, advice->results,
                                                                    &proposal->result->payers, 1)
                                                : "-"};
    PUSH(arena, row.cells, proposal->label);
    PUSH(arena, row.cells, advice_worth_text(arena, proposal->worth, proposal->limit, NULL));
    PUSH(arena, row.cells,
         isnan(money) ? "-" : arena_text(arena, quantity_money(money, NULL).text));
    PUSH(arena, row.cells,
         arena_text(arena, duration_rounded(wait_of(proposal, HEADLINE_WAIT_MEAN)).text));
    PUSH(arena, row.cells,
         arena_text(arena, duration_rounded(wait_of(proposal, HEADLINE_WAIT_P95)).text));
    PUSH(arena, row.cells,
         proposal->weeks ? arena_format(arena, "%d of %d", proposal->weeks_won, proposal->weeks)
                         : "-");
    if (advice->growth.count)
        PUSH(arena, row.cells,
             isnan(proposal->months.likely)
                 ? "-"
                 : advice_month_text(arena, advice, proposal->months.likely));
    PUSH(arena, row.cells, standing_of(advice, proposal));
    return row;
}

static double rank_of(const struct advice *advice, const struct proposal *proposal)
{
    return proposal == advice_outcome(advice) ? (double)INFINITY : proposal->worth.likely;
}

advice_rows advice_table(struct arena *arena, const struct advice *advice)
{
    const struct preamble *about = advice->results->about;
    advice_rows rows = {0};
    const char *headings =
        arena_format(arena, "option|worth, %ss|%s%sa year|mean wait|p95 wait|weeks won|%sverdict",
                     about->unit, about->currency ? about->currency : "",
                     about->currency ? " " : "", advice->growth.count ? "runs out|" : "");
    PUSH(arena, rows, (struct advice_row){NULL, text_split(arena, headings, '|'), "who pays"});
    EACH_PROPOSAL (advice, proposal) {
        if (!advice_shows(advice, proposal))
            continue;
        struct advice_row row = row_of(arena, advice, proposal);
        PUSH(arena, rows, row);
        size_t at = rows.count - 1;
        for (; at > 1 && rank_of(advice, rows.items[at - 1].proposal) < rank_of(advice, proposal);
             at--)
            rows.items[at] = rows.items[at - 1];
        rows.items[at] = row;
    }
    return rows;
}

text_list advice_notes(struct arena *arena, const struct advice *advice, bool with_guardrails)
{
    const struct preamble *about = advice->results->about;
    text_list notes = {0};
    text_list rules = {0};
    text_list skipped = {0};
    text_note(arena, &notes,
              "An option's worth is how many fewer %ss%s it needs to give %s. The money is what "
              "those cost, or for a purchase what it costs.%s",
              about->unit,
              advice->counted_in ? arena_format(arena, " of the nodes %.60s", advice->counted_in)
                                 : "",
              advice->has_queue ? "today's mean wait and 95th percentile" : "the service level",
              isnan(advice->gpu_year) ? " There is no price yet: give --price." : "");
    for (size_t i = 0; i < advice->guardrails.count; i++)
        PUSH(arena, rules, advice->guardrails.items[i].text);
    if (with_guardrails)
        text_note(arena, &notes,
                  "Guardrails: %s. --require adds one, or replaces that on the same figure.",
                  rules.count ? text_join(arena, &rules, ", ") : "none");
    for (const struct remark *skip = advice->skipped.items;
         skip < advice->skipped.items + advice->skipped.count; skip++)
        text_note(arena, &skipped, "%s (%.*s)", skip->subject, (int)strcspn(skip->text, ";"),
                  skip->text);
    if (skipped.count)
        text_note(arena, &notes, "Left out: %s. --json says what to supply.",
                  text_join(arena, &skipped, "; "));
    return notes;
}
