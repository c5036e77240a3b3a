/* The options of `advise`: offers, growth and guardrails. */
#include "base/datetime.h"
#include "base/error.h"
#include "study/advise/advising.h"
#include "study/policy/levers.h"
#include "study/run/load_scale.h"

#include <string.h>

enum { MOST_SHAKES = 1000, INTERRUPTIONS_A_WEEK = 20 };

/* Of the GPU-hours that were asked for. */
#define MOST_LOST 0.01

const struct option_spec ADVICE_OPTIONS[] = {
    {"offer", 0, "PARAMETERS", "nodes to buy, as in nodes=16,price=250000,life=5y,lead=90d"},
    {"target", 0, "FIGURE<=BOUND", "what the advice is to reach, as in 'wait.p95<=1h'"},
    {"require", 0, "FIGURE<=BOUND", "a limit on harm, as in 'by_team.*.wait.p95<=baseline'"},
    {"no-guardrails", 0, NULL, "drop the usual limits on harm, and keep only those of --require"},
    {"growth", 0, "[TEAM=]RATE[@DATE]",
     "how demand will grow, as in 40%/y; NEW=like:TEAM adds a team"},
    {"without", 0, "CHANGE,...", "changes not to try; 'all' leaves only those of -p and --offer"},
    {"group", 0, "NODES", "count worth in these nodes: a host list, a GPU model or a partition"},
    {"price", 0, "PRICE", "the price of a GPU-hour (default: the cluster file's, or an offer's)"},
    {"copies", 0, "N", "how many repeats each worth is the mean of (default: 3; 1 if large)"},
    {0},
};

static bool read_offer(struct advising *advising, const char *text)
{
    struct arena *arena = advising->arena;
    struct offer offer = {arena_format(arena, "offer-%zu", advising->offers.count + 1)};
    text_list parts = text_split(arena, text, ',');
    text_list kept = {0};
    for (size_t i = 0; i < parts.count; i++) {
        text_list pair = text_split(arena, parts.items[i], '=');
        if (pair.count != 2 || strcmp(pair.items[0], "lead") != 0)
            PUSH(arena, kept, parts.items[i]);
        else if (!duration_parse(pair.items[1], &offer.lead) || offer.lead == FSIM_NEVER)
            return error_input(advising->error, "lead must be a duration, such as 90d or 12w");
    }
    if (!kept.count || !*kept.items[0] || strchr(text, '+'))
        return error_input(advising->error, "give the nodes, as in nodes=16,price=250000");
    offer.change = arena_format(arena, "%s:%s", PURCHASE_MODULE, text_join(arena, &kept, ","));
    PUSH(arena, advising->offers, offer);
    return true;
}

static bool read_rate(char *text, double *yearly)
{
    static const struct {
        const char *name;
        int in_a_year;
    } PERIODS[] = {{"y", 1}, {"yr", 1}, {"year", 1}, {"m", 12}, {"mo", 12}, {"month", 12}};
    char *slash = strchr(text, '/');
    double share;
    if (!slash)
        return false;
    *slash = 0;
    if (!measure_parse_percentage(text_trim(text), &share) || share <= -1 || share > 100)
        return false;
    for (size_t i = 0; i < COUNT_OF(PERIODS); i++)
        if (!strcmp(text_trim(slash + 1), PERIODS[i].name))
            *yearly = pow(1 + share, PERIODS[i].in_a_year);
    return *yearly > 0;
}

/* A date, or "+90d" after the trace's end. */
static bool read_start(const struct advising *advising, const char *text, fsim_time *from)
{
    const struct study *study = advising->study;
    struct calendar calendar = {0};
    if (*text == '+' || !study->trace->has_dates)
        return (*text == '+' && duration_parse(text + 1, from) && *from != FSIM_NEVER) ||
               error_input(advising->error, "give the time after the trace's end, as in @+90d%s",
                           *text == '+' ? "" : ": this trace has no dates");
    if (!calendar_setup(advising->arena, advising->request->given, &calendar, advising->error) ||
        !calendar_read(&calendar, text, from, advising->error))
        return false;
    *from = time_max(*from - study->window.to, 0);
    return true;
}

static bool check_new_team(const struct advising *advising, const struct growth *growth)
{
    const struct names *teams = advising->study->recorded->teams;
    text_list known = {0};
    for (int team = 1; team < names_count(teams); team++)
        PUSH(advising->arena, known, names_text(teams, team));
    if (!growth->team || names_find(teams, growth->team) >= 0)
        return error_input(advising->error, "a new team needs a new name, as in NEW=like:TEAM");
    return names_find(teams, growth->like) > 0 ||
           text_unknown(advising->error, "team", growth->like, &known);
}

static bool read_growth(struct advising *advising, const char *typed)
{
    char *text = arena_text(advising->arena, typed);
    char *sign = strrchr(text, '=');
    char *value = sign ? sign + 1 : text;
    char *at = strrchr(value, '@');
    struct growth growth = {0};
    if (at)
        *at = 0;
    if (sign) {
        *sign = 0;
        growth.team = text_trim(text);
    }
    value = text_trim(value);
    if (text_starts_with(value, "like:"))
        growth.like = text_trim(value + strlen("like:"));
    else if (!read_rate(value, &growth.yearly))
        return error_input(advising->error, "this is no rate of growth") ||
               error_remedy(advising->error, "write 40%%/y, vision=5%%/month, or "
                                             "robotics=like:vision@2027-03-01");
    if ((at && !read_start(advising, text_trim(at + 1), &growth.from)) ||
        (growth.like && !check_new_team(advising, &growth)))
        return false;
    PUSH(advising->arena, advising->growths, growth);
    /* A team's name is checked now, and not after all the other replays. */
    struct study study = *advising->study;
    return growth_apply(advising, advising->arena, 0, &study, advising->error);
}

static bool read_each(struct advising *advising, const char *option,
                      bool (*read)(struct advising *, const char *))
{
    text_list texts = settings_all(advising->arena, advising->request->given, option);
    for (size_t i = 0; i < texts.count; i++)
        if (!read(advising, texts.items[i]))
            return error_prefix(advising->error, "--%s %.200s: ", option, texts.items[i]);
    return true;
}

static bool read_without(struct advising *advising, const char *text)
{
    struct arena *arena = advising->arena;
    text_list names = text_split(arena, text, ',');
    text_list known = {0};
    for (const struct lever *lever = LEVERS; lever->name; lever++)
        PUSH(arena, known, lever->name);
    PUSH(arena, known, "floors");
    PUSH(arena, known, "shares");
    for (size_t i = 0; i < names.count; i++) {
        size_t before = advising->without.count;
        for (size_t j = 0; j < known.count; j++)
            if (!strcmp(names.items[i], "all") || !strcmp(names.items[i], known.items[j]))
                PUSH(arena, advising->without, known.items[j]);
        if (advising->without.count == before)
            return text_unknown(advising->error, "change", names.items[i], &known);
    }
    return true;
}

static text_list usual_guardrails(const struct advising *advising)
{
    static const char *const FIXED[] = {"unserved_gpu_hours<=baseline",
                                        "jobs.never_started<=baseline",
                                        "jobs.killed<=baseline",
                                        "by_team.*.wait.p95<=1.5*baseline+30m",
                                        "by_class.*.wait.p95<=1.5*baseline+30m",
                                        "submit_to_end<=baseline+10%"};
    const struct study *study = advising->study;
    struct arena *arena = advising->arena;
    double weeks = time_in_hours(study->window.to - study->window.from) / (7 * 24);
    text_list texts = {0};
    for (size_t i = 0; i < COUNT_OF(FIXED); i++)
        PUSH(arena, texts, FIXED[i]);
    text_note(arena, &texts, "ledger.lost<=baseline+%.0f",
              ceil(MOST_LOST * demand_within(study->trace, study->window).gpu_hours));
    /* Jobs with no user would all count as one person's. */
    if (names_count(study->trace->users) > 1)
        text_note(arena, &texts, "by_user.*.jobs.interruptions<=baseline+%.0f",
                  ceil(INTERRUPTIONS_A_WEEK * fmax(weeks, 1)));
    for (const char *const *text = MODULE_GUARDRAILS; *text; text++)
        PUSH(arena, texts, *text);
    return texts;
}

static bool is_replaced(const struct target *usual, const target_list *required)
{
    for (size_t i = 0; i < required->count; i++)
        if (!strcmp(required->items[i].pattern, usual->pattern) ||
            (figure_is_unserved(required->items[i].pattern) && figure_is_unserved(usual->pattern) &&
             !strchr(required->items[i].pattern, '*')))
            return true;
    return false;
}

static bool read_guardrails(struct advising *advising)
{
    const settings *given = advising->request->given;
    target_list *guardrails = &advising->advice->guardrails;
    target_list required = {0};
    if (!targets_read(advising->arena, given, "require", &required, advising->error))
        return false;
    text_list usual = {0};
    if (!settings_switch(given, "no-guardrails"))
        usual = usual_guardrails(advising);
    for (size_t i = 0; i < usual.count; i++) {
        struct target guardrail;
        if (!target_parse(advising->arena, usual.items[i], &guardrail, advising->error))
            return false;
        guardrail.spares_few_jobs = text_ends_with(guardrail.pattern, ".*.wait.p95");
        if (!is_replaced(&guardrail, &required))
            PUSH(advising->arena, *guardrails, guardrail);
    }
    advising->default_guardrails = guardrails->count;
    for (size_t i = 0; i < required.count; i++)
        PUSH(advising->arena, *guardrails, required.items[i]);
    return true;
}

static bool read_group(struct advising *advising)
{
    const settings *given = advising->request->given;
    struct elastic_group *group = &advising->group;
    double price = advising->study->price ? *advising->study->price : (double)NAN;
    if (!resize_choose_group(advising->arena, advising->study->cluster,
                             settings_text(given, "group"), group, advising->error))
        return false;
    /* One partition's nodes say nothing of the waits in the others. */
    if (!settings_text(given, "group"))
        resize_widen_group(advising->arena, group);
    resize_spread_group(advising->arena, group);
    double gpus = resize_yearly_cost(group, group->size, 1) / HOURS_A_YEAR;
    if (!(gpus > 0))
        return error_input(advising->error, "the nodes %.200s have no GPUs to spare", group->names);
    advising->without_bans =
        teams_change(advising, advising->study->cluster, (struct team_change){TEAMS_MAY_BORROW},
                     &(const char *){0});
    if (gpus < (double)cluster_gpu_count(group->cluster) - 0.5)
        advising->advice->counted_in = group->names;
    advising->step = resize_usual_step(group);
    advising->gpus_a_place = advising->step * gpus / group->size;
    advising->advice->gpu_year = resize_yearly_cost(group, group->size, price) / gpus;
    return true;
}

bool advising_read_terms(struct advising *advising)
{
    const settings *given = advising->request->given;
    advising->advice->growth = settings_all(advising->arena, given, "growth");
    return targets_read(advising->arena, given, "target", &advising->advice->targets,
                        advising->error) &&
           settings_integer(given, "copies", 1, MOST_SHAKES, &advising->shakes, advising->error) &&
           read_guardrails(advising) && read_group(advising) &&
           read_each(advising, "offer", read_offer) && read_each(advising, "growth", read_growth) &&
           read_each(advising, "without", read_without);
}
