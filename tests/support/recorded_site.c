#include "support/recorded_site.h"

#include "base/random.h"
#include "support/csv_file.h"

#include <stdlib.h>

enum { LONGEST_RUN = 4 * 3600, SIZES = 4 };

struct made_up_job {
    int submit, duration, gpus, user;
};

void record_made_up_site(int seed, double load, int users, const char *keys, const char *stack)
{
    const double mean_work = LONGEST_RUN / 2.0 * (1 + 2 + 4 + 8) / SIZES;
    struct arena *arena = test_arena();
    gsl_rng *random = random_create(arena, (uint64_t)seed, 0);
    VECTOR(struct made_up_job) jobs = {0};
    text_buffer rows = {0};
    text_append(arena, &rows, "submit,duration,time_limit,gpus,user\n");
    for (int at = 0; at < SITE_DAYS * SITE_DAY;
         at += 1 + (int)gsl_ran_exponential(random, mean_work / SITE_GPUS / load)) {
        struct made_up_job job = {at};
        job.duration = 1 + (int)gsl_rng_uniform_int(random, LONGEST_RUN);
        job.gpus = 1 << gsl_rng_uniform_int(random, SIZES);
        job.user = 1 + (int)gsl_rng_uniform_int(random, (unsigned long)users);
        PUSH(arena, jobs, job);
        text_append(arena, &rows, "%d,%d,%d,%d,%d\n", at, job.duration, LONGEST_RUN, job.gpus,
                    job.user);
    }
    worked_inputs(rows.items, arena_format(arena, "{%s}", keys));
    worked_compare(arena_format(arena, "-p real=%s", stack));
    struct csv_file replayed = parse_csv(read_file("out/real/jobs.csv"));
    text_buffer csv = {0}, swf = {0};
    text_append(arena, &csv, "submit,start,duration,time_limit,gpus,user\n");
    text_append(arena, &swf, "; MaxProcs: %d\n", SITE_GPUS);
    for (size_t i = 0; i < jobs.count; i++) {
        struct made_up_job job = jobs.items[i];
        int start = (int)strtol(csv_cell(&replayed, i, "start"), NULL, 10);
        text_append(arena, &csv, "%d,%d,%d,%d,%d,%d\n", job.submit, start, job.duration,
                    LONGEST_RUN, job.gpus, job.user);
        text_append(arena, &swf, "%zu %d %d %d %d -1 -1 -1 %d -1 1 %d -1 -1 -1 -1 -1 -1\n", i + 1,
                    job.submit, start - job.submit, job.duration, job.gpus, LONGEST_RUN, job.user);
    }
    write_file("record.csv", csv.items);
    write_file("record.swf", swf.items);
}
