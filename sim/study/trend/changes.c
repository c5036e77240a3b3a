/* What differs notably between the last two whole periods. Months differ in length, so only rates
 * and shares are compared. */
#include "study/trend/trend.h"

/* A notable change is a tenth of the figure, and at least this much in its own unit. */
static const double NOTABLE_PART = 0.1;
static const double NOTABLE_POINTS = 0.02;
static const double NOTABLE_SECONDS = 60;

/* A team's must matter to the site too. */
static const double NOTABLE_TO_SITE = 0.02;
enum { FEWEST_WAITS = 20 };

bool trend_coverage_suffices(enum trend_figure figure, double coverage)
{
    /* A share can be told from a sample, where a sum needs nearly all. */
    return figure < TREND_BUSY || coverage >= (figure == TREND_BUSY ? 0.5 : 0.9);
}

double trend_comparable(struct trend_group group, enum trend_figure figure)
{
    return trend_coverage_suffices(figure, group.figures[TREND_COVERAGE]) ? group.figures[figure]
                                                                          : (double)NAN;
}

struct trend_group trend_team(const struct trend_period *period, size_t team)
{
    if (period->teams[team])
        return *period->teams[team];
    struct trend_group absent = {0};
    for (enum trend_figure figure = 0; figure < TREND_FIGURES; figure++) {
        enum unit unit = trend_unit(figure);
        if (unit == UNIT_DURATION || unit == UNIT_SHARE || isnan(period->overall.figures[figure]))
            absent.figures[figure] = NAN;
    }
    absent.figures[TREND_COVERAGE] = 1;
    return absent;
}

enum trend_figure trend_idle_figure(const struct trend *trend)
{
    EACH_PERIOD(trend, period)
    if (!isnan(period->overall.figures[TREND_IDLE_COST]))
        return TREND_IDLE_COST_A_DAY;
    return TREND_IDLE_GPUS;
}

static void note_if_notable(struct arena *arena, struct trend *trend, struct trend_change change,
                            double least)
{
    enum unit unit = trend_unit(change.figure);
    double size = fabs(change.after - change.before);
    least = fmax(least, unit == UNIT_SHARE ? NOTABLE_POINTS : NOTABLE_PART * change.before);
    if (size > 0 && size >= fmax(least, unit == UNIT_DURATION ? NOTABLE_SECONDS : 0))
        PUSH(arena, trend->changes, change);
}

static double team_figure(const struct trend_period *period, size_t number,
                          enum trend_figure figure)
{
    struct trend_group team = trend_team(period, number);
    return trend_unit(figure) == UNIT_DURATION && team.figures[TREND_JOBS] < FEWEST_WAITS
               ? (double)NAN
               : trend_comparable(team, figure);
}

void trend_find_changes(struct arena *arena, struct trend *trend)
{
    EACH_PERIOD(trend, period)
    {
        if (period->whole) {
            trend->before = trend->after;
            trend->after = period;
        }
    }
    if (!trend->before)
        return;
    const enum trend_figure watched[] = {
        TREND_DEMAND,    TREND_WAIT_P95,   trend_idle_figure(trend),
        TREND_WAIT_MEAN, TREND_ALLOCATION, TREND_ALLOCATED_GPUS,
        TREND_BUSY};
    enum { OF_TEAMS = 3 };
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        enum trend_figure figure = watched[i];
        double site = trend_comparable(trend->before->overall, figure);
        note_if_notable(arena, trend,
                        (struct trend_change){NULL, figure, site,
                                              trend_comparable(trend->after->overall, figure)},
                        0);
        for (size_t j = 0; i < OF_TEAMS && trend->teams.count > 1 && j < trend->teams.count; j++)
            note_if_notable(arena, trend,
                            (struct trend_change){trend->teams.items[j], figure,
                                                  team_figure(trend->before, j, figure),
                                                  team_figure(trend->after, j, figure)},
                            NOTABLE_TO_SITE * site);
    }
}
