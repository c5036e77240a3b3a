#include "engine/select/enclosure.h"
#include "engine/select/locality.h"

#include <string.h>

void select_init(struct selector *selector, const struct resources *resources,
                 const struct workload *workload, const struct module *placer)
{
    const struct site *site = &resources->site;
    *selector = (struct selector){
        site->arena,     workload,         site,   resources->real,
        resources->open, resources->empty, placer, mix_create(site->arena, workload->largest_node)};
    selector->question = (fsim_view){
        .selector = selector,
        .barred = NEW_ARRAY(selector->arena, uint64_t, bitmap_words(site->nodes.count)),
        .fitting = NEW_ARRAY(selector->arena, uint64_t, bitmap_words(site->nodes.count)),
        .domain_marks = NEW_ARRAY(selector->arena, uint64_t, site->cluster->domains.count),
    };
}

void select_bar(fsim_view *question, const uint64_t *nodes)
{
    size_t words = bitmap_words(question->selector->site->nodes.count);
    uint64_t *restrict barred = question->barred;
    for (size_t i = 0; i < words; i++)
        barred[i] |= nodes[i];
    question->bars = true;
}

void select_bar_all_but(fsim_view *question, const uint64_t *nodes)
{
    for (size_t i = 0; i < bitmap_words(question->selector->site->nodes.count); i++)
        question->barred[i] |= ~nodes[i];
    question->bars = true;
}

void select_lift_bars(fsim_view *question)
{
    if (question->bars)
        memset(question->barred, 0,
               bitmap_words(question->selector->site->nodes.count) * sizeof(uint64_t));
    question->bars = false;
}

struct search select_search(const fsim_view *question, int domain)
{
    const struct option *option = question->option;
    return (struct search){
        question->view, option->set, question->large_left ? &option->large : &option->small,
        question->placement->pieces.count || question->bars ? question->barred : NULL, domain};
}

struct gathering {
    const struct search *search;
    int wanted;
};

static bool gather_units(void *context, int node)
{
    struct gathering *gathering = context;
    const struct search *search = gathering->search;
    gathering->wanted -= fit_units(search->view, node, search->need, gathering->wanted);
    return gathering->wanted > 0;
}

/* A node that fits a large piece fits a small one, so counting the two kinds settles it. */
static int pieces_held(struct search search, const struct option *option, int large, int small)
{
    search.need = &option->small;
    if (option->scatters) {
        struct gathering gathering = {&search, small};
        search_each(&search, false, gather_units, &gathering);
        return small - gathering.wanted;
    }
    int any = small ? search_count(&search, large + small) : 0;
    search.need = &option->large;
    int held = large ? search_count(&search, large) : 0;
    return small ? (int)time_min(any, held + small) : held;
}

int select_pieces_held(const fsim_view *question, int domain)
{
    return pieces_held(select_search(question, domain), question->option, question->large_left,
                       question->small_left);
}

bool select_has_room(const fsim_view *question, const struct view *view,
                     const struct option *option)
{
    if (option->only_node >= 0)
        return !(question->barred[option->only_node >> 6] & bit_at(option->only_node)) &&
               fit_node(view, option->only_node, &option->large);
    if (view->sets.items[option->set->number].free < option->gpus)
        return false;
    if (option->enclosure)
        return enclosure_has_room(question->selector, view, option);
    struct search search = {view, option->set, NULL, question->bars ? question->barred : NULL,
                            FSIM_WHOLE_CLUSTER};
    return pieces_held(search, option, option->large_count, option->small_count) ==
           option->large_count + option->small_count;
}

int select_nodes_lacking(const fsim_view *question, const struct view *view,
                         const struct option *option)
{
    if (option->scatters || option->only_node >= 0)
        return 0;
    struct search search = {view, option->set, NULL, question->bars ? question->barred : NULL,
                            FSIM_WHOLE_CLUSTER};
    return option->large_count + option->small_count -
           pieces_held(search, option, option->large_count, option->small_count);
}

static void check_assignment(const fsim_view *question, int node, int device,
                             const struct need *need)
{
    const struct module *placer = question->selector->placer;
    const struct site *site = question->view->site;
    if (question->large_left + question->small_left == 0)
        module_fault(placer, "assigned more pieces than the job has");
    if (node < 0 || node >= site->node_count || !bitmap_has(question->option->set->nodes, node) ||
        question->barred[node >> 6] & bit_at(node) || !fit_node(question->view, node, need))
        module_fault(placer, "put a job on a node that cannot take it");
    if (need->part && !need->profile && device != FSIM_ANY_DEVICE &&
        (device < FSIM_FRESH_DEVICE || device >= site->nodes.items[node].gpus ||
         !fit_share(question->view, node, device, need->part)))
        module_fault(placer, "put a share on a GPU that cannot take it");
}

void select_assign(fsim_view *question, int node, int device)
{
    struct need need = *select_search(question, FSIM_WHOLE_CLUSTER).need;
    check_assignment(question, node, device, &need);
    int units = 1;
    if (question->option->scatters) {
        units = fit_units(question->view, node, &need, question->small_left);
        need =
            (struct need){.whole = units, .cpus = need.cpus * units, .memory = need.memory * units};
    }
    *(question->large_left ? &question->large_left : &question->small_left) -= units;
    question->barred[node >> 6] |= bit_at(node);
    piece_list *pieces = &question->placement->pieces;
    size_t added = need.slices ? (size_t)need.slices : 1;
    RESERVE(question->selector->arena, *pieces, pieces->count + added);
    fit_pieces(question->view, node, &need, &pieces->items[pieces->count]);
    if (need.part && !need.profile && device != FSIM_ANY_DEVICE)
        pieces->items[pieces->count].device = device;
    pieces->count += added;
}

static void clear_taken(fsim_view *question)
{
    const piece_list *pieces = &question->placement->pieces;
    for (size_t i = 0; i < pieces->count; i++)
        question->barred[pieces->items[i].node >> 6] &= ~bit_at(pieces->items[i].node);
}

void select_start_over(fsim_view *question)
{
    clear_taken(question);
    question->placement->pieces.count = 0;
    question->last_pick.need = NULL;
    question->large_left = question->option->large_count;
    question->small_left = question->option->small_count;
}

static fsim_view *begin_question(struct selector *selector, const struct view *view,
                                 struct option *option, struct placement *placement)
{
    fsim_view *question = &selector->question;
    question->view = view;
    question->option = placement->option = option;
    question->placement = placement;
    placement->pieces.count = 0;
    placement->cost = (fsim_cost){0, 0};
    select_start_over(question);
    return question;
}

bool select_may_fit(struct selector *selector, const struct view *view, struct option *option)
{
    bool may_fit =
        select_has_room(&selector->question, view, option) &&
        (!option->insists ||
         locality_may_be_tight_enough(begin_question(selector, view, option, &selector->scratch)));
    selector->question.option = NULL;
    return may_fit;
}

static bool ask_placer(struct selector *selector, const struct view *view,
                       const struct job_record *job, struct option *option,
                       struct placement *placement)
{
    const struct module *placer = selector->placer;
    fsim_view *question = begin_question(selector, view, option, placement);
    bool placed = (!option->insists || locality_may_be_tight_enough(question)) &&
                  placer->hooks->place(placer->self, &job->info, question, &placement->cost);
    if (placed && question->large_left + question->small_left)
        module_fault(placer, "said that a job was placed, with pieces left");
    clear_taken(question);
    placed = placed && (!option->insists || locality_is_tight_enough(question));
    question->option = NULL;
    placement->spread =
        placed && placement->pieces.count > 1 ? locality_slowdown(selector, placement) : 1;
    return placed;
}

/* The placer's own choice stands if it keeps to the enclosure. */
static bool ask_within_enclosure(struct selector *selector, const struct view *view,
                                 const struct job_record *job, struct option *option,
                                 struct placement *placement)
{
    bool placed = ask_placer(selector, view, job, option, placement);
    if (!option->enclosure || (placed && enclosure_holds(selector, placement)))
        return placed;
    enclosure_close(selector, view, option);
    placed = ask_placer(selector, view, job, option, placement);
    enclosure_open(selector);
    return placed;
}

static void place_on_only_node(struct selector *selector, const struct view *view,
                               struct option *option, struct placement *placement)
{
    RESERVE(selector->arena, placement->pieces, 1);
    fit_pieces(view, option->only_node, &option->large, placement->pieces.items);
    placement->pieces.count = 1;
    placement->option = option;
    placement->spread = 1;
}

bool select_place(struct selector *selector, const struct view *view, const struct job_record *job,
                  struct option *option, struct placement *placement)
{
    if (!select_has_room(&selector->question, view, option))
        return false;
    if (option->only_node >= 0) {
        place_on_only_node(selector, view, option, placement);
        return true;
    }
    bool placed = ask_within_enclosure(selector, view, job, option, placement);
    if (!placed && option->counting_decides)
        module_fault(selector->placer, "promises to find any room, and did not");
    return placed;
}

bool select_fits(struct selector *selector, const struct view *view, const struct job_record *job,
                 struct option *option)
{
    return select_has_room(&selector->question, view, option) &&
           (option->counting_decides ||
            ask_within_enclosure(selector, view, job, option, &selector->scratch));
}

/* What did not fit can fit now only if a node that has gained room since could take a piece. */
static bool still_cannot_fit(const struct view *view, const struct option *option,
                             const struct memo *memo)
{
    if (memo->fits || view->growths - memo->growths > RECENT_GROWTHS)
        return false;
    const struct need *least = option_least_need(option);
    for (uint64_t growth = memo->growths; growth < view->growths; growth++) {
        int node = view->grown[growth % RECENT_GROWTHS];
        if (bitmap_has(option->set->nodes, node) && fit_node(view, node, least))
            return false;
    }
    return true;
}

static bool fits_by_memo(struct selector *selector, const struct view *view,
                         const struct job_record *job, struct option *option)
{
    struct memo *memo = &option->memos[view != selector->real];
    if (memo->known && memo->changes == view->changes)
        return memo->fits;
    bool hopeless = memo->known && option->counting_decides && still_cannot_fit(view, option, memo);
    bool fits = !hopeless && select_fits(selector, view, job, option);
    *memo = (struct memo){true, fits, view->changes, view->growths};
    return fits;
}

bool select_fits_any(struct selector *selector, const struct view *view,
                     const struct job_record *job, struct shape *shape, option_mask options)
{
    for (; options; options &= options - 1) {
        struct option *option = &shape->options.items[lowest_bit(options)];
        if (view->sets.items[option->set->number].free >= option->gpus &&
            (view->in_dry_run || option->only_node >= 0
                 ? select_fits(selector, view, job, option)
                 : fits_by_memo(selector, view, job, option)))
            return true;
    }
    return false;
}

bool select_fits_now(struct selector *selector, const struct job_record *job,
                     const struct option *option)
{
    struct shape *shape = job->shape;
    return select_fits_any(selector, selector->open, job, shape, shape_option_bit(shape, option));
}

bool select_prefers(const struct placement *first, const struct placement *second)
{
    if (first->option->rank != second->option->rank)
        return first->option->rank < second->option->rank;
    if (first->cost.first != second->cost.first)
        return first->cost.first < second->cost.first;
    if (first->cost.second != second->cost.second)
        return first->cost.second < second->cost.second;
    return first->pieces.items[0].node < second->pieces.items[0].node;
}

bool select_best(struct selector *selector, const struct view *view, const struct job_record *job,
                 option_mask options, struct placement *best)
{
    bool found = false;
    for (; options; options &= options - 1) {
        struct option *option = &job->shape->options.items[lowest_bit(options)];
        if (found && option->rank > best->option->rank)
            break;
        if (select_place(selector, view, job, option, &selector->scratch) &&
            (!found || select_prefers(&selector->scratch, best))) {
            placement_swap(best, &selector->scratch);
            found = true;
        }
    }
    return found;
}
