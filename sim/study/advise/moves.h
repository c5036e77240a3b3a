/* The changes that the search may try at this site. */
#ifndef STUDY_ADVISE_MOVES_H
#define STUDY_ADVISE_MOVES_H

#include "study/advise/advising.h"

/* One setting of one change. It changes the stack, the teams, or both. */
struct move {
    const char *name;
    const char *change; /* as it follows a stack's '+'; or NULL */
    struct team_change teams;
    const char *action;    /* what it does to the teams, as an order */
    struct contender *own; /* the user's whole stack, in place of all that */
    bool is_always_shown;
    bool is_listed;    /* some option has its change */
    bool is_spent;     /* the plan has its change, or it has done harm */
    bool is_preferred; /* among its change's settings */
};

typedef VECTOR(struct move) move_list;

/* The settings of one change stand together, the usual one first. */
bool moves_list(struct advising *advising, move_list *moves);

/* The plan so far, with that move. False if it changes nothing, or would undo a step. */
bool move_make(const struct advising *advising, const struct move *move, struct setup *setup);

/* Notes why a change is not among the options. */
void moves_leave_out(struct advising *advising, const char *name, const char *reason);

#endif
