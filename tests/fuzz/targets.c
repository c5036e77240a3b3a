#include "fuzz/targets.h"

#include "base/error.h"
#include "base/guard.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(const struct fuzz_input *input);
} TARGETS[] = {
#define TARGET(name) {#name, fuzz_##name},
#include "fuzz/targets.def"
#undef TARGET
};

static const char *find_part(const struct fuzz_input *input, int part, size_t *size)
{
    *size = input->size;
    if (part == FUZZ_WHOLE)
        return input->bytes;
    const char *end = input->bytes + input->size;
    for (const char *start = input->bytes;; part--) {
        const char *mark = memchr(start, '\f', (size_t)(end - start));
        *size = (size_t)((mark ? mark : end) - start);
        if (!part)
            return start;
        start = mark ? mark + 1 : end;
    }
}

const char *fuzz_part(const struct fuzz_input *input, int part)
{
    size_t size;
    const char *start = find_part(input, part, &size);
    return arena_text_n(input->arena, start, strnlen(start, size));
}

const char *fuzz_file(const struct fuzz_input *input, int part, const char *path)
{
    size_t size;
    const char *start = find_part(input, part, &size);
    remove(path); /* truncating it would make some file systems flush it */
    FILE *file = fopen(path, "wb");
    ENSURE(file);
    size_t written = fwrite(start, 1, size, file);
    int closed = fclose(file);
    ENSURE(written == size && !closed);
    return path;
}

void fuzz_check_refusal(const fsim_error *error)
{
    ENSURE(error->status == FSIM_BAD_INPUT && *error->cause);
}

struct trial {
    void (*run)(const struct fuzz_input *input);
    struct fuzz_input input;
};

static bool run_trial(void *context, fsim_error *error)
{
    (void)error;
    struct trial *trial = context;
    trial->input.bytes = arena_text_n(trial->input.arena, trial->input.bytes, trial->input.size);
    trial->run(&trial->input);
    return true;
}

bool fuzz_run(const char *target, const void *bytes, size_t size, fsim_error *error)
{
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        if (strcmp(TARGETS[i].name, target) != 0)
            continue;
        struct trial trial = {TARGETS[i].run, {arena_create(), bytes, size}};
        bool held = trial.input.arena && guard_run(run_trial, &trial, error);
        arena_destroy(trial.input.arena);
        return held;
    }
    return error_input(error, "there is no target '%s'", target);
}
