/* Usage: faulty-fleetsim memory COMMAND...
 *        faulty-fleetsim files MAIN_FILE COMMAND...
 *
 * Runs fleetsim's own main once for each step at which a fault can strike. The command may write in
 * out/, which each run finds as a copy of earlier/. A run must do all that it does without the
 * fault, or else name the fault, leak nothing, and leave out/ with one whole set of results.
 * After kill -9 the earlier set may lie aside instead, until the next run puts it back. */
#include "faults/faults.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

int __real_main(int count, char **words);
int __wrap_main(int count, char **words);

enum { SECONDS_FOR_A_RUN = 120, MOST_COMPLAINTS = 5, DESCRIPTORS = 64, FAILED = 3 };

static const char *const FAULT_NAMES[] = {"one failed allocation", "no more memory", "a full disk",
                                          "Ctrl-C", "kill -9"};

struct outcome {
    int status; /* as a shell gives it */
    uint64_t printed, files;
    long leaks;
    char complaint[4096];
};

struct subject {
    char **words;
    int count;
    const char *main_file;
    struct trial *trial;
    uint64_t earlier_files;
    struct outcome sound;
};

struct trial *trial;

static uint64_t checksum_of(const char *path, const char *name)
{
    static char block[1 << 16];
    uint64_t checksum = XXH3_64bits(name, strlen(name));
    int file = open(path, O_RDONLY);
    for (ssize_t size; (size = read(file, block, sizeof block)) > 0;)
        checksum = XXH3_64bits_withSeed(block, (size_t)size, checksum);
    close(file);
    return checksum;
}

enum files { ALL_FILES, RESULTS };

static struct {
    enum files which;
    size_t root_length;
    uint64_t checksum;
} walk;

/* A sweep's cells and what is collected are kept one by one. The user's own file is no part of a
 * set. */
static bool is_result(const char *name)
{
    return !strstr(name, "/.") && !strstr(name, "/cells/") && !strstr(name, "/collected/") &&
           strcmp(name, "/notes.txt") != 0;
}

static int add_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)place;
    const char *name = path + walk.root_length;
    if (type == FTW_F && (walk.which == ALL_FILES || is_result(name)))
        walk.checksum += checksum_of(path, name);
    return 0;
}

static uint64_t files_in(const char *folder, enum files which)
{
    walk.which = which;
    walk.root_length = strlen(folder);
    walk.checksum = 0;
    nftw(folder, add_file, 8, FTW_PHYS);
    return walk.checksum;
}

static void restore_earlier(void)
{
    static uint64_t restored = 1;
    if (files_in("out", ALL_FILES) != restored && system("rm -rf out && cp -a earlier out"))
        exit(EXIT_FAILURE);
    restored = files_in("out", ALL_FILES);
}

static long open_descriptors(void)
{
    long count = 0;
    for (int i = 0; i < DESCRIPTORS; i++)
        count += fcntl(i, F_GETFD) >= 0;
    return count;
}

static void be_fleetsim(const struct subject *subject)
{
    dup2(creat(".printed", 0666), STDOUT_FILENO);
    dup2(creat(".complaint", 0666), STDERR_FILENO);
    signal(SIGINT, SIG_DFL);
    alarm(SECONDS_FOR_A_RUN);
    long descriptors = open_descriptors();
    trial = subject->trial;
    int status = __real_main(subject->count, subject->words);
    trial = NULL;
    subject->trial->leaks = allocator_leaks() + open_descriptors() - descriptors;
    _exit(status);
}

static struct outcome run(const struct subject *subject, enum fault fault, long at)
{
    subject->trial->fault = fault;
    subject->trial->at = at;
    subject->trial->steps = subject->trial->leaks = 0;
    if (!fork())
        be_fleetsim(subject);
    int status = 0;
    wait(&status);
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                              checksum_of(".printed", ""), files_in("out", RESULTS),
                              subject->trial->leaks};
    int file = open(".complaint", O_RDONLY);
    if (read(file, outcome.complaint, sizeof outcome.complaint - 1) < 0)
        exit(EXIT_FAILURE);
    close(file);
    return outcome;
}

static bool is_sound(const struct subject *subject, const struct outcome *outcome)
{
    return outcome->status == subject->sound.status && outcome->files == subject->sound.files &&
           outcome->printed == subject->sound.printed;
}

static bool names_the_fault(const struct outcome *outcome, enum fault fault)
{
    if (fault == CTRL_C || fault == KILL)
        return outcome->status == 128 + (fault == KILL ? SIGKILL : SIGINT);
    return outcome->status == FAILED &&
           strstr(outcome->complaint, fault == FULL_DISK ? "No space left" : "memory");
}

static bool is_kept_aside(const struct subject *subject)
{
    char kept[200];
    snprintf(kept, sizeof kept, "out/.%s.earlier", basename(subject->main_file));
    return access(subject->main_file, F_OK) && files_in(kept, RESULTS) == subject->earlier_files;
}

/* Kills the runs that follow, each a step later, until one has put the earlier set back. */
static bool is_put_back(const struct subject *subject)
{
    for (long step = 0; is_kept_aside(subject); step++)
        run(subject, KILL, step);
    return files_in("out", RESULTS) == subject->earlier_files;
}

/* NULL if nothing is wrong. */
static const char *judge(const struct subject *subject, enum fault fault,
                         const struct outcome *outcome)
{
    if (outcome->leaks > subject->sound.leaks)
        return "it leaks";
    if (access("out/notes.txt", F_OK))
        return "it removes a file of the user's";
    if (is_sound(subject, outcome))
        return NULL;
    if (!names_the_fault(outcome, fault))
        return "it neither does its work nor names the fault";
    bool whole = outcome->files == subject->earlier_files || outcome->files == subject->sound.files;
    if (!whole && !(fault == KILL && is_put_back(subject)))
        return "it leaves a part of the results";
    if (fault < FULL_DISK)
        return NULL;
    struct outcome next = run(subject, NO_FAULT, 0);
    return is_sound(subject, &next) ? NULL : "the next run does not recover";
}

static bool survives(const struct subject *subject, enum fault fault)
{
    struct trial *plan = subject->trial;
    restore_earlier();
    plan->noted_count = 0;
    plan->surveying = true;
    run(subject, fault, 0);
    plan->surveying = false;
    int complaints = 0;
    long trials = 0;
    /* Lasting shortage mostly ends as one failure does, so a sample of it will do. */
    long stride = fault == LATER_ALLOCATIONS && !getenv("EVERY_ALLOCATION") ? 9 : 1;
    for (long i = 0; i < plan->noted_count && i < MAX_STEPS && complaints < MOST_COMPLAINTS;
         i += stride, trials++) {
        restore_earlier();
        struct outcome outcome = run(subject, fault, plan->noted[i]);
        const char *wrong = judge(subject, fault, &outcome);
        if (wrong)
            dprintf(STDOUT_FILENO, "\n  at step %ld %s; status %d: %.300s", plan->noted[i], wrong,
                    outcome.status, outcome.complaint);
        complaints += wrong != NULL;
    }
    dprintf(STDOUT_FILENO, "  %s: %ld trials\n", FAULT_NAMES[fault], trials);
    return trials && !complaints;
}

int __wrap_main(int count, char **words)
{
    bool of_files = count > 2 && !strcmp(words[1], "files");
    int skipped = 1 + of_files;
    struct subject subject = {words + skipped, count - skipped, words[skipped]};
    int sharing = MAP_SHARED | MAP_ANONYMOUS;
    // cppcheck-suppress invalidFunctionArg ; an anonymous mapping has no file
    subject.trial = mmap(NULL, sizeof *subject.trial, PROT_READ | PROT_WRITE, sharing, -1, 0);
    restore_earlier();
    subject.earlier_files = files_in("out", RESULTS);
    subject.sound = run(&subject, NO_FAULT, 0);
    if (subject.sound.status) {
        dprintf(STDOUT_FILENO, "  it fails without a fault: %s", subject.sound.complaint);
        return EXIT_FAILURE;
    }
    bool passed = true;
    for (enum fault fault = of_files ? FULL_DISK : ONE_ALLOCATION;
         fault <= (of_files ? KILL : LATER_ALLOCATIONS); fault++)
        passed &= survives(&subject, fault);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
