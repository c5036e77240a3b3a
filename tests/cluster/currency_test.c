#include "support/test.h"

#define COMPARE                                                                                    \
    "fleetsim compare jobs.csv -c c.json --replicas 0 -p fifo -p add:nodes=1,gpus=100 "            \
    "-p burst:after=1s,price_per_hour=3 "

static void write_site(const char *currency)
{
    write_file("jobs.csv", "submit,duration,gpus,gpu_util\n0,3600,100,50\n0,3600,100,50\n"
                           "7200,60,1,50\n");
    write_file("c.json", arena_format(test_arena(),
                                      "{\"nodes\": [{\"names\": \"n1\", \"gpus\": 100, \"model\": "
                                      "\"A100-80\"}],\n\"currency\": %s, \"models\": {\"A100-80\": "
                                      "{\"price_per_hour\": 2}}}",
                                      currency));
}

TEST_ROUNDS(the_file_or_the_option_names_every_sum, 2)
{
    write_site(round ? "null" : "\"NOK\"");
    const char *option = round ? "--currency NOK" : "";
    const char *text = run_ok(COMPARE "%s -o out --details", option);
    ASSERT_HOLDS(text, "cost a year, NOK");
    ASSERT_HOLDS(text, "300 NOK in rent");
    ASSERT_HOLDS(read_file("out/report.html"), "Cost, NOK");
    ck_assert_str_eq(json_text(parse_json(read_file("out/results.json")), "currency"), "NOK");
    ASSERT_HOLDS(
        run_ok("fleetsim compare jobs.csv -c c.json -p fifo -p add:nodes=1,gpus=100 %s", option),
        "1.8 M NOK a year");
    ASSERT_HOLDS(run_ok("fleetsim size jobs.csv -c c.json -p fifo --target 'wait.max<=1m' "
                        "--replicas 0 %s",
                        option),
                 "NOK a year");
}

TEST(a_second_currency_or_a_number_is_refused)
{
    write_site("\"NOK\"");
    run_ok(COMPARE "--currency nok");
    ASSERT_HOLDS(run_shell(COMPARE "--currency EUR").err, "prices are in NOK");
    write_site("2.5");
    struct outcome outcome = run_shell(COMPARE "--json");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_HOLDS(outcome.err, "c.json:2");
    ASSERT_HOLDS(outcome.err, "is not a currency");
}
