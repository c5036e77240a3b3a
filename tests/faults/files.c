/* Stands between fleetsim and the calls that change the file system, by the linker's --wrap. */
#include "faults/faults.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

__typeof__(fopen) __real_fopen, __wrap_fopen;
__typeof__(fclose) __real_fclose, __wrap_fclose;
__typeof__(link) __real_link, __wrap_link;
__typeof__(mkdir) __real_mkdir, __wrap_mkdir;
__typeof__(rename) __real_rename, __wrap_rename;

static bool fails(void)
{
    if (!trial || trial->fault < FULL_DISK || trial->fault == NO_FAULT)
        return false;
    long step = trial->steps++;
    if (trial->surveying)
        trial_note(step);
    if (trial->surveying || step != trial->at)
        return false;
    if (trial->fault != FULL_DISK)
        return kill(getpid(), trial->fault == KILL ? SIGKILL : SIGINT);
    errno = ENOSPC;
    return true;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    return *mode != 'r' && fails() ? NULL : __real_fopen(path, mode);
}

int __wrap_fclose(FILE *stream)
{
    int status = __real_fclose(stream);
    return fails() ? EOF : status;
}

int __wrap_link(const char *from, const char *to)
{
    return fails() ? -1 : __real_link(from, to);
}

int __wrap_mkdir(const char *path, mode_t mode)
{
    return fails() ? -1 : __real_mkdir(path, mode);
}

int __wrap_rename(const char *from, const char *to)
{
    return fails() ? -1 : __real_rename(from, to);
}
