#include "study/policy/action.h"
#include "study/policy/levers.h"
#include "support/test.h"

static void write_site(void)
{
    write_file("jobs.csv", "submit,duration,gpus,team,partition\n0,100,1,a,p\n0,100,1,b,p\n");
    write_file("cluster.json",
               "{\"nodes\": [{\"names\": \"n[1-2]\", \"gpus\": 8}], \"currency\": \"EUR\","
               "\"teams\": [{\"name\": \"a\", \"floor\": 8}, {\"name\": \"b\", \"floor\": 8}]}");
}

static const cJSON *policies_of(const char *options)
{
    write_site();
    return json_get(
        parse_json(
            run_ok("fleetsim compare jobs.csv -c cluster.json --replicas 0 --json %s", options)),
        "policies");
}

#define TODAY "fairshare+backfill+bestfit+quota+limits:user_gpus=8+expiry:idle=4h,max_age=2d"

/* A change to TODAY, its action, and what that replaces. */
static const char *const ACTIONS[][3] = {
    {"quota", "change nothing"},
    {"expiry:idle=1h", "end notebooks that have been idle for an hour",
     "end notebooks that have been idle for 4 hours"},
    {"expiry:max_age=never", "drop the rule to end notebooks that have run for 2 days"},
    {"lend:reclaim=90s", "lend teams' unused GPUs, and take them back after 90 seconds",
     "keep each team's GPUs for that team alone"},
    {"no-quota", "drop the rule to keep each team's GPUs for that team alone"},
    {"no-fairshare", "take jobs in the order in which they arrive",
     "let those who have used least of their share go first"},
    {"limits:max_gpus=4", "refuse jobs of more than 4 GPUs"},
    {"backfill:window=1d", "let short jobs fill the gaps, and keep room for the first blocked job, "
                           "with window set to 1d"},
    {"add:nodes=2,price=300000+timeslice:classes=batch/serving",
     "buy 2 nodes with 16 GPUs, at 300,000 EUR a node over 5 years; let up to 4 small batch jobs "
     "and services take turns on one GPU"},
    {"no-quota+quota", "apply the rules in another order"},
};

TEST(an_action_is_what_changes_against_the_baseline)
{
    text_buffer options = {0};
    text_append(test_arena(), &options, "-p today=" TODAY);
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++)
        text_append(test_arena(), &options, " -p p%zu=today+%s", i, ACTIONS[i][0]);
    const cJSON *policy = policies_of(options.items)->child;
    ck_assert_str_eq(json_text(policy, "action"), "change nothing");
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
        policy = policy->next;
        ck_assert_str_eq(json_text(policy, "action"), ACTIONS[i][1]);
        ck_assert_pstr_eq(json_text(policy, "in_place_of"), ACTIONS[i][2]);
    }
}

TEST(every_built_in_module_and_every_setting_that_advise_tries_has_plain_words)
{
    fsim_error error;
    const struct registry *registry = registry_load(test_arena(), &(settings){0}, &error);
    for (size_t i = 0; i < registry->modules.count; i++)
        ck_assert_msg(registry->modules.items[i]->action, "%s", registry->names.items[i]);
    struct study study = {.trace = &(struct trace){0}, .cluster = &(struct cluster){0}};
    struct stack_scope scope = {registry, &(settings){0}};
    struct stack before;
    struct stack after;
    text_list said = {0};
    ck_assert(stack_parse(test_arena(), &scope, "fifo", &before, &error));
    for (const struct lever *lever = LEVERS; lever->name; lever++)
        for (size_t i = 0; i < MOST_LEVER_SETTINGS && lever->settings[i].change; i++) {
            ck_assert(stack_parse(test_arena(), &scope, lever->settings[i].change, &after, &error));
            const char *action = action_between(test_arena(), &study, &before, &after).text;
            ck_assert_msg(!strstr(action, " set to ") && !text_is_listed(&said, action), "%s",
                          action);
            PUSH(test_arena(), said, action);
        }
}

TEST(a_plugin_speaks_for_itself_or_is_named)
{
    run_ok("%s -I'%s' -shared -fPIC -o new.so '%s'", COMPILER, source_path("include"),
           source_path("docs/examples/daycap.c"));
    const char *release = source_path("tests/compatibility/1.0");
    run_ok("%s -I'%s' -shared -fPIC -o old.so '%s/daycap.c'", COMPILER, release, release);
    ck_assert_str_eq(
        json_text(policies_of("--plugin new.so -p fifo -p daycap:gpus=32,from=9h")->child->next,
                  "action"),
        "keep each team's batch jobs within 32 GPUs by day, with from set to 9h");
    ck_assert_str_eq(
        json_text(policies_of("--plugin old.so -p fifo -p daycap:gpus=32")->child->next, "action"),
        "apply the plug-in “daycap” (Cap each team's batch GPUs by day), with gpus set to 32");
}

static const char *say_nothing(const void *self, const fsim_words *words)
{
    (void)self, (void)words;
    return "\t; \n";
}

TEST(a_sentence_of_white_space_is_none)
{
    static const fsim_parameter PARAMETERS[] = {{"limit", FSIM_NUMBER, 0, "1", "a limit"}, {0}};
    static const fsim_module MUTE = {FSIM_MODULE,
                                     .name = "mute",
                                     .summary = "",
                                     .instance_size = sizeof(double),
                                     .parameters = PARAMETERS,
                                     .action = say_nothing};
    struct stack before = {0};
    struct stack after = {0};
    double limit = 2;
    PUSH(test_arena(), after.modules, (struct module_use){.module = &MUTE, .instance = &limit});
    ck_assert_str_eq(action_at(test_arena(), (struct action_site){8, "GPU"}, &before, &after).text,
                     "apply the plug-in “mute”, with limit set to 2");
}
