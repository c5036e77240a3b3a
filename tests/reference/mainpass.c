/* Slurm's main scheduling loop: docs/policies/mainpass.md. */
#include "reference/state.h"

/* The loop turns once a second. */
static fsim_time turn_from(const struct plain *plain, fsim_time time)
{
    fsim_time past = (time - plain->first_submit) % FSIM_SECOND;
    return past ? time + FSIM_SECOND - past : time;
}

static void ask(struct plain *plain, fsim_time pause)
{
    fsim_time earliest = time_max(fsim_after(plain->last_main_pass, pause), plain->now);
    if (plain->rules->mainpass.on && earliest != FSIM_NEVER)
        plain->next_main_pass = time_min(plain->next_main_pass, turn_from(plain, earliest));
}

/* A job that joins an empty queue at the instant of a pass is in time for it. */
void plain_ask_for_main_pass(struct plain *plain)
{
    bool in_time = plain->main_pass_was_idle && plain->last_main_pass == plain->now;
    ask(plain, in_time ? 0 : plain->rules->mainpass.delay);
}

/* One that finds the queue empty counts too, but asks for no other. */
bool plain_begin_main_pass(struct plain *plain)
{
    if (plain->next_main_pass != plain->now)
        return !plain->rules->mainpass.on;
    plain->last_main_pass = plain->now;
    plain->next_main_pass = FSIM_NEVER;
    plain->main_pass_was_idle = !plain_anybody_waits(plain);
    if (!plain->main_pass_was_idle)
        ask(plain, plain->rules->mainpass.period);
    return true;
}

void plain_withhold(struct plain *plain, const struct plain_job *blocked)
{
    for (int node = 0; node < plain->node_count; node++)
        plain->withheld[node] |=
            blocked->is_pinned
                ? blocked->allows[node]
                : !plain_is_reserved(plain, blocked) && plain_is_in_partition(plain, blocked, node);
}
