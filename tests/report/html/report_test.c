#include "support/page.h"

#include <string.h>

static const char HOSTILE[] = "job_id,submit,duration,gpus,user,team,partition,gpu_util,state\n"
                              "<script>,0,3600,2,</script>,=cmd(),\"a\"\"b'\",10,<b>\n"
                              "=cmd(),1,60,2,\x1b[31m,<img src=x>,p,10,failed\n"
                              "c,9000,60,1,@all,[x](http://y)|`z`,p,10,failed\n";

/* Two hours on a cheap and a dear node, of two GPUs each. */
static const char *priced_report(const char *options)
{
    write_file("jobs.csv", "job_id,submit,duration,gpus,team,class,gpu_util,gpu_model\n"
                           "1,0,7200,1,lab,batch,25,cheap\n"
                           "2,0,7200,1,chat,serving,10,dear\n"
                           "3,0,3600,1,lab,batch,,dear\n");
    write_file(
        "cluster.json",
        "{\"nodes\":[{\"names\":\"a\",\"gpus\":2,\"model\":\"cheap\"},"
        "{\"names\":\"b\",\"gpus\":2,\"model\":\"dear\"}],"
        "\"teams\":[{\"name\":\"lab\",\"floor\":3,\"shares\":3},{\"name\":\"chat\"}],"
        "\"models\":{\"cheap\":{\"price_per_hour\":100},\"dear\":{\"price_per_hour\":1000}}}");
    run_ok("fleetsim compare jobs.csv -c cluster.json -p fifo -o out %s", options);
    return read_file("out/report.html");
}

TEST(the_page_is_the_same_whatever_the_threads_and_the_folder)
{
    run_ok("fleetsim generate --days 1 --gpus 64 -o site");
    for (int threads = 1; threads <= 2; threads++)
        run_ok("fleetsim compare site/trace.csv -c site/cluster.json --replicas 2 --threads %d -o "
               "out%d",
               threads, threads);
    run_ok("cmp out1/report.html out2/report.html");
    ASSERT_HOLDS(read_file("out1/report.html"), "This trace is synthetic.");
}

TEST(the_command_in_the_page_makes_the_same_page)
{
    const char *page = priced_report("--note \"it's modelled\" --skip-bad-rows -q --json");
    ASSERT_HOLDS(page, "<p class=\"banner\">it's modelled</p>");
    const char *command = strstr(page, "<pre>fleetsim") + strlen("<pre>");
    run_ok("%.*s -o again && cmp out/report.html again/report.html", (int)strcspn(command, "<"),
           command);
}

TEST(data_that_is_named_as_modelled_is_labelled)
{
    write_file("jobs-modelled.csv", "submit,duration,gpus\n0,60,1\n");
    ASSERT_HOLDS(run_ok("fleetsim compare jobs-modelled.csv --markdown"), "holds modelled data");
}

TEST(a_baseline_that_contradicts_the_record_is_said_first)
{
    write_file("jobs.csv", "submit,start,duration,gpus\n0,9000,60,1\n100,19000,60,1\n");
    run_ok("fleetsim compare jobs.csv -p fifo -o out");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page, "<p class=\"banner\">The baseline is untrusted");
    ASSERT_HOLDS(page_row(page, "validation", "Recorded"), "Recorded|2|3.9 h|");
}

static const char *const BARE_TRACES[] = {
    "submit,duration,gpus\n0,60,1\n",
    "submit,duration,gpus\n0,0,1\n",
    "submit,duration,gpus,cpus\n0,60,0,1\n5,60,0,1\n",
};

TEST_ROUNDS(a_bare_trace_gives_pages_that_say_what_to_supply, COUNT_OF(BARE_TRACES))
{
    write_file("jobs.csv", BARE_TRACES[round]);
    run_ok("fleetsim compare jobs.csv -p fifo -p backfill -o a && fleetsim inspect jobs.csv -o b");
    ASSERT_HOLDS(read_file("a/report.html"), "No use was measured");
    ASSERT_HOLDS(read_file("b/report.html"), "Supply a start column");
    ck_assert_str_eq(
        run_shell("grep -hEo '.{0,40}\\b(nan|inf)\\b' a/report.html b/report.html").out, "");
}

TEST(inspect_does_not_replace_the_report_of_a_comparison)
{
    const char *page = priced_report("");
    struct outcome outcome = run_shell("fleetsim inspect jobs.csv -o out");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(read_file("out/report.html"), page);
}

static const char *const OUTPUTS[] = {
    "fleetsim compare jobs.csv -p fifo -p sjf -o out >/dev/null && cat out/report.html",
    "fleetsim inspect jobs.csv -o out >/dev/null && cat out/report.html",
};

TEST_ROUNDS(names_stay_text_in_a_page, COUNT_OF(OUTPUTS))
{
    write_file("jobs.csv", HOSTILE);
    const char *page = run_ok("%s", OUTPUTS[round]);
    ASSERT_HOLDS(page, "&lt;/script&gt;");
    ASSERT_HOLDS(page, "\\x1b[31m");
    ck_assert_ptr_null(strstr(strstr(page, "<script>") + 1, "<script>"));
    ck_assert_ptr_null(strstr(page, "<img"));
    ck_assert_ptr_null(strchr(page, '\x1b'));
}

TEST(names_stay_text_in_csv_files_and_on_the_terminal)
{
    write_file("jobs.csv", HOSTILE);
    const char *all = run_ok(
        "fleetsim compare jobs.csv -p fifo -p sjf -o out 2>&1 && fleetsim inspect jobs.csv 2>&1 && "
        "fleetsim explain out '=cmd()' && cat out/*.csv out/*/*.csv");
    ASSERT_HOLDS(all, "Job =cmd(): user \\x1b[31m, team <img src=x>");
    ck_assert_ptr_null(strchr(all, '\x1b'));
    ck_assert_str_eq(run_shell("grep -hE '(^|,)\"?[=@]' out/*.csv out/*/*.csv").out, "");
}

TEST(names_stay_text_in_markdown)
{
    write_file("jobs.csv", "submit,duration,gpus,time_limit,team\n0,100,1,100,a\n"
                           "1,900,1,900,</script>\x1b@all [x](http://y)|`z`\n2,10,1,10,a\n");
    write_file("cluster.json", "{\"nodes\":[{\"names\":\"n\",\"gpus\":1}]}");
    const char *text =
        run_ok("fleetsim compare jobs.csv -c cluster.json -p fifo -p sjf --markdown --shake 0");
    ASSERT_HOLDS(
        text, "“&lt;/script&gt;\\\\x1b@&#8288;all \\[x\\](http:&#8288;//y)\\|\\`z\\`” (10 s more");
    ASSERT_HOLDS(text, "\n| sjf | 100.0% | – | 0.0% | 69 s | −4.9 min (better) |");
}

TEST(the_page_does_not_grow_with_the_users_and_nodes)
{
    run_ok("echo submit,duration,gpus,user,team >jobs.csv && "
           "awk 'BEGIN { for (i = 0; i < 3000; i++) print i \",900,3,u\" i \",t\" i %% 5 }' "
           ">>jobs.csv");
    write_file("cluster.json", "{\"nodes\":[{\"names\":\"n[1-2000]\",\"gpus\":8}]}");
    run_ok("fleetsim compare jobs.csv -c cluster.json -p fifo -o out");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page, "154 of 2,000 nodes");
    ck_assert_uint_lt(strlen(page), 150000);
}

TEST(a_window_says_how_many_of_the_jobs_it_covers)
{
    write_file("jobs.csv", "submit,duration,gpus,team,gpu_util\n0,60,1,a,50\n9000,60,1,a,50\n");
    ASSERT_HOLDS(run_ok("fleetsim compare jobs.csv -p fifo --window 0..3600 -o out"),
                 "; 1 of them in the window of 1.0 h.");
    ASSERT_HOLDS(read_file("out/report.html"), "cover the window, with 1 of them, over 1.0 h.");
}

TEST(a_window_with_no_jobs_is_not_blamed_on_the_trace)
{
    write_file("jobs.csv", "submit,duration,gpus,team,gpu_util\n0,60,1,a,50\n9000,60,1,a,50\n");
    run_ok("fleetsim compare jobs.csv -p fifo -p backfill --window 100..200 -o out");
    const char *page = read_file("out/report.html");
    ASSERT_HOLDS(page, "<h1>No job was submitted in the window</h1>");
    const char *untrue[] = {"names no team", "use was not measured", "No use was measured",
                            "No job waited", "busy was not measured"};
    for (size_t i = 0; i < COUNT_OF(untrue); i++)
        ck_assert_msg(!strstr(page, untrue[i]), "%s", untrue[i]);
}

TEST(a_baseline_that_was_guessed_is_called_so)
{
    write_file("jobs.csv", "submit,duration,gpus\n0,60,1\n");
    ASSERT_HOLDS(run_ok("fleetsim compare jobs.csv --markdown"), "The baseline is a guess");
}
