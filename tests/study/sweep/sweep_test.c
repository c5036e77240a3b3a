#include "base/number.h"
#include "study/results/figures.h"
#include "support/test.h"

static void write_json(const char *path, const char *text)
{
    char *quoted = arena_text(test_arena(), text);
    for (char *at = quoted; (at = strchr(at, '\''));)
        *at = '"';
    write_file(path, quoted);
}

/* 2 loads, 2 seeds and 5 settings, in a folder of its own. */
static void write_study(const char *more)
{
    run_ok("fleetsim generate --days 1 --gpus 64 -o site");
    write_json("site/study.json",
               arena_format(test_arena(),
                            "{'format': 1, 'traces': 'trace.csv', 'clusters': 'cluster.json', %s"
                            " 'policies': ['today', 'timed=today+expiry:idle={idle}',"
                            "              'both=timed+lend'],"
                            " 'parameters': {'idle': ['15m', '2h']}, 'loads': [1, 1.3],"
                            " 'seeds': [1, 2]}",
                            more));
}

static const char *log_of(const char *options)
{
    return run_ok("fleetsim sweep site/study.json %s 2>&1 >/dev/null", options);
}

TEST(a_label_that_a_module_hides_draws_a_warning)
{
    write_file("jobs.csv", "submit,duration,gpus\n0,100,4\n10,100,8\n");
    write_json("study.json",
               "{'traces': 'jobs.csv', 'policies': ['skip=skip+spread', 'skip+sjf']}");
    ASSERT_HOLDS(run_ok("fleetsim sweep study.json 2>&1"), "'skip' does not build on");
}

TEST(threads_shards_and_a_kill_all_give_the_same_bytes)
{
    write_study("'options': {'replicas': 2},");
    log_of("-o one --threads 1");
    log_of("-o two --threads 2");
    run_ok("for k in 1 2 3; do (cd site && fleetsim sweep study.json -o ../part$k --shard $k/3); "
           "done; mkdir -p shards/cells && cp part1/cells/* part2/cells/* shards/cells");
    ASSERT_HOLDS(run_shell("fleetsim sweep site/study.json -o shards --merge").err, "lacks 6 of");
    run_ok("cp part3/cells/* shards/cells && fleetsim sweep site/study.json -o shards --merge");
    run_ok("fleetsim sweep site/study.json -o killed --threads 1 >/dev/null 2>&1 & "
           "until ls killed/cells/*.json >/dev/null 2>&1; do :; done; kill -9 $!; wait $!; true");
    ck_assert(!strstr(log_of("-o killed"), "run: 20 of"));
    run_ok("diff -r one two && diff -r one shards && diff -r one killed");
    ck_assert_str_eq(run_ok("wc -l <one/sweep.csv"), "21\n");
}

TEST(only_cells_that_changed_or_were_damaged_run_again)
{
    write_study("");
    ASSERT_HOLDS(log_of("-o out"), "run: 20 of 20");
    run_ok("cp out/sweep.csv first.csv && touch site/* && set -- out/cells/* && "
           "truncate -s 500 $1 && cp $2 $3");
    ASSERT_HOLDS(log_of("-o out"), "run: 2 of 20");
    run_ok("cmp first.csv out/sweep.csv && sed -i s/2h/3h/ site/study.json");
    ASSERT_HOLDS(log_of("-o out"), "run: 8 of 20");
    write_study("'figures': ['by_team.vision.wait.p99'],");
    ASSERT_HOLDS(log_of("-o out"), "run: 0 of 20");
    run_ok("sed -i '$d' site/trace.csv");
    ASSERT_HOLDS(log_of("-o out"), "run: 20 of 20");
    run_ok("sed -i s/A100-80/H100-80/ site/cluster.json");
    ASSERT_HOLDS(log_of("-o out"), "run: 20 of 20");
}

TEST(a_cell_has_the_figures_that_compare_gives)
{
    write_study("'options': {'window': '+2h..+20h'},");
    log_of("-o out");
    const cJSON *results = parse_json(
        run_ok("fleetsim compare site/trace.csv -c site/cluster.json -p today+expiry:idle=2h+lend "
               "--load 1.3 --seed 2 --window +2h..+20h --json"));
    double wait = figure_number(json_get(results, "policies")->child, "wait.mean");
    const char *row = run_ok("grep '^trace.csv,cluster.json,1.3,2,both,2h,' out/sweep.csv");
    ck_assert_double_gt(wait, 0);
    ASSERT_HOLDS(row, arena_format(test_arena(), ",%s,", number_format(wait).text));
}

/* Team b borrows a's floor from 0 to 1000, and a wants it at 100. */
static const cJSON *settings_of_lending(const char *more)
{
    write_file("jobs.csv", "submit,duration,gpus,team\n0,1000,8,b\n100,50,8,a\n100,50,8,a\n");
    write_json("c.json",
               "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': 8}]}");
    write_json(
        "s.json",
        arena_format(test_arena(),
                     "{'traces': 'jobs.csv', 'clusters': 'c.json', %s "
                     "'policies': "
                     "['l=lend:reclaim={t}', 'quota'], 'parameters': {'t': [60, 200, 'never']}}",
                     more));
    const cJSON *sweep = parse_json(run_ok("fleetsim sweep s.json --json -o out"));
    return json_get(json_get(sweep, "scenarios")->child, "settings");
}

static const char *verdicts_of(const cJSON *list)
{
    text_list verdicts = {0};
    const cJSON *setting;
    cJSON_ArrayForEach (setting, list) {
        const char *beaten_by = json_text(setting, "beaten_by");
        PUSH(test_arena(), verdicts,
             cJSON_IsTrue(json_get(setting, "incomplete")) ? "incomplete"
             : beaten_by                                   ? beaten_by
                                                           : "-");
    }
    return text_join(test_arena(), &verdicts, "|");
}

TEST(owners_wait_for_the_reclaim_and_not_for_their_own_jobs)
{
    const cJSON *setting = settings_of_lending("'options': {'replicas': 0},")->child;
    ASSERT_NEAR(figure_number(setting, "figures.owner_wait.mean"), 60 / 2.0);
    ASSERT_NEAR(figure_number(setting->next, "figures.owner_wait.mean"), 200 / 2.0);
    ASSERT_NEAR(figure_number(setting->next->next, "figures.owner_wait.mean"), 900 / 2.0);
    ASSERT_HOLDS(read_file("out/report.html"), "Owners' wait against t<");
    setting =
        settings_of_lending("'options': {'replicas': 5, 'shake': '9s', 'window': '-99..999'},")
            ->child->next->next;
    double high = figure_number(setting, "figures.owner_wait.high");
    ck_assert(high > figure_number(setting, "figures.owner_wait.low") && fabs(high - 450) < 30);
}

TEST(a_setting_is_beaten_only_by_one_as_good_in_every_objective_and_never_by_refusing_work)
{
    ck_assert_str_eq(verdicts_of(settings_of_lending("")), "-|l t=60|-|incomplete");
    ck_assert_str_eq(verdicts_of(settings_of_lending("'objectives': 'max:owner_wait',")),
                     "l t=never|l t=never|-|incomplete");
}

TEST(equal_settings_share_a_replay_and_labels_stay_text)
{
    write_file("j.csv", "submit,duration,N\n0,9,1\n");
    write_json("s.json", "{'traces': {'=<b>': {'files': 'j.csv', 'options': {'map': 'gpus=N'}}, "
                         "'b': {'files': ['j.csv'], 'options': {'map': 'gpus=N*2'}}}, "
                         "'policies': ['fifo', 'same=fifo+firstfit'], 'description': '<script>x'}");
    ASSERT_HOLDS(run_ok("fleetsim sweep s.json -o out 2>&1"), "run: 2 of 2");
    ASSERT_HOLDS(read_file("out/sweep.csv"), "\n\"'=<b>\",,1,1,same,");
    ck_assert(!strstr(read_file("out/report.html"), "=<b>"));
    ck_assert(!strstr(read_file("out/report.html"), "<script>x"));
}

TEST(a_trace_may_turn_off_a_switch_of_the_study)
{
    write_file("j.csv", "submit,duration,gpus\n0,9,1\n0,9,1\n0,9,x\n");
    write_json("s.json", "{'traces': [{'files': 'j.csv', 'options': {'skip-bad-rows': false}}], "
                         "'policies': 'fifo', 'options': {'skip-bad-rows': true}, 'seeds': null}");
    ASSERT_HOLDS(run_shell("fleetsim sweep s.json").err, "j.csv:4");
    run_ok("sed -i s/false/null/ s.json && fleetsim sweep s.json");
}

TEST(a_bad_study_is_refused_with_its_place)
{
    static const char *const FAULTS[][2] = {
        {"'policies': 'fifo', 'format': 2, 'novelty': 1", "later release"},
        {"'policies': 'fifo', 'lods': 1", "did you mean 'loads'"},
        {"'policies': []", "s.json:1: policies: the list is empty"},
        {"'policies': ['fifo',\n'bakfill']", "s.json:2"},
        {"'policies': 'a=expiry:idle={idel}', 'parameters': {'idle': 1}", "did you mean 'idle'"},
        {"'policies': 'a=expiry:idle={idle', 'parameters': {'idle': 1}", "unknown parameter"},
        {"'policies': 'expiry:idle={idle}', 'parameters': {'idle': 1}", "needs a label"},
        {"'policies': 'a=expiry:idle={i}', 'parameters': {'i': [1, 'soon']}", "soon"},
        {"'policies': 'fifo', 'parameters': {'idle': 1}", "no policy has {idle}"},
        {"'policies': 'fifo', 'seeds': [1, 1]", "twice"},
        {"'policies': 'fifo', 'seeds': []", "the list is empty"},
        {"'policies': 'fifo', 'loads': []", "the list is empty"},
        {"'policies': 'fifo', 'loads': 'nobody=2'", "unknown team"},
        {"'policies': 'fifo', 'options': {'replica': 2}", "did you mean 'replicas'"},
        {"'policies': 'fifo', 'options': {'seed': 2}", "\"seeds\""},
        {"'policies': 'fifo', 'objectives': 'allocation'", "min: or max:"},
        {"'policies': 'fifo', 'figures': 'wait.p97'", "no cell has the figure"},
        {"'policies': 'fifo', 'clusters': 'absent.json'", "absent.json"},
    };
    write_file("j.csv", "submit,duration,gpus\n0,9,1\n");
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        write_json("s.json", arena_format(test_arena(), "{'traces': 'j.csv', %s}", FAULTS[i][0]));
        struct outcome outcome = run_shell("fleetsim sweep s.json");
        ck_assert_msg(outcome.status == 2, "%s: %s", FAULTS[i][0], outcome.err);
        ASSERT_HOLDS(outcome.err, FAULTS[i][1]);
    }
}

TEST(bad_options_are_refused_and_without_an_output_folder_nothing_is_written)
{
    static const char *const FAULTS[] = {"--shard 1/2",      "-o o --shard 0/2",
                                         "-o o --shard 3/2", "-o o --merge --slurm",
                                         "--tasks 2",        "-o ''"};
    write_file("j.csv", "submit,duration,gpus\n0,9,1\n");
    write_json("s.json", "{'traces': 'j.csv', 'policies': 'fifo'}");
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        ck_assert_int_eq(run_shell("fleetsim sweep s.json %s", FAULTS[i]).status, 2);
    ASSERT_HOLDS(run_ok("fleetsim sweep s.json"), "A sweep of 1 setting.");
    ck_assert_str_eq(run_ok("find . -mindepth 1 -type d"), "");
}

TEST(a_setting_that_breaks_a_requirement_beats_no_other)
{
    write_file(
        "jobs.csv",
        "submit,duration,time_limit,gpus,team\n0,100,100,8,a\n1,1000,1000,8,a\n2,10,10,8,b\n");
    write_json("c.json", "{'nodes': [{'names': 'n', 'gpus': 8}]}");
    write_json("study.json",
               "{'traces': 'jobs.csv', 'clusters': 'c.json', 'policies': ['fifo', 'sjf'],"
               " 'options': {'replicas': 0}, 'require': 'wait.max<=1d'}");
    for (int is_strict = 0; is_strict < 2; is_strict++) {
        const cJSON *sweep = parse_json(
            run_ok("fleetsim sweep study.json --json --require 'by_team.*.wait.max<=baseline+%d'",
                   is_strict ? 9 : 10));
        const cJSON *first = json_get(json_get(sweep, "scenarios")->child, "settings")->child;
        ck_assert_int_eq(json_flag(first, "unbeaten"), is_strict);
        ck_assert_int_eq(json_flag(first->next, "unbeaten"), !is_strict);
        ck_assert_int_eq(json_text(first->next, "breaks") != NULL, is_strict);
    }
    ASSERT_HOLDS(run_shell("fleetsim sweep study.json --require 'wait.p96<=1'").err,
                 "no cell has that figure");
}
