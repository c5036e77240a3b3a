#include "support/worked.h"

TEST(the_victim_is_the_later_submit_and_jobs_csv_keeps_the_files_order)
{
    worked_inputs("job_id,submit,duration,gpus,team,priority\n"
                  "owed,200,10,4,a,1\nlate,2,1000,4,b,0\nearly,1,1000,4,b,0\nfirst,0,100,8,a,0\n",
                  "{'nodes': [{'names': 'n1', 'gpus': 8}], 'teams': [{'name': 'a', 'floor': 8}]}");
    worked_compare("-p lent=lend:reclaim=0 -p preempt");
    ASSERT_JOBS("lent", "job_id", "owed late early first");
    ASSERT_JOBS("lent", "evictions", "0 1 0 0");
    ASSERT_JOBS("preempt", "evictions", "0 1 0 0");
}
