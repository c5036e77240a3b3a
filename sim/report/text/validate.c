#include "report/text/validate.h"

#include "report/summary/ranking.h"
#include "report/text/table.h"
#include "study/results/figures.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS_SHOWN = 10, PERIODS_SHOWN = 12 };

struct page {
    struct arena *arena;
    const cJSON *document;
    text_buffer out;
};

static const struct verdict {
    const char *name, *brief, *advice;
} VERDICTS[] = {
    {"trusted", "trusted", "This model reproduces the recorded waits, overall and by group."},
    {"rough", "only rough",
     "This model is near the recorded waits. Trust the direction of a large change, not its size."},
    {"untested", "untested",
     "The trace records too little waiting to test this model. That is no evidence for it."},
    {"untrusted", "not trusted",
     "This model does not reproduce the recorded waits. Mend it before you act on a comparison."},
};

static const struct verdict *verdict_of(const cJSON *document)
{
    const struct verdict *verdict = VERDICTS;
    while (verdict + 1 < VERDICTS + COUNT_OF(VERDICTS) &&
           strcmp(verdict->name, json_text(document, "verdict")) != 0)
        verdict++;
    return verdict;
}

static void print_table(struct page *page, const struct text_table *table)
{
    text_append(page->arena, &page->out, "\n");
    text_table_print(table, 0, &page->out);
}

static const char *percent_off(struct arena *arena, double error)
{
    return isnan(error) ? "-" : arena_format(arena, "%+.0f%%", round(100 * error) + 0.0);
}

static struct number_text wait_at(const cJSON *object, const char *path)
{
    double seconds = figure_number(object, path);
    static const struct number_text UNKNOWN = {"unknown"};
    return isnan(seconds) ? UNKNOWN : duration_rounded(seconds);
}

static void put_group(const struct page *page, struct text_table *table, const char *name,
                      const cJSON *group)
{
    text_table_cell(table, "%s", name);
    text_table_number(table, figure_number(group, "recorded.jobs"), 0);
    text_table_duration(table, figure_number(group, "recorded.wait.mean"));
    text_table_duration(table, figure_number(group, "simulated.wait.mean"));
    text_table_cell(table, "%s", percent_off(page->arena, json_number(group, "error")));
    text_table_duration(table, figure_number(group, "recorded.wait.p95"));
    text_table_duration(table, figure_number(group, "simulated.wait.p95"));
}

static int most_jobs_first(const void *left, const void *right)
{
    const cJSON *a = *(const cJSON *const *)left;
    const cJSON *b = *(const cJSON *const *)right;
    double more = figure_number(b, "recorded.jobs") - figure_number(a, "recorded.jobs");
    return more > 0 ? 1 : more < 0 ? -1 : strcmp(a->string, b->string);
}

/* Gives how many it leaves out. Sizes keep their own order. */
static size_t put_groups(const struct page *page, struct text_table *table, const char *kind)
{
    VECTOR(const cJSON *) groups = {0};
    const cJSON *group;
    cJSON_ArrayForEach (group, json_get(page->document, arena_format(page->arena, "by_%s", kind)))
        PUSH(page->arena, groups, group);
    if (groups.count < 2)
        return 0;
    size_t shown = groups.count;
    if (strcmp(kind, "size") != 0) {
        qsort(groups.items, groups.count, sizeof(const cJSON *), most_jobs_first);
        shown = shown < MOST_GROUPS_SHOWN ? shown : MOST_GROUPS_SHOWN;
    }
    for (size_t i = 0; i < shown; i++) {
        const char *name = groups.items[i]->string;
        put_group(page, table, arena_format(page->arena, "%s %s", kind, *name ? name : "(none)"),
                  groups.items[i]);
    }
    return groups.count - shown;
}

static void show_waits(struct page *page)
{
    static const char *const KINDS[] = {"size", "partition", "team", "user"};
    struct text_table *table = text_table_create(page->arena, "lrrrrrr");
    text_table_headings(table, "waits|jobs|recorded mean|simulated|error|recorded p95|simulated");
    put_group(page, table, "all", page->document);
    size_t left_out = 0;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        left_out += put_groups(page, table, KINDS[i]);
    print_table(page, table);
    if (left_out)
        TEXT_SAY(page, "", "--json has the %zu smaller groups too.", left_out);
}

static double mean_from(const cJSON *step, int count, const char *path)
{
    double sum = 0;
    for (int i = 0; i < count; i++, step = step->next)
        sum += figure_number(step, path);
    return sum / count;
}

static void show_time(struct page *page)
{
    const cJSON *steps = json_get(page->document, "over_time");
    int joined = cJSON_GetArraySize(steps) / PERIODS_SHOWN;
    double gpus = figure_number(page->document, "cluster.gpus");
    struct text_table *table = text_table_create(page->arena, "lrrrr");
    text_table_headings(table, "from|recorded allocation|simulated|recorded queue|simulated");
    for (int period = 0; period < PERIODS_SHOWN; period++) {
        const cJSON *step = cJSON_GetArrayItem(steps, period * joined);
        double since = json_number(step, "from") - json_number(steps->child, "from");
        text_table_cell(table, "+%s", duration_rounded(since).text);
        text_table_share(table,
                         gpus > 0 ? mean_from(step, joined, "recorded.gpus") / gpus : (double)NAN);
        text_table_share(table,
                         gpus > 0 ? mean_from(step, joined, "simulated.gpus") / gpus : (double)NAN);
        text_table_number(table, mean_from(step, joined, "recorded.waiting_jobs"), 1);
        text_table_number(table, mean_from(step, joined, "simulated.waiting_jobs"), 1);
    }
    print_table(page, table);
}

static void show_verdict(struct page *page)
{
    const cJSON *document = page->document;
    const cJSON *causes = json_get(document, "causes");
    text_append(page->arena, &page->out, "\n");
    TEXT_SAY(page, "", "Verdict: %s. %s", verdict_of(document)->brief,
             verdict_of(document)->advice);
    if (causes->child)
        TEXT_SAY(page, "", "Likely causes:");
    const cJSON *cause;
    cJSON_ArrayForEach (cause, causes)
        TEXT_SAY(page, "  - ", "%s", cause->valuestring);
}

const char *validate_text(struct arena *arena, const cJSON *document)
{
    struct page page = {arena, document};
    TEXT_SAY(&page, "", "%s jobs on %s GPUs, under %s.",
             number_grouped(json_number(document, "jobs"), 0).text,
             number_grouped(figure_number(document, "cluster.gpus"), 0).text,
             json_text(document, "label"));
    if (cJSON_IsTrue(json_get(document, "baseline_guessed")))
        TEXT_SAY(&page, "", "No stack was given, so this is %s: %s",
                 json_get(document, "baseline_fit") ? "the usual one that fits these waits best"
                                                    : "a guess",
                 ranking_foldable(arena, json_text(document, "brief_stack")));
    if (json_number(document, "replicas") > 0)
        TEXT_SAY(
            &page, "",
            "Simulated waits are means of %.0f replicas; the mean's 95%% interval is %s to %s.",
            json_number(document, "replicas"),
            duration_rounded(fmax(figure_number(document, "simulated.interval.low"), 0)).text,
            wait_at(document, "simulated.interval.high").text);
    show_waits(&page);
    show_time(&page);
    show_verdict(&page);
    return page.out.items;
}

const char *validate_line(struct arena *arena, const cJSON *results)
{
    const cJSON *validation = json_get(results, "validation");
    const struct verdict *verdict = verdict_of(validation);
    return arena_format(arena,
                        "Recorded mean wait %s, the baseline's %s%s: %s as a model of today%s.",
                        wait_at(validation, "recorded.wait.mean").text,
                        wait_at(validation, "simulated.wait.mean").text,
                        json_number(results, "replicas") > 0 ? " over its replicas" : "",
                        verdict->brief, verdict == VERDICTS ? "" : " (see validate)");
}
