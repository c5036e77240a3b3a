#include "support/test.h"
#include "traces/transform/classify.h"

/* Jobs as "name,partition,qos,account". */
static struct trace *trace_of(const char *jobs)
{
    struct trace *trace = trace_create(test_arena());
    trace->format = "sacct";
    text_list rows = text_split(test_arena(), jobs, ' ');
    for (size_t i = 0; i < rows.count; i++) {
        text_list cells = text_split(test_arena(), rows.items[i], ',');
        fsim_error error;
        struct job *job = trace_add_job(trace, &error);
        trace_set_text(trace, i, TEXT_NAME, cells.items[0]);
        job->partition = names_add(trace->partitions, cells.items[1]);
        trace_set_text(trace, i, TEXT_QOS, cells.items[2]);
        job->team = names_add(trace->teams, cells.items[3]);
    }
    return trace;
}

static bool apply(struct trace *trace, const char *rules, fsim_error *error)
{
    const char *file = rules ? arena_format(test_arena(), "{\"classes\": %s}", rules) : "{}";
    struct cluster cluster = {.document = parse_json(file), .path = "cluster.json"};
    return trace_apply_classes(trace, &cluster, error);
}

/* The first letter of each job's class. */
static const char *classes(struct trace *trace, const char *rules)
{
    fsim_error error;
    ck_assert_msg(apply(trace, rules, &error), "%s", error.cause);
    char *letters = NEW_ARRAY(test_arena(), char, trace->jobs.count + 1);
    for (size_t i = 0; i < trace->jobs.count; i++)
        letters[i] = *CLASS_NAMES[trace->jobs.items[i].job_class];
    return letters;
}

TEST(built_in_rules_know_shells_notebooks_and_serving_queues)
{
    struct trace *trace = trace_of("bash,,, OOD,,, sys/dashboard/sys/x,,, My-Jupyter,,, flood,,, "
                                   "a,gpu-interactive,, a,,serving, inference,reserved,,");
    ck_assert_str_eq(classes(trace, NULL), "iiiibisb");
    ck_assert_uint_eq(trace->class_rules.items[1].jobs, 2);
    ASSERT_HOLDS(trace->assumptions.items[0], "Interactive jobs: 5; serving jobs: 1");
}

TEST(a_stated_class_stands)
{
    struct trace *trace = trace_of("bash,,, bash,,,");
    trace->jobs.items[0].class_stated = true;
    ck_assert_str_eq(classes(trace, NULL), "bi");
}

TEST(a_table_with_no_names_stays_batch)
{
    struct trace *trace = trace_of(",interactive,,serving");
    trace->format = "native";
    ck_assert_str_eq(classes(trace, NULL), "b");
}

TEST(a_site_replaces_the_rules_and_the_first_that_fits_decides)
{
    const char *jobs = "bash,,prod,chat bash,,dev,chat a,,prod,nlp";
    const char *rule = "{\"class\": \"serving\", \"account\": \"chat\", \"qos\": [\"x\", \"PR*\"]}";
    ck_assert_str_eq(classes(trace_of(jobs), "[]"), "bbb");
    ck_assert_str_eq(classes(trace_of(jobs), arena_format(test_arena(), "[%s]", rule)), "sbb");
    ck_assert_str_eq(
        classes(trace_of(jobs), arena_format(test_arena(), "[%s, \"built-in\"]", rule)), "sib");
}

TEST(a_faulty_rule_is_named)
{
    static const char *const FAULTS[][2] = {
        {"{}", "list of rules"},
        {"[3]", "list of rules"},
        {"[{\"name\": \"a\"}]", "rule 1: 'class' must be"},
        {"[\"built-in\", {\"class\": \"servin\"}]", "rule 2: unknown class 'servin'"},
        {"[{\"class\": \"batch\", \"partiton\": \"a\"}]", "unknown key 'partiton'"},
        {"[{\"class\": \"batch\", \"name\": [\"a\", 1]}]", "'name' must be a pattern"},
        {"[{\"class\": \"batch\", \"name\": []}]", "'name' must be a pattern"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        fsim_error error;
        ck_assert(!apply(trace_of("a,,,"), FAULTS[i][0], &error));
        ASSERT_HOLDS(error.cause, FAULTS[i][1]);
        ck_assert_str_eq(error.file, "cluster.json");
    }
}
