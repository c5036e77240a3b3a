#include "support/loading.h"
#include "support/test.h"
#include "traces/links/dependencies.h"

static const char *const SPELLINGS[][2] = {
    {"7", "afterany:7"},
    {"AfterOK:7, afterok:8", "afterok:7:8"},
    {"after:7+10:8", "after:7+10:8"},
    {"afterok:7?afterany:8", "afterok:7?afterany:8"},
    {"afterok:7_*(unfulfilled),singleton", "afterok:7,singleton"},
    {"aftercorr:7_[1-3:2]", "aftercorr:7_1:7_3"},
};

TEST_ROUNDS(each_of_slurms_spellings_is_read, COUNT_OF(SPELLINGS))
{
    struct dependencies parsed = dependencies_of(test_arena(), SPELLINGS[round][0]);
    ck_assert_str_eq(dependencies_format(test_arena(), &parsed), SPELLINGS[round][1]);
}

#define HEADER "job_id,submit,duration,gpus,dependency\n"

TEST(a_faulty_dependency_is_refused_with_its_cause)
{
    ASSERT_HOLDS(refusal_of_text(HEADER "a,0,1,1,\nb,0,1,1,afterwards:a\n", ""), "t:3");
    ASSERT_HOLDS(refusal_of_text(HEADER "b,0,1,1,\"after:a,after:c?after:d\"\n", ""), "both");
    ASSERT_HOLDS(refusal_of_text(HEADER "a,0,1,1,b\nb,0,1,1,a\n", ""), "ring");
    ASSERT_HOLDS(refusal_of_text(HEADER "a,0,1,1,a\n", ""), "ring");
}

TEST(an_id_that_names_no_earlier_job_draws_a_warning)
{
    ASSERT_HOLDS(notes_of(load_text(HEADER "a,0,1,1,afterok:b\nb,5,1,1,\n", "")), "job 'a'");
}

TEST(links_explain_an_eligible_time_only_if_it_followed_them)
{
    const struct trace *trace = load_text("job_id,submit,eligible,start,duration,gpus,dependency\n"
                                          "a,0,0,0,100,1,\n"
                                          "b,0,101,110,10,1,afterok:a\n"
                                          "c,0,5000,5000,10,1,afterok:a\n",
                                          "");
    ck_assert(trace->jobs.items[1].follows_links);
    ck_assert(!trace->jobs.items[2].follows_links);
}
