#include "cli/process.h"

#include "base/guard.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT, ERR, STREAMS, BLOCK_BYTES = 1 << 16 };

struct child {
    pid_t id; /* 0 once it was waited for */
    int pipes[STREAMS][2];
};

bool process_is_on_path(struct arena *arena, const char *program)
{
    const char *path = getenv("PATH");
    for (char *rest = arena_text(arena, path ? path : "/usr/bin"); rest;) {
        const char *folder = strsep(&rest, ":");
        if (!access(arena_format(arena, "%s/%s", *folder ? folder : ".", program), X_OK))
            return true;
    }
    return false;
}

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void release(void *resource)
{
    struct child *child = resource;
    for (int i = 0; i < STREAMS; i++) {
        close_end(&child->pipes[i][0]);
        close_end(&child->pipes[i][1]);
    }
    if (child->id && !kill(child->id, SIGKILL))
        waitpid(child->id, NULL, 0);
}

static char **terminated(struct arena *arena, const text_list *texts)
{
    char **array = NEW_ARRAY(arena, char *, texts->count + 1);
    memcpy((void *)array, (const void *)texts->items, texts->count * sizeof *array);
    return array;
}

/* Gives an errno, or 0. */
static int spawn(struct arena *arena, const struct process *process, struct child *child)
{
    char **words = terminated(arena, &process->words);
    char **environment =
        process->environment.count ? terminated(arena, &process->environment) : environ;
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; !failure && i < STREAMS - process->shares_stderr; i++)
        failure =
            pipe2(child->pipes[i], O_CLOEXEC)
                ? errno
                : posix_spawn_file_actions_adddup2(&actions, child->pipes[i][1], STDOUT_FILENO + i);
    if (!failure)
        failure =
            posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t id = 0;
    if (!failure)
        failure = posix_spawnp(&id, words[0], &actions, NULL, words, environment);
    child->id = failure ? 0 : id;
    posix_spawn_file_actions_destroy(&actions);
    close_end(&child->pipes[OUT][1]);
    close_end(&child->pipes[ERR][1]);
    return failure;
}

/* Reads both streams to their ends. False if the patience ran out first. */
static bool drain(struct arena *arena, struct process *process, struct child *child, char *block)
{
    int patience = process->patience ? (int)time_min(process->patience, INT_MAX) : -1;
    while (child->pipes[OUT][0] >= 0 || child->pipes[ERR][0] >= 0) {
        struct pollfd ends[] = {{child->pipes[OUT][0], POLLIN}, {child->pipes[ERR][0], POLLIN}};
        if (!poll(ends, STREAMS, patience))
            return false;
        for (int i = 0; i < STREAMS; i++) {
            if (!ends[i].revents)
                continue;
            ssize_t length = read(ends[i].fd, block, BLOCK_BYTES);
            if (length <= 0)
                close_end(&child->pipes[i][0]);
            else if (i == OUT && process->take)
                process->take(process->context, block, (size_t)length);
            else
                text_append_n(arena, i == OUT ? &process->output : &process->messages, block,
                              (size_t)length);
        }
    }
    return true;
}

bool process_run(struct arena *arena, struct process *process)
{
    signal(SIGCHLD, SIG_DFL); /* where a parent left it ignored, no status would reach us */
    text_append_n(arena, &process->output, "", 0);
    text_append_n(arena, &process->messages, "", 0);
    struct arena *scratch = arena_child(arena);
    struct child *child = NEW(scratch, struct child);
    *child = (struct child){.pipes = {{-1, -1}, {-1, -1}}};
    arena_defer(scratch, release, child);
    int status = 0;
    process->code = spawn(scratch, process, child);
    if (process->code == ENOMEM)
        guard_allocated(NULL);
    if (process->code) {
        process->ending = PROCESS_ABSENT;
    } else if (!drain(arena, process, child, NEW_ARRAY(scratch, char, BLOCK_BYTES))) {
        process->ending = PROCESS_SILENT;
    } else {
        ENSURE(waitpid(child->id, &status, 0) == child->id);
        child->id = 0;
        process->ending = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_KILLED;
        process->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    }
    arena_destroy(scratch);
    return process->ending == PROCESS_EXITED && !process->code;
}

const char *process_ending(struct arena *arena, const struct process *process)
{
    const char *name = process->words.items[0];
    switch (process->ending) {
    case PROCESS_ABSENT:
        return arena_format(arena, "cannot run %s: %s", name, strerror(process->code));
    case PROCESS_KILLED:
        return arena_format(arena, "%s was ended by signal %d", name, process->code);
    case PROCESS_SILENT:
        return arena_format(arena, "%s gave no answer in %s", name,
                            duration_format(process->patience).text);
    default:
        return arena_format(arena, "%s ended with status %d", name, process->code);
    }
}
