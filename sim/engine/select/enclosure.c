#include "engine/select/enclosure.h"

#include <string.h>

struct enclosing {
    size_t words;
    uint64_t *nodes;   /* to choose from */
    uint64_t *outside; /* the bars that enclosure_close has added */
    bool had_bars;
    VECTOR(struct group_room {
        int nodes;
        int taken; /* or 0 */
    })
    groups;
};

static struct enclosing *enclosing_of(struct selector *selector)
{
    if (!selector->enclosing) {
        size_t words = bitmap_words(selector->site->nodes.count);
        selector->enclosing = NEW(selector->arena, struct enclosing);
        *selector->enclosing =
            (struct enclosing){words, NEW_ARRAY(selector->arena, uint64_t, words),
                               NEW_ARRAY(selector->arena, uint64_t, words)};
    }
    return selector->enclosing;
}

static int leaf_of(const struct selector *selector, int node)
{
    return selector->site->nodes.items[node].domain;
}

static void count_groups(struct selector *selector, const struct enclosure *enclosure)
{
    struct enclosing *work = selector->enclosing;
    const node_mask_list *choices = &enclosure->groups;
    work->groups.count = choices->count ? choices->count : selector->site->cluster->domains.count;
    RESERVE(selector->arena, work->groups, work->groups.count);
    struct group_room *groups =
        memset(work->groups.items, 0, work->groups.count * sizeof *work->groups.items);
    for (int word = 0; word < (int)work->words; word++) {
        for (size_t i = 0; i < choices->count; i++)
            groups[i].nodes += count_bits(work->nodes[word] & choices->items[i][word]);
        EACH_BIT (node, choices->count ? 0 : work->nodes[word], word)
            groups[leaf_of(selector, node)].nodes++;
    }
    for (size_t i = 0; enclosure->segment && i < work->groups.count; i++)
        groups[i].nodes -= groups[i].nodes % enclosure->segment;
}

/* The smallest that is large enough, or else the largest; the first on a tie. NULL if all that are
 * left are empty. */
static struct group_room *best_group(const struct enclosing *work, int wanted)
{
    struct group_room *best = NULL;
    for (struct group_room *at = work->groups.items; at < work->groups.items + work->groups.count;
         at++) {
        int known = best ? best->nodes : 0;
        if (!at->taken &&
            (known < wanted ? at->nodes > known : at->nodes >= wanted && at->nodes < known))
            best = at;
    }
    return best;
}

static bool take_groups(struct selector *selector, const struct option *option)
{
    const struct enclosure *enclosure = option->enclosure;
    int wanted = option->large_count + option->small_count;
    if (enclosure->segment && wanted % enclosure->segment)
        return false;
    count_groups(selector, enclosure);
    struct group_room *group;
    for (int left = enclosure->most_groups;
         left && wanted && (group = best_group(selector->enclosing, wanted)); left--) {
        group->taken = (int)time_min(group->nodes, wanted);
        wanted -= group->taken;
    }
    return !wanted;
}

bool enclosure_has_room(struct selector *selector, const struct view *view,
                        const struct option *option)
{
    const fsim_view *question = &selector->question;
    struct search search = {view, option->set, &option->large,
                            question->bars ? question->barred : NULL, FSIM_WHOLE_CLUSTER};
    search_all(&search, enclosing_of(selector)->nodes);
    return take_groups(selector, option);
}

bool enclosure_holds(struct selector *selector, const struct placement *placement)
{
    struct enclosing *work = enclosing_of(selector);
    memset(work->nodes, 0, work->words * sizeof *work->nodes);
    for (size_t i = 0; i < placement->pieces.count; i++) {
        int node = placement->pieces.items[i].node;
        work->nodes[node >> 6] |= bit_at(node);
    }
    return take_groups(selector, placement->option);
}

/* The placer chooses within a group, but a segment's nodes are the first that fit. */
static uint64_t inside_of(const struct selector *selector, const struct enclosure *enclosure,
                          int word)
{
    const struct enclosing *work = selector->enclosing;
    uint64_t inside = 0;
    for (size_t i = 0; i < enclosure->groups.count; i++)
        inside |= work->groups.items[i].taken ? enclosure->groups.items[i][word] : 0;
    EACH_BIT (node, enclosure->groups.count ? 0 : work->nodes[word], word) {
        struct group_room *group = &work->groups.items[leaf_of(selector, node)];
        inside |= group->taken ? bit_at(node) : 0;
        group->taken -= group->taken && enclosure->segment;
    }
    return inside & work->nodes[word];
}

void enclosure_close(struct selector *selector, const struct view *view,
                     const struct option *option)
{
    fsim_view *question = &selector->question;
    bool has_room = enclosure_has_room(selector, view, option);
    ENSURE(has_room);
    struct enclosing *work = selector->enclosing;
    for (int word = 0; word < (int)work->words; word++)
        work->outside[word] =
            ~inside_of(selector, option->enclosure, word) & ~question->barred[word];
    work->had_bars = question->bars;
    select_bar(question, work->outside);
}

void enclosure_open(struct selector *selector)
{
    const struct enclosing *work = selector->enclosing;
    for (size_t word = 0; word < work->words; word++)
        selector->question.barred[word] &= ~work->outside[word];
    selector->question.bars = work->had_bars;
}
