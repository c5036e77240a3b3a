#include "support/loading.h"

#include "support/test.h"
#include "traces/formats/csv/write.h"
#include "traces/load.h"

static const struct trace *try_load(const char *paths, const char *options, fsim_error *error)
{
    struct arena *arena = test_arena();
    settings given = {0};
    text_list parts = text_split(arena, options, '|');
    for (size_t i = 0; *options && i < parts.count; i++) {
        const char *sign = strchrnul(parts.items[i], '=');
        settings_add(arena, &given,
                     arena_text_n(arena, parts.items[i], (size_t)(sign - parts.items[i])),
                     *sign ? sign + 1 : "true");
    }
    text_list files = {0};
    if (*paths == '/')
        PUSH(arena, files, paths);
    else
        files = text_split(arena, paths, ' ');
    return trace_load(arena, &files, &given, NULL, error);
}

const struct trace *load_paths(const char *paths, const char *options)
{
    fsim_error error = {0};
    const struct trace *trace = try_load(paths, options, &error);
    ck_assert_msg(trace, "%s:%ld: %s", error.file, error.line, error.cause);
    return trace;
}

const struct trace *load_text(const char *text, const char *options)
{
    write_file("t", text);
    return load_paths("t", options);
}

const char *refusal_of_paths(const char *paths, const char *options)
{
    fsim_error error = {0};
    ck_assert_msg(!try_load(paths, options, &error), "accepted %s", paths);
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    return arena_format(test_arena(), "%s:%ld: %s; %s", error.file, error.line, error.cause,
                        error.remedy);
}

const char *refusal_of_text(const char *text, const char *options)
{
    write_file("t", text);
    return refusal_of_paths("t", options);
}

const char *trace_as_text(const struct trace *trace)
{
    fsim_error error;
    struct output *output = output_open(test_arena(), "native.csv", &error);
    ck_assert(output && trace_write(test_arena(), trace, output, &error));
    return read_file("native.csv");
}

const char *notes_of(const struct trace *trace)
{
    return arena_format(test_arena(), "%s\n%s", text_join(test_arena(), &trace->warnings, "\n"),
                        text_join(test_arena(), &trace->assumptions, "\n"));
}

struct tally tally_of(const struct trace *trace, const char *cause)
{
    for (size_t i = 0; i < trace->tallies.count; i++)
        if (!strcmp(trace->tallies.items[i].cause, cause))
            return trace->tallies.items[i];
    return (struct tally){0};
}

double gpu_hours_of(const struct trace *trace)
{
    double sum = 0;
    for (size_t i = 0; i < trace->jobs.count; i++)
        sum += trace_job_gpu_hours(trace, &trace->jobs.items[i]);
    return sum;
}
