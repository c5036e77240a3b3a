#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *page_of(const char *nodes, const char *options)
{
    write_file("cluster.json", nodes);
    run_ok("fleetsim compare jobs.csv -c cluster.json --replicas 0 -o out %s", options);
    return read_file("out/report.html");
}

/* The lines from which the first table of that name is filled. */
static const char *lines_of(const char *page, const char *table)
{
    const char *end = strstr(page, arena_format(test_arena(), "<table data-name=\"%s\"", table));
    ck_assert_ptr_nonnull(end);
    while (!text_starts_with(end, "data-steps=\""))
        end--;
    const char *lines = strchr(end, '"') + 1;
    return arena_text_n(test_arena(), lines, strcspn(lines, "\""));
}

/* Adds each line's steps to `steps`, in GPUs, and gives the number of lines. */
static size_t add_steps(const char *lines, double steps[1000])
{
    text_list each = text_split(test_arena(), lines, '\n');
    for (size_t i = 0; i < each.count; i++) {
        const char *tab = strchr(each.items[i], '\t');
        char *at = (char *)(i + 1 < each.count ? strchr(tab + 1, '\t') : tab);
        for (size_t step = 0; at && *at;) {
            double gpus = strtod(at, &at) / 10;
            for (long length = *at == '*' ? strtol(at + 1, &at, 10) : 1; length > 0; length--)
                steps[step++] += gpus;
        }
    }
    return each.count;
}

/* The steps are hours. From the start of day 2, each node has one GPU of its two left over, and
 * for 12 hours a job needs both. On day 5 a job waits for 3 hours behind a full cluster. */
TEST(the_worst_day_names_who_was_queued_for_what_and_the_fragmented_nodes)
{
    write_file("jobs.csv", "submit,duration,gpus,user,team\n0,1,2,a,x\n"
                           "172800,43200,1,a,x\n172800,86400,1,a,x\n172800,3600,2,ann,vision\n"
                           "432000,10800,2,a,x\n432000,10800,2,a,x\n432000,3600,2,bob,speech\n");
    const char *page =
        page_of("{\"nodes\":[{\"names\":\"n[1-2]\",\"gpus\":2}]}", "-p spread --window 0..2592000");
    ASSERT_HOLDS(page, "<h3>The worst day: 1 d 12:00 to 2 d 12:00</h3><p>Waiting jobs asked for "
                       "<b>1.0</b> GPUs");
    ck_assert_str_eq(lines_of(page, "queued teams"),
                     "vision\t1\t0*48 20*12 \nspeech\t0\t0*120 20*3 \n\t0\t");
    ck_assert_str_eq(lines_of(page, "queued users"),
                     "ann\t1\t0*48 20*12 \nbob\t0\t0*120 20*3 \n\t0\t");
    ck_assert_str_eq(lines_of(page, "queued sizes"), "2\t1\t0*48 20*12 0*60 20*3 \n\t0\t");
    ck_assert_str_eq(lines_of(page, "queued reasons"),
                     "Fragmentation\t1\t0*48 20*12 \nCluster full\t0\t0*120 20*3 \n\t0\t");
    ck_assert_str_eq(lines_of(page, "fragmented nodes"),
                     "n1\t0.5\t0*48 10*12 \nn2\t0.5\t0*48 10*24 \n\t0\t");
}

/* The reasons come from the engine's own count of the queue, and the rest from jobs that come and
 * go: through evictions, claims, new MIG layouts, failures and several partitions. */
TEST_ROUNDS(every_table_of_the_queue_adds_up_to_the_same_in_each_step, 2)
{
    static const char *const TABLES[] = {"queued teams", "queued users", "queued sizes"};
    run_ok("fleetsim generate -q --days 2 --gpus 32 --load 1.2 -o site");
    run_ok("awk '{ print $0 (NR == 1 ? \",partitions\" : \",\\\"a,b\\\"\") }' site/trace.csv "
           ">jobs.csv");
    const char *page = page_of(read_file("site/cluster.json"),
                               round ? "-p backfill+lend+mig:layout=dynamic+expiry" : "-p fifo");
    double queued[1000] = {0};
    size_t reasons = add_steps(lines_of(page, "queued reasons"), queued);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        double steps[1000] = {0};
        size_t lines = reasons + add_steps(lines_of(page, TABLES[i]), steps);
        double sum = 0;
        double wanted = 0;
        for (size_t step = 0; step < COUNT_OF(steps); step++) {
            sum += steps[step];
            wanted += queued[step];
            ck_assert_double_le(fabs(sum - wanted), 0.05 * (double)lines);
        }
        ck_assert_double_gt(sum, 100);
    }
}

TEST(of_many_users_the_largest_are_named_and_the_rest_are_still_counted)
{
    run_ok("awk 'BEGIN { print \"submit,duration,gpus,user\"; "
           "for (i = 0; i < 2000; i++) print \"0,1000,1,u\" i }' >jobs.csv");
    const char *page =
        page_of("{\"nodes\":[{\"names\":\"n\",\"gpus\":1}]}", "-p fifo --window 0..2592000");
    double steps[1000] = {0};
    size_t lines = add_steps(lines_of(page, "queued users"), steps);
    ck_assert(lines > 100 && lines < 500);
    ck_assert_double_eq_tol(steps[0], (1999 + 1998 + 1997 + 0.6 * 1996) / 3.6, 0.1);
    ck_assert_uint_lt(strlen(lines_of(page, "queued users")), 30000);
}
