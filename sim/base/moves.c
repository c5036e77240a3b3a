#include "base/moves.h"

#include "base/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

bool moves_make(const move_list *moves, fsim_error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    size_t done = 0;
    while (done < moves->count && !rename(moves->items[done].from, moves->items[done].to))
        done++;
    bool moved = done == moves->count || output_refuse(error, moves->items[done].to, errno);
    /* Stopping at a second failure leaves things as a kill would have. */
    while (!moved && done && !rename(moves->items[done - 1].to, moves->items[done - 1].from))
        done--;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return moved;
}
