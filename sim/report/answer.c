#include "report/answer_writer.h"
#include "report/causes.h"
#include "report/versus_text.h"
#include "study/figures.h"

#include <string.h>

static const char NOW[] = "As things stand";
static const char CHANGE[] = "What to change";
static const char BEYOND[] = "Beyond scheduling";

/* A smaller share of the installed time is not worth a sentence. */
static const double NOTABLE = 0.005;

enum { MOST_PRICED = 3 };

static double installed_hours(const struct answer_writer *writer)
{
    return json_number(writer->choice.baseline, "installed_gpu_hours");
}

static struct number_text share_of(const struct answer_writer *writer, double hours)
{
    return quantity_text(UNIT_SHARE, hours / installed_hours(writer));
}

static const char *labels_of(const struct answer_writer *writer, const policy_list *policies)
{
    text_list labels = {0};
    for (size_t i = 0; i < policies->count; i++)
        PUSH(writer->arena, labels, answer_label(writer->arena, policies->items[i]));
    return choice_listed(writer->arena, &labels);
}

static void say_use(struct answer_writer *writer)
{
    const cJSON *baseline = writer->choice.baseline;
    if (json_number(baseline, "allocation") == 0) {
        answer_say(writer, NOW, "No job holds a %s in the window.", writer->unit);
        return;
    }
    double busy = json_number(baseline, "utilization");
    answer_say(writer, NOW, "Of the installed %s time, %s is held by jobs under %s%s", writer->unit,
               quantity_at(UNIT_SHARE, baseline, "allocation").text,
               answer_label(writer->arena, baseline),
               isnan(busy) ? ". How much of that is busy was not measured."
                           : arena_format(writer->arena, ", and %s%s is busy.",
                                          versus_partly_measured(baseline) ? "at least " : "",
                                          quantity_text(UNIT_SHARE, busy).text));
}

static void say_idle(struct answer_writer *writer, struct ledger ledger)
{
    static const char *const HOLDERS[ALLOCATED_ROWS] = {
        [LEDGER_IDLE_INTERACTIVE] = "by interactive sessions",
        [LEDGER_IDLE_UNUSED_GPUS] = "on GPUs that their jobs never touch",
        [LEDGER_IDLE_DATA_WAIT] = "waiting for data",
        [LEDGER_IDLE_OTHER] = "within running batch jobs"};
    text_list holders = {0};
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        if (HOLDERS[row] && ledger.rows[row] > NOTABLE * installed_hours(writer))
            text_note(writer->arena, &holders, "%s %s", share_of(writer, ledger.rows[row]).text,
                      HOLDERS[row]);
    if (holders.count)
        answer_say(writer, NOW, "Held but idle%s: %s.",
                   versus_partly_measured(writer->choice.baseline) ? ", at least" : "",
                   choice_listed(writer->arena, &holders));
}

static void say_free(struct answer_writer *writer, struct ledger ledger)
{
    static const char *const BARRIERS[REASON_COUNT] = {
        "it is behind a quota", "they need more than is free",
        "it is in another partition or model", "it is fragmented", "of the order of the queue"};
    double free = 0;
    int largest = 0;
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        free += ledger.rows[WAIT_CAUSES[reason].row];
        if (ledger.rows[WAIT_CAUSES[reason].row] > ledger.rows[WAIT_CAUSES[largest].row])
            largest = reason;
    }
    if (free > NOTABLE * installed_hours(writer))
        answer_say(writer, NOW, "Another %s stands free while jobs wait, most often because %s.",
                   share_of(writer, free).text, BARRIERS[largest]);
}

/* The files' own replay, unless chance made it contradict the replicas. */
static const char *wait_path(const struct answer_writer *writer, const cJSON *policy)
{
    return figure_number(policy, "wait.mean") < figure_number(writer->choice.baseline, "wait.mean")
               ? "wait.mean"
               : "replicas.wait.mean.mean";
}

static const char *from_to(const struct answer_writer *writer, const cJSON *policy,
                           const char *path)
{
    return arena_format(writer->arena, "from %s to %s%s",
                        quantity_at(UNIT_DURATION, writer->choice.baseline, path).text,
                        quantity_at(UNIT_DURATION, policy, path).text,
                        text_starts_with(path, "replicas") ? " over the replicas" : "");
}

static const char *headline_of(const struct answer_writer *writer)
{
    const struct choice *choice = &writer->choice;
    const char *baseline = answer_label(writer->arena, choice->baseline);
    const char *hedge = json_number(writer->document, "replicas") > 0 ? "" : ", in one replay";
    if (choice_has_no_jobs(choice))
        return "No job was submitted in the window";
    if (!(figure_number(choice->baseline, "jobs.started") > 0))
        return arena_format(writer->arena, "Under %s, no job of the window starts", baseline);
    if (figure_number(choice->baseline, "wait.mean") == 0)
        return arena_format(writer->arena, "Under %s, no job waits", baseline);
    if (!choice->baseline->next)
        return arena_format(writer->arena, "Under %s, jobs wait %s on average", baseline,
                            quantity_at(UNIT_DURATION, choice->baseline, "wait.mean").text);
    if (!choice->leaders.count)
        return arena_format(writer->arena, "No policy here %sclearly shortens the wait of %s",
                            choice->incomplete.count ? "that serves all the work " : "", baseline);
    const cJSON *leader = choice->leaders.items[0];
    if (choice->leaders.count == 1)
        return arena_format(writer->arena, "Policy %s cuts the mean wait %s%s",
                            answer_label(writer->arena, leader),
                            from_to(writer, leader, wait_path(writer, leader)), hedge);
    return arena_format(
        writer->arena, "%s cut the mean wait, with no clear winner",
        choice->leaders.count > MOST_PRICED
            ? arena_format(writer->arena, "%zu policies", choice->leaders.count)
            : arena_format(writer->arena, "Policies %s", labels_of(writer, &choice->leaders)));
}

/* Its label, and what it changes unless the label says so. */
static const char *introduced(const struct answer_writer *writer, const cJSON *policy)
{
    struct arena *arena = writer->arena;
    const char *change = choice_difference(arena, writer->choice.baseline, policy);
    if (!strcmp(change, arena_format(arena, "adds %s", json_text(policy, "label"))))
        return answer_label(arena, policy);
    return arena_format(arena, "%s (%s)", answer_label(arena, policy), change);
}

static void say_leader(struct answer_writer *writer, const cJSON *policy)
{
    const cJSON *baseline = writer->choice.baseline;
    answer_say(writer, CHANGE, "%s takes the mean wait %s, and the 95th percentile %s.",
               introduced(writer, policy), from_to(writer, policy, wait_path(writer, policy)),
               from_to(writer, policy, "wait.p95"));
    double freed =
        causes_waste(causes_read(baseline).rows) - causes_waste(causes_read(policy).rows);
    if (freed > NOTABLE * installed_hours(writer))
        answer_say(writer, CHANGE, "It holds %s fewer GPU-hours idle.",
                   quantity_text(UNIT_AMOUNT, freed).text);
    if (strstr(json_text(policy, "stack"), "oracle=true"))
        answer_say(writer, CHANGE, "It reads true durations, which no real scheduler can.");
}

static void say_helpers(struct answer_writer *writer)
{
    const policy_list *helpers = &writer->choice.helpers;
    text_list items = {0};
    for (size_t i = 0; i < helpers->count; i++)
        text_note(
            writer->arena, &items, "%s (%s)", answer_label(writer->arena, helpers->items[i]),
            quantity_change(UNIT_DURATION, figure_number(helpers->items[i],
                                                         "versus_baseline.wait.mean.difference"))
                .text);
    if (items.count)
        answer_say(writer, CHANGE, "%s from %s.",
                   items.count > 1 ? "Smaller gains, in no order, come" : "A smaller gain comes",
                   choice_listed(writer->arena, &items));
}

static void say_changes(struct answer_writer *writer)
{
    const struct choice *choice = &writer->choice;
    if (choice->leaders.count > 1)
        answer_say(writer, CHANGE, "%s are too close to rank: choose by their price.",
                   labels_of(writer, &choice->leaders));
    for (size_t i = 0; i < choice->leaders.count && choice->leaders.count <= MOST_PRICED; i++)
        say_leader(writer, choice->leaders.items[i]);
    say_helpers(writer);
    if (choice_has_no_jobs(choice))
        answer_say(writer, CHANGE, "There are no waits to compare. Widen --window.");
    else if (!choice->baseline->next)
        answer_say(writer, CHANGE, "Only one policy was replayed. Name more with -p to compare.");
    else if (!choice->leaders.count)
        answer_say(writer, CHANGE, "None of the changes tried is a clear gain in the mean wait.");
    if (choice->incomplete.count)
        answer_say(
            writer, CHANGE, "%s %s not recommended, for serving less work than the baseline.",
            labels_of(writer, &choice->incomplete), choice->incomplete.count > 1 ? "are" : "is");
}

static void say_beyond(struct answer_writer *writer, struct ledger ledger)
{
    double within = ledger.rows[LEDGER_IDLE_DATA_WAIT] + ledger.rows[LEDGER_IDLE_OTHER];
    double serving = ledger.rows[LEDGER_IDLE_SERVING];
    if (within > NOTABLE * installed_hours(writer))
        answer_say(writer, BEYOND,
                   "No scheduler can win back the %s that batch jobs spend %s: that takes work on "
                   "%s.",
                   share_of(writer, within).text,
                   ledger.rows[LEDGER_IDLE_DATA_WAIT] > 0 ? "in data stalls and other pauses"
                                                          : "idle while they run",
                   ledger.rows[LEDGER_IDLE_DATA_WAIT] > 0 ? "storage and code"
                                                          : "the jobs themselves");
    if (serving > NOTABLE * installed_hours(writer))
        answer_say(writer, BEYOND, "Serving headroom (%s) is there by design, and is not waste.",
                   share_of(writer, serving).text);
}

static const char *setting_of(const struct answer_writer *writer)
{
    const cJSON *results = writer->document;
    double in_window = figure_number(writer->choice.baseline, "jobs.total");
    return arena_format(
        writer->arena, "A replay of %s jobs on %s %ss%s%s %s.",
        quantity_at(UNIT_COUNT, results, "trace.jobs").text,
        quantity_at(UNIT_COUNT, results, "cluster.gpus").text, writer->unit,
        cJSON_IsTrue(figure_at(results, "cluster.inferred")) ? " (inferred from the trace)" : "",
        in_window < figure_number(results, "trace.jobs")
            ? arena_format(writer->arena, ". The figures cover the window, with %s of them,",
                           quantity_text(UNIT_COUNT, in_window).text)
            : ",",
        answer_period(writer->arena, json_get(results, "window"),
                      cJSON_IsTrue(figure_at(results, "window.unix_time"))));
}

struct answer answer_of_comparison(struct arena *arena, const cJSON *results)
{
    struct answer_writer writer = answer_begin(arena, results);
    writer.choice = choice_make(arena, results);
    struct ledger ledger = causes_read(writer.choice.baseline);
    writer.answer.headline = headline_of(&writer);
    writer.answer.setting = setting_of(&writer);
    if (installed_hours(&writer) > 0) {
        say_use(&writer);
        say_idle(&writer, ledger);
        say_free(&writer, ledger);
    }
    say_changes(&writer);
    const policy_list *leaders = &writer.choice.leaders;
    for (size_t i = 0; i < leaders->count && leaders->count <= MOST_PRICED; i++)
        answer_price(&writer, leaders->items[i]);
    answer_doubts(&writer);
    say_beyond(&writer, ledger);
    return writer.answer;
}
