/* Sites whose right advice is known. */
#include "base/random.h"
#include "study/results/figures.h"
#include "support/test.h"

#include <string.h>

enum { DAY = 86400, DAYS = 14 };

/* Jobs of about eight hours that keep `gpus` busy on average, on the days that `turn` has. */
static void add_batch_jobs(text_buffer *csv, const char *team, double gpus, int turn, uint64_t seed)
{
    static const int SIZES[] = {1, 1, 2, 4, 8};
    gsl_rng *random = random_create(test_arena(), seed, 0);
    for (int at = 0; at < DAYS * DAY; at += (int)gsl_ran_exponential(random, 3.2 * 28800 / gpus)) {
        int duration = 14400 + (int)gsl_rng_uniform_int(random, 28800);
        int size = SIZES[gsl_rng_uniform_int(random, COUNT_OF(SIZES))];
        if (turn < 0 || at / (DAYS * DAY / 4) % 2 == turn)
            text_append(test_arena(), csv, "%d,%d,%d,%s%lu,%s,batch,\n", at, duration, size, team,
                        gsl_rng_uniform_int(random, 12), team);
    }
}

static text_buffer heading(void)
{
    text_buffer csv = {0};
    text_append(test_arena(), &csv, "submit,duration,gpus,user,team,class,idle\n");
    return csv;
}

/* 32 of 160 GPUs are held by notebooks that nobody comes back to. */
static void write_notebooks(double busy, uint64_t seed)
{
    text_buffer csv = heading();
    for (int i = 0; i < 32; i++)
        text_append(test_arena(), &csv, "0,%d,1,n%d,a,interactive,600-%d\n", (DAYS + 1) * DAY, i,
                    (DAYS + 1) * DAY);
    add_batch_jobs(&csv, "a", busy, -1, seed);
    write_file("jobs.csv", csv.items);
    write_file("c.json", "{\"nodes\": [{\"names\": \"n[01-20]\", \"gpus\": 8}], \"policies\": "
                         "{\"today\": \"skip+bestfit\"}}");
}

/* Two teams take turns, and each fills its own floor when its turn has come. */
static void write_turns(void)
{
    text_buffer csv = heading();
    add_batch_jobs(&csv, "a", 52, 0, 1);
    add_batch_jobs(&csv, "b", 52, 1, 2);
    write_file("jobs.csv", csv.items);
    write_file(
        "c.json",
        "{\"nodes\": [{\"names\": \"n[01-12]\", \"gpus\": 8}], \"teams\": [{\"name\": \"a\", "
        "\"floor\": 48}, {\"name\": \"b\", \"floor\": 48}], \"policies\": {\"today\": "
        "\"skip+bestfit+quota\"}}");
}

/* On the same floors. */
static void write_steady(double a, double b)
{
    text_buffer csv = heading();
    write_turns();
    add_batch_jobs(&csv, "a", a, -1, 1);
    add_batch_jobs(&csv, "b", b, -1, 2);
    write_file("jobs.csv", csv.items);
}

#define ADVISE "fleetsim advise jobs.csv -c c.json -q --replicas 2 "
#define ONLY_EXPIRY "--without backfill,fairshare,limits "
#define ONLY_LENDING "--without backfill,fairshare,limits,floors "

static const cJSON *advised(int status, const char *options)
{
    struct outcome outcome = run_shell(ADVISE "--json %s", options);
    ck_assert_msg(outcome.status == status, "%d: %s", outcome.status, outcome.err);
    return parse_json(outcome.out);
}

static const cJSON *option_of(const cJSON *advice, const char *label)
{
    const cJSON *option;
    cJSON_ArrayForEach (option, json_get(advice, "options"))
        if (!strcmp(json_text(option, "label"), label))
            return option;
    ck_abort_msg("there is no option %s", label);
    return NULL;
}

static double figure_of(const cJSON *advice, const char *label, const char *path)
{
    return figure_number(option_of(advice, label), path);
}

static const char *recommended(const cJSON *advice)
{
    return json_text(advice, "recommended") ? json_text(advice, "recommended") : "nothing";
}

TEST_ROUNDS(forgotten_notebooks_a_purchase_and_no_change_are_worth_what_they_hold, 2)
{
    write_notebooks(120, 1 + (uint64_t)round);
    const cJSON *advice =
        advised(0, ONLY_EXPIRY
                "-p today -p same=today+expiry:idle=never --offer nodes=2,price=80000,life=4y");
    ck_assert_str_eq(recommended(advice), "expiry");
    ck_assert_double_eq_tol(figure_of(advice, "expiry", "worth.gpus"), 32, 4);
    ck_assert_double_le(figure_of(advice, "expiry", "worth.low"), 32);
    ck_assert_double_ge(figure_of(advice, "expiry", "worth.high"), 32);
    ck_assert_double_eq_tol(figure_of(advice, "offer-1", "worth.gpus"), 16, 1);
    ASSERT_NEAR(figure_of(advice, "offer-1", "yearly_cost"), 40000);
    ASSERT_NEAR(json_number(advice, "gpu_year"), 2500);
    ASSERT_NEAR(figure_of(advice, "same", "worth.gpus"), 0);
    ASSERT_NEAR(figure_of(advice, "same", "worth.high"), 0);
    ASSERT_NEAR(figure_of(advice, "expiry", "weeks_won"), 2);
}

TEST(a_change_that_does_nothing_is_not_advised)
{
    write_notebooks(120, 1);
    const char *text = run_ok(ADVISE "--without all -p today -p same=today+expiry:idle=never");
    ck_assert_msg(text_starts_with(text, "Change nothing."), "%s", text);
}

TEST(where_nothing_waits_worth_is_counted_at_the_service_level)
{
    write_notebooks(50, 1);
    const cJSON *advice = advised(0, "--without all -p today -p ends=today+expiry");
    ck_assert(!json_flag(json_get(advice, "level"), "is_todays"));
    ck_assert_double_eq_tol(figure_of(advice, "ends", "worth.gpus"), 32, 4);
}

TEST(the_cheapest_option_that_meets_the_target_leads)
{
    static const char OFFERS[] = "--without all --offer nodes=8,price=1000 --offer "
                                 "nodes=4,price=1000 --offer nodes=1,price=1000 ";
    write_notebooks(120, 1);
    const char *options =
        arena_format(test_arena(), "%s --target 'wait.mean<=0.1*baseline'", OFFERS);
    ck_assert_str_eq(recommended(advised(0, options)), "offer-2");
    ck_assert_str_eq(
        recommended(
            advised(0, arena_format(test_arena(), "%s -p today -p ends=today+expiry", options))),
        "ends");
    ck_assert_str_eq(
        recommended(advised(0, "--without all --offer nodes=1 --target 'wait.mean<=9d'")),
        "nothing");
    ck_assert_str_eq(recommended(advised(1, "--without all --offer nodes=1 --target 'wait.max<0'")),
                     "nothing");
}

TEST(teams_that_take_turns_are_told_to_lend_and_a_purchase_is_shown_both_ways)
{
    write_turns();
    const cJSON *advice =
        advised(0, ONLY_LENDING "--offer nodes=2,price=1000 --target 'wait.p95<=1h' --require "
                                "'wait.mean<=0.2*baseline' -o out");
    ck_assert_str_eq(recommended(advice), "lend");
    ck_assert_double_gt(figure_of(advice, "lend", "worth.gpus"), 32);
    ck_assert_double_eq_tol(figure_of(advice, "offer-1", "worth.gpus"), 16, 1);
    ck_assert_double_gt(figure_of(advice, "offer-1-in-floors", "wait.mean"),
                        figure_of(advice, "offer-1", "wait.mean"));
    const char *page = read_file("out/report.html");
    const char *screen = arena_text_n(test_arena(), strstr(page, "<h1>"),
                                      (size_t)(strstr(page, "</section>") - strstr(page, "<h1>")));
    ASSERT_HOLDS(screen, "<h1>Lend teams");
    ASSERT_HOLDS(screen, arena_format(test_arena(), "It is worth<b>%.0f GPUs<",
                                      floor(0.5 + figure_of(advice, "lend", "worth.gpus"))));
    ASSERT_HOLDS(
        screen,
        "<span>Buy 2 nodes with 16 GPUs, at 1,000 a node over 5 years <em>costs 400 a year");
    ASSERT_HOLDS(screen, "to keep the wait of 19 jobs in 20 within 1.0");
    ck_assert(!strstr(screen, "offer-1") && !strstr(screen, "wait.p95") && !strstr(screen, "--"));
    ASSERT_HOLDS(page, "(“offer-1-in-floors”) would be worth 16 GPUs, but the mean wait would be");
    ASSERT_HOLDS(strstr(page, "data-name=\"options\""), ">Who pays");
    ASSERT_HOLDS(page, "<small class=\"worse\">It breaks a guardrail: the mean wait would be");
    ASSERT_HOLDS(page, "<small><code>wait.mean&lt;=0.2*baseline</code></small>");
    ck_assert_ptr_null(strstr(page, "Guardrails:"));
}

TEST(what_is_advised_keeps_every_requirement_when_compare_replays_it)
{
    static const char RULES[] =
        "--require 'jobs.evictions<=baseline' --require 'by_team.a.wait.p95<=baseline'";
    write_steady(56, 30);
    const cJSON *advice = advised(
        0, arena_format(test_arena(),
                        "--without all --no-guardrails -p today -p bold=today+lend:reclaim=0 "
                        "-p mild=today+lend:reclaim=never %s",
                        RULES));
    ck_assert_str_eq(recommended(advice), "mild");
    ck_assert_str_eq(json_text(json_get(option_of(advice, "bold"), "breaches")->child, "rule"),
                     "jobs.evictions<=baseline");
    run_ok("fleetsim compare jobs.csv -c c.json --replicas 2 -p today -p 'x=%s' -o out && fleetsim "
           "check out %s",
           json_text(option_of(advice, "mild"), "stack"), RULES);
}

TEST(a_purchase_is_not_handed_out_as_floors_that_are_all_0)
{
    write_steady(20, 8);
    write_file("c.json", "{\"nodes\": [{\"names\": \"n[1-4]\", \"gpus\": 8}], \"teams\": "
                         "[{\"name\": \"a\", \"floor\": 0}]}");
    const cJSON *advice = advised(0, "--without all --copies 2 -p skip --offer nodes=1");
    ck_assert_int_eq(cJSON_GetArraySize(json_get(advice, "options")), 2);
}

TEST(floors_move_to_the_team_that_needs_them)
{
    write_steady(46, 8);
    const cJSON *advice = advised(0, "--without backfill,fairshare,limits,lend -o out");
    ck_assert_str_eq(recommended(advice), "floors");
    const cJSON *team = json_get(option_of(advice, "floors"), "teams")->child;
    ck_assert_double_ge(json_number(team, "floor"), 64);
    ASSERT_NEAR(json_number(team, "floor") + json_number(team->next, "floor"), 96);
    const cJSON *replayed =
        parse_json(run_ok("fleetsim compare jobs.csv -c out/%s -p '%s' --replicas 0 --json",
                          json_text(option_of(advice, "floors"), "cluster"),
                          json_text(option_of(advice, "floors"), "stack")));
    ASSERT_NEAR(figure_number(json_get(replayed, "policies")->child, "wait.mean"),
                figure_of(advice, "floors", "wait.mean"));
}

TEST(a_guardrail_bars_a_change_that_refuses_work_and_is_named)
{
    write_notebooks(120, 1);
    const char *text = run_ok(ADVISE "--without all -p today -p small=today+limits:max_gpus=4");
    ck_assert_msg(text_starts_with(text, "Change nothing."), "%s", text);
    ASSERT_HOLDS(text, "barred");
    text = run_ok(
        ADVISE
        "--without all -p today -p ends=today+expiry --require 'jobs.expiries<=5' --markdown");
    ASSERT_HOLDS(text, "## Change nothing.");
    ASSERT_HOLDS(text, "the runs cut short would be 32, against a bound of 5");
}

/* The batch jobs ask for 80 of 128 GPUs, and waits climb steeply from about 100 on. */
TEST(more_gpus_last_longer_and_are_ordered_by_their_lead_time)
{
    write_notebooks(80, 1);
    const cJSON *advice = advised(0, "--without all --offer nodes=8,price=1000,lead=73d --growth "
                                     "3%/month --target 'wait.mean<=30m' -o out");
    ASSERT_HOLDS(read_file("out/report.html"), "As demand grows, you will need to buy 8 nodes with "
                                               "64 GPUs, at 1,000 a node over 5 years: order ");
    double today = figure_of(advice, "today", "runs_out.months");
    ck_assert_str_eq(recommended(advice), "nothing");
    /* The notebooks are copied too, so all 112 GPUs of demand grow. */
    ck_assert_double_eq_tol(112 * pow(1.03, today), 0.9 * 160, 16);
    ck_assert_double_eq_tol(figure_of(advice, "offer-1", "runs_out.months") - today,
                            log(224 / 160.0) / log(1.03), 3);
    ck_assert_str_eq(json_text(json_get(advice, "growth"), "purchase"), "offer-1");
    ASSERT_NEAR(figure_number(advice, "growth.order_in"),
                fmax(0, figure_of(advice, "today", "runs_out.low") - 2.4));
}

TEST(a_new_team_counts_from_its_date)
{
    write_notebooks(80, 1);
    const cJSON *advice =
        advised(0, "--without all --growth b=like:a@+200d --target 'wait.mean<=2h'");
    ASSERT_NEAR(figure_of(advice, "today", "runs_out.months"), 7);
    ASSERT_NEAR(figure_of(advice, "today", "runs_out.low"), 7);
}

TEST(threads_and_a_run_that_was_stopped_give_the_same_advice)
{
    write_notebooks(120, 1);
    const char *command = ADVISE "--without all -p today -p ends=today+expiry --json";
    const char *whole = run_ok("%s --threads 1 -o one", command);
    run_ok("mkdir two && head -c 9000 one/.replays >two/.replays");
    ck_assert_str_eq(run_ok("%s --threads 2 -o two", command), whole);
    run_ok("cp two/.replays before && %s -o two && cmp before two/.replays && cmp one/report.html "
           "two/report.html",
           command);
    run_ok("%s --seed 2 -o two && ! cmp -s -n 32 before two/.replays", command);
}

TEST(bad_terms_are_refused_with_their_cause)
{
    static const char *const FAULTS[][2] = {
        {"--offer nodes=2,model=H100-80", "speed is not known"},
        {"--offer nodez=2", "nodes"},
        {"--offer lead=3d", "give the nodes"},
        {"--offer nodes=1,lead=soon", "lead must be a duration"},
        {"--growth 40", "no rate of growth"},
        {"--growth x=40%/y", "unknown team"},
        {"--growth a=like:a", "needs a new name"},
        {"--growth 40%/y@2027-01-01", "has no dates"},
        {"--without expiri", "expiry"},
        {"--require 'wait.p96<=baseline'", "--require wait.p96"},
        {"--json --markdown", "choose one"},
    };
    write_notebooks(120, 1);
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct outcome outcome = run_shell(ADVISE "-o out %s", FAULTS[i][0]);
        ck_assert_msg(outcome.status == 2, "%s: %d", FAULTS[i][0], outcome.status);
        ASSERT_HOLDS(outcome.err, FAULTS[i][1]);
    }
    run_ok("test ! -e out");
}

TEST(gpus_that_are_twice_as_fast_are_worth_about_twice_as_many)
{
    write_steady(80, 1);
    write_file(
        "c.json",
        "{\"nodes\": [{\"names\": \"n[01-11]\", \"gpus\": 8, \"model\": \"V100\"}], \"teams\": "
        "[{\"name\": \"a\", \"floor\": {\"V100\": 88}}]}");
    const cJSON *advice =
        advised(0, "--without all -p skip+bestfit --offer nodes=2,model=H100-80,speed=2");
    ck_assert_double_eq_tol(figure_of(advice, "offer-1", "worth.gpus"), 32, 6);
}

TEST(teams_that_may_not_borrow_are_told_to_allow_it_and_lend)
{
    write_turns();
    run_ok("sed -i 's/\"floor\": 48/&, \"borrow_limit\": 0/g' c.json");
    const cJSON *advice = advised(0, ONLY_LENDING "--copies 2");
    ck_assert_str_eq(recommended(advice), "lend");
    ck_assert_double_gt(figure_of(advice, "lend", "worth.gpus"), 32);
    ck_assert_ptr_null(
        json_get(json_get(option_of(advice, "lend"), "teams")->child, "borrow_limit"));
    ASSERT_HOLDS(json_text(option_of(advice, "lend"), "action"), "let teams borrow");
}

/* A real Kueue halved the mean wait when these queues were put in one cohort. */
TEST(a_kueue_site_is_told_to_join_a_cohort_and_nothing_that_kueue_cannot_do)
{
    const char *site = source_path("tests/kueue/recordings/quota");
    run_ok("fleetsim import-kube '%s'/site.json '%s'/*.gz -o c.json", site, site);
    const cJSON *advice =
        parse_json(run_ok("fleetsim advise '%s'/*.json.gz -c c.json --replicas 2 --json", site));
    const cJSON *option;
    cJSON_ArrayForEach (option, json_get(advice, "options"))
        ck_assert(!strstr(json_text(option, "stack"), "backfill") &&
                  !strstr(json_text(option, "stack"), "fairshare"));
    ck_assert_double_lt(figure_of(advice, "lend", "wait.mean"),
                        0.8 * figure_of(advice, "today", "wait.mean"));
    ASSERT_HOLDS(json_print(test_arena(), option_of(advice, "lend")), "all-teams");
    ASSERT_HOLDS(json_text(json_get(advice, "skipped"), "backfill"), "no such setting");
}

TEST(a_queues_floor_follows_the_jobs_of_its_namespaces)
{
    write_steady(46, 8);
    write_file("c.json",
               "{\"nodes\": [{\"names\": \"n[01-12]\", \"gpus\": 8}], \"teams\": [{\"name\": "
               "\"qa\", \"floor\": 48}, {\"name\": \"qb\", \"floor\": 48}, {\"name\": \"a\", "
               "\"parent\": \"qa\"}, {\"name\": \"b\", \"parent\": \"qb\"}]}");
    const cJSON *advice =
        advised(0, "-p skip+bestfit+quota --without backfill,fairshare,limits,lend --copies 2");
    ck_assert_double_ge(json_number(json_get(option_of(advice, "floors"), "teams")->child, "floor"),
                        64);
}

/* In the first half nothing is forgotten, and then 32 GPUs are. */
TEST(a_change_that_helps_in_some_weeks_only_has_a_wider_range)
{
    static const char OPTIONS[] = "--without all -p today -p ends=today+expiry";
    write_notebooks(120, 1);
    const cJSON *steady = advised(0, OPTIONS);
    run_ok("sed -i 's/^0,\\(.*,interactive,\\)/%d,\\1/' jobs.csv", DAYS * DAY / 2);
    const cJSON *uneven = advised(0, OPTIONS);
    const cJSON *blocks = json_get(json_get(option_of(uneven, "ends"), "worth"), "by_block");
    ck_assert_int_eq(cJSON_GetArraySize(blocks), 4);
    ck_assert_double_lt(blocks->child->valuedouble, cJSON_GetArrayItem(blocks, 3)->valuedouble);
    ck_assert_double_gt(
        figure_of(uneven, "ends", "worth.high") - figure_of(uneven, "ends", "worth.low"),
        figure_of(steady, "ends", "worth.high") - figure_of(steady, "ends", "worth.low"));
}

TEST(jobs_that_can_never_run_do_not_make_growth_run_out_at_once)
{
    static const char OPTIONS[] =
        "--without all --offer nodes=8,price=1 --growth 6%/month --copies 2";
    write_notebooks(110, 1);
    double months = figure_of(advised(0, OPTIONS), "offer-1", "runs_out.months");
    run_ok("for i in $(seq 40); do echo $((i * 20000)),60,999,u$i,a,batch,; done >>jobs.csv");
    ck_assert_double_gt(months, 3);
    ck_assert_double_eq_tol(figure_of(advised(0, OPTIONS), "offer-1", "runs_out.months"), months,
                            2);
    const cJSON *advice = advised(0, "--without all --growth 6%/month --copies 2 --target "
                                     "'wait.mean<=5h' --require 'unserved_gpu_hours<=baseline'");
    ck_assert_double_gt(figure_of(advice, "today", "runs_out.months"), 1);
}

TEST(a_warning_about_a_change_that_is_not_advised_is_only_an_assumption)
{
    write_notebooks(120, 1);
    const cJSON *advice = advised(0, "--without fairshare,limits,expiry --copies 2");
    ck_assert_str_eq(recommended(advice), "nothing");
    ASSERT_HOLDS(json_print(test_arena(), json_get(advice, "assumptions")), "so backfill plans");
    ck_assert(!strstr(json_print(test_arena(), json_get(advice, "warnings")), "backfill"));
}

/* docs/venus.md has the whole search. `size` finds that lending spares 56 to 72 GPUs. */
TEST(venus_is_told_to_lend_and_not_to_buy)
{
    const cJSON *advice = parse_json(
        run_ok("fleetsim advise %s -c %s -p today=skip+bestfit+quota -p lend=today+lend --json -q "
               "--offer nodes=16,price=250000 --target 'wait.p95<=1h' --without all --copies 2 "
               "--replicas 0",
               shared_data_path("venus/jobs.csv"), shared_data_path("venus/pooled.json")));
    ck_assert_str_eq(recommended(advice), "lend");
    ck_assert(json_flag(option_of(advice, "offer-1"), "meets_targets"));
    ck_assert_double_eq_tol(figure_of(advice, "lend", "worth.gpus"), 64, 8);
    ck_assert_double_gt(figure_of(advice, "lend", "worth.low"), 0);
}

TEST(shared_nodes_are_worth_little_to_teams_that_may_not_borrow)
{
    write_steady(44, 42);
    run_ok("sed -i 's/\"floor\": 48/&, \"borrow_limit\": 0/g' c.json");
    const cJSON *advice = advised(0, "--without all --offer nodes=2 --copies 2");
    ck_assert_double_lt(figure_of(advice, "offer-1", "worth.gpus"), 6);
    ck_assert_double_eq_tol(figure_of(advice, "offer-1-in-floors", "worth.gpus"), 16, 1);
}

TEST(an_offer_is_tried_on_top_of_whatever_is_advised)
{
    write_steady(44, 38);
    run_ok("sed -i 's/\"floor\": 48/&, \"borrow_limit\": 0/g' c.json");
    const cJSON *advice =
        advised(1, ONLY_LENDING "--offer nodes=2 --target 'wait.max<0' --copies 2");
    ck_assert_str_eq(recommended(advice), "lend");
    ck_assert_str_eq(json_text(option_of(advice, "lend+offer-1"), "follows"), "lend");
}

TEST(nodes_for_a_partition_with_no_queue_are_worth_nothing)
{
    write_steady(44, 12);
    run_ok("sed -i '1s/team/partition/' jobs.csv");
    write_file("c.json",
               "{\"nodes\": [{\"names\": \"a[1-6]\", \"gpus\": 8, \"partitions\": [\"a\"]}, "
               "{\"names\": \"b[1-7]\", \"gpus\": 8, \"partitions\": [\"b\"]}]}");
    const char *text = run_ok(ADVISE "-p skip --without all --copies 2 -o out --offer "
                                     "nodes=2,partitions=a --offer nodes=2,partitions=b");
    const cJSON *advice = parse_json(read_file("out/advice.json"));
    ck_assert_double_gt(figure_of(advice, "offer-1", "worth.gpus"), 20);
    ck_assert_double_eq_tol(figure_of(advice, "offer-2", "worth.gpus"), 0, 4);
    ASSERT_HOLDS(text, "no help");
}

/* Each team uses mostly one model, and has half of both. */
static void write_two_models(void)
{
    text_buffer csv = heading();
    add_batch_jobs(&csv, "a", 30, -1, 1);
    add_batch_jobs(&csv, "b", 26, -1, 2);
    write_file("jobs.csv", csv.items);
    run_ok("sed -i '1s/$/,gpu_model/; /,a,/s/$/,A100-80/; /,b,/s/$/,V100/' jobs.csv");
    write_file("c.json",
               "{\"nodes\": [{\"names\": \"a[1-7]\", \"gpus\": 8, \"model\": \"A100-80\"}, "
               "{\"names\": \"v[1-6]\", \"gpus\": 8, \"model\": \"V100\"}], \"teams\": [{\"name\": "
               "\"a\", \"floor\": {\"A100-80\": 32, \"V100\": 24}}, {\"name\": \"b\", \"floor\": "
               "{\"A100-80\": 24, \"V100\": 24}}], \"policies\": {\"today\": \"skip+quota\"}}");
}

TEST(each_models_floors_move_to_the_team_that_asks_for_it)
{
    write_two_models();
    const cJSON *advice = advised(0, "--without backfill,fairshare,limits,lend,bestfit --copies 2");
    const cJSON *a = json_get(option_of(advice, "floors"), "teams")->child;
    ck_assert_str_eq(recommended(advice), "floors");
    ck_assert_double_gt(figure_of(advice, "floors", "worth.gpus"), 8);
    ck_assert_double_ge(figure_number(a, "floor.A100-80"), 40);
    ck_assert_double_ge(figure_number(a->next, "floor.V100"), 32);
    ASSERT_NEAR(figure_number(a, "floor.A100-80") + figure_number(a->next, "floor.A100-80"), 56);
    ASSERT_NEAR(figure_number(a, "floor.V100") + figure_number(a->next, "floor.V100"), 48);
}

/* The waits are for V100s, and worth is counted in A100s. */
TEST(a_flat_line_gives_no_range_beyond_the_gpus_that_there_are)
{
    write_two_models();
    const char *text =
        run_ok(ADVISE "--without all -p today -p fair=today+fairshare --copies 2 -o out");
    const cJSON *advice = parse_json(read_file("out/advice.json"));
    ck_assert_double_ge(figure_of(advice, "fair", "worth.low"), -56);
    ck_assert_double_le(figure_of(advice, "fair", "worth.high"), 56);
    ASSERT_HOLDS(text, "GPUs of the nodes a[1-7]");
}

/* Growth that is a fifth as fast takes five times as long, and its range is as much wider. */
TEST(slow_growth_has_a_range_in_step_with_fast_growth)
{
    static const char OPTIONS[] = "--without all --copies 2 --target 'wait.mean<=1.1*baseline' ";
    write_notebooks(120, 1);
    const cJSON *fast = advised(0, arena_format(test_arena(), "%s --growth 3%%/month", OPTIONS));
    const cJSON *slow = advised(0, arena_format(test_arena(), "%s --growth 0.6%%/month", OPTIONS));
    ck_assert_double_eq_tol(figure_of(slow, "today", "runs_out.high") / 5,
                            figure_of(fast, "today", "runs_out.high"), 2);
    const cJSON *late = advised(0, "--without all --copies 2 --growth 3%/month@+365d");
    ck_assert_double_ge(figure_of(late, "today", "runs_out.low"), 12);
}

TEST(a_requirement_that_today_breaks_can_call_for_a_purchase)
{
    write_notebooks(120, 1);
    const char *text = run_ok(ADVISE "--without all --copies 2 --offer nodes=4,price=1 --require "
                                     "'wait.mean<=0.5*baseline'");
    ck_assert_msg(text_starts_with(text, "Buy 4 nodes"), "%s", text);
    ASSERT_HOLDS(text, "It keeps a requirement");
    ck_assert(!strstr(text, "Whether to buy"));
}

/* Under `skip` the one job of team b passes a blocked one, and under `fifo` it does not. */
TEST(a_team_of_one_job_bars_a_change_only_if_it_clearly_waits_longer)
{
    static const char OPTIONS[] = "--without all --copies 2 -p skip -p strict=fifo";
    text_buffer csv = heading();
    text_append(test_arena(), &csv,
                "0,90000,4,a1,a,batch,\n9000,60,8,a1,a,batch,\n"
                "18000,60,1,b1,b,batch,\n200000,60,1,a1,a,batch,\n");
    write_file("jobs.csv", csv.items);
    write_file("c.json", "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 8}]}");
    const char *alone = json_print(
        test_arena(),
        option_of(parse_json(
                      run_ok("fleetsim advise jobs.csv -c c.json --replicas 0 --json %s", OPTIONS)),
                  "strict"));
    ck_assert(!strstr(alone, "by_team.b.wait.p95"));
    ASSERT_HOLDS(json_print(test_arena(), option_of(advised(0, OPTIONS), "strict")),
                 "by_team.b.wait.p95");
}

/* The search goes by steps of three nodes there. */
TEST(a_purchase_is_worth_its_gpus_on_a_cluster_of_many_nodes)
{
    write_file("c.json", "{\"nodes\": [{\"names\": \"n[001-450]\", \"gpus\": 8}]}");
    text_buffer csv = heading();
    gsl_rng *random = random_create(test_arena(), 1, 0);
    for (int at = 0; at < DAYS * DAY; at += (int)gsl_ran_exponential(random, 1500))
        text_append(test_arena(), &csv, "%d,28800,%lu,u,a,batch,\n", at,
                    8 * (1 + gsl_rng_uniform_int(random, 40)));
    write_file("jobs.csv", csv.items);
    const cJSON *advice = advised(0, "--without all -p skip --offer nodes=4 --copies 1");
    ASSERT_NEAR(figure_of(advice, "offer-1", "worth.gpus"), 32);
}
