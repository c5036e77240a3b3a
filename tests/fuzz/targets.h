/* A target gives one input to one parser, and checks what must hold of any result. libFuzzer
 * (main.c) and the tests (replay_test.c) both call them. They write files in the working folder. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "base/text.h"

/* A form feed parts an input that stands for several files or options. */
struct fuzz_input {
    struct arena *arena;
    const char *bytes; /* a NUL follows them */
    size_t size;
};

enum { FUZZ_WHOLE = -1 };

/* The part from 0, which is empty if there are fewer: as text, or saved under `path`. */
const char *fuzz_part(const struct fuzz_input *input, int part);
const char *fuzz_file(const struct fuzz_input *input, int part, const char *path);

/* A parser may refuse its input, if it says why. */
void fuzz_check_refusal(const fsim_error *error);

#define TARGET(name) void fuzz_##name(const struct fuzz_input *input);
#include "fuzz/targets.def"
#undef TARGET

/* False, with the cause, if there is no such target or a check failed. */
bool fuzz_run(const char *target, const void *bytes, size_t size, fsim_error *error);

#endif
