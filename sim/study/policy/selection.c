#include "study/policy/selection.h"

#include "base/error.h"
#include "study/policy/defaults.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_LABEL = 100 };

const struct option_spec POLICY_SET_OPTIONS[] = {
    {"policy", 'p', "[LABEL=]STACK",
     "a policy to replay; others are compared with the first; may be repeated"},
    {0},
};

struct chooser {
    struct arena *arena;
    const struct study *study;
    struct policy_set *policy_set;
    const struct workload *workload;
    fsim_error *error;
};

static bool is_taken(const struct policy_set *policy_set, const char *label)
{
    /* These stand beside the labels' folders. Some file systems ignore letter case. */
    static const char *const FILES[] = {"results.json", "summary.csv", "teams.csv", "report.html"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (!strcasecmp(FILES[i], label))
            return true;
    for (size_t i = 0; i < policy_set->stacks.count; i++)
        if (!strcasecmp(policy_set->stacks.items[i].label, label))
            return true;
    return false;
}

static bool suits_a_label(unsigned char letter, bool first)
{
    return isalnum(letter) || letter == '_' || (!first && letter && strchr("+-.", letter));
}

static const char *label_from(const struct chooser *chooser, const char *text)
{
    char *stem = arena_format(chooser->arena, "%.*s", LONGEST_LABEL - 10, text);
    for (char *at = stem; *at; at++)
        if (!suits_a_label((unsigned char)*at, at == stem))
            *at = *at == '=' && at != stem ? '-' : '_';
    const char *label = stem;
    for (int number = 2; is_taken(chooser->policy_set, label); number++)
        label = arena_format(chooser->arena, "%s-%d", stem, number);
    return label;
}

static bool check_label(const struct chooser *chooser, const char *label)
{
    bool safe = *label && strlen(label) <= LONGEST_LABEL &&
                !strcmp(text_printable(chooser->arena, label), label);
    for (const unsigned char *at = (const unsigned char *)label; *at; at++)
        safe &= *at > 127 || suits_a_label(*at, at == (const unsigned char *)label);
    if (safe && !is_taken(chooser->policy_set, label))
        return true;
    if (safe)
        return error_input(chooser->error, "the label '%s' is in use already", label);
    error_input(chooser->error, "the label '%s' cannot name a folder", label);
    return error_remedy(chooser->error,
                        "use up to %d letters, digits, '_', '-' and '.', and begin "
                        "with a letter or a digit",
                        LONGEST_LABEL);
}

static bool parse(const struct chooser *chooser, const char *text, struct stack *stack)
{
    const struct study *study = chooser->study;
    struct stack_scope scope = {study->registry, &study->cluster->policies,
                                &chooser->policy_set->stacks};
    return stack_parse(chooser->arena, &scope, text, stack, chooser->error);
}

static bool add_stack(const struct chooser *chooser, const char *label, const char *text)
{
    struct stack stack;
    if ((label && !check_label(chooser, label)) || !parse(chooser, text, &stack))
        return false;
    stack.label = label ? label : label_from(chooser, text);
    PUSH(chooser->arena, chooser->policy_set->stacks, stack);
    return true;
}

/* A module's name goes before an earlier label, which matters where the two are not one stack. */
static void warn_of_hidden_label(const struct chooser *chooser, const char *text)
{
    struct arena *arena = chooser->arena;
    const char *first = text_trim(arena_text_n(arena, text, strcspn(text, "+")));
    struct stack meant;
    for (size_t i = 0; i + 1 < chooser->policy_set->stacks.count; i++) {
        const struct stack *labelled = &chooser->policy_set->stacks.items[i];
        if (!strcmp(labelled->label, first) && parse(chooser, first, &meant) &&
            strcmp(stack_spell(arena, &meant), stack_spell(arena, labelled)) != 0)
            text_note(arena, &chooser->policy_set->warnings,
                      "a stack that begins with '%s' does not build on the one with that label, "
                      "since a module has the name too; give that one another label",
                      first);
    }
}

static void warn_of_hidden_order(const struct chooser *chooser)
{
    const struct stack *stack =
        &chooser->policy_set->stacks.items[chooser->policy_set->stacks.count - 1];
    const char *scorer = NULL;
    for (size_t i = 0; i < stack->modules.count; i++) {
        const fsim_module *module = stack->modules.items[i].module;
        if (scorer && module_orders_queue(module))
            text_note(chooser->arena, &chooser->policy_set->warnings,
                      "in %s, %s stands behind %s, and only settles its ties; name it first, or "
                      "add no-%s",
                      stack->label, module->name, scorer, scorer);
        else if (module->sorting == FSIM_SORTS_BY_SCORE)
            scorer = module->name;
    }
}

static bool add_given(const struct chooser *chooser, const char *text)
{
    size_t length = strcspn(text, "=:");
    const char *label = NULL;
    if (text[length] == '=') {
        label = text_trim(arena_text_n(chooser->arena, text, length));
        text += length + 1;
    }
    if (!add_stack(chooser, label, text))
        return false;
    warn_of_hidden_label(chooser, text);
    warn_of_hidden_order(chooser);
    return true;
}

static bool add_baseline(const struct chooser *chooser)
{
    struct policy_set *policy_set = chooser->policy_set;
    if (settings_text(&chooser->study->cluster->policies, "today"))
        return add_stack(chooser, "today", "today");
    if (!guess_baseline(chooser->arena, chooser->study, &policy_set->guess, chooser->error))
        return false;
    text_note(
        chooser->arena, &policy_set->assumptions,
        "%s Name the real one with -p today=STACK, or as \"today\" in the cluster's policies.",
        policy_set->guess.grounds);
    return add_stack(chooser, "baseline", policy_set->guess.stack);
}

/* Adds the baseline plus one policy, if that can act. `module` becomes NULL otherwise. */
static bool add_headline(const struct chooser *chooser, const struct headline_policy *headline,
                         const char **module)
{
    const char *policy = headline->module;
    struct policy_set *policy_set = chooser->policy_set;
    const struct stack baseline = policy_set->stacks.items[0];
    const char *reason = "the baseline has it already";
    bool is_new = !stack_has(&baseline, policy);
    *module = policy;
    for (size_t i = 0; i < COUNT_OF(headline->switches); i++) {
        const struct headline_switch *at = &headline->switches[i];
        if (!at->module || !stack_has(&baseline, at->module))
            continue;
        const char *value = stack_parameter(chooser->arena, &baseline, at->module, at->parameter);
        is_new = at->off ? !strcmp(value, at->off) : strcmp(value, at->on) != 0;
        *module = arena_format(chooser->arena, "%s:%s=%s", at->module, at->parameter, at->on);
    }
    if (is_new && !stack_why_powerless(chooser->arena, chooser->study->registry, chooser->workload,
                                       *module, &reason, chooser->error))
        return false;
    if (!reason)
        return add_stack(chooser, policy,
                         arena_format(chooser->arena, "%s+%s", baseline.label, *module));
    *module = NULL;
    PUSH(chooser->arena, policy_set->skipped, (struct remark){policy, reason});
    return true;
}

static bool add_defaults(struct chooser *chooser)
{
    const struct study *study = chooser->study;
    chooser->workload = workload_create(chooser->arena, study->trace, study->cluster, study->signal,
                                        study->cut_overruns);
    if (!add_baseline(chooser))
        return false;
    text_list all = {0};
    PUSH(chooser->arena, all, chooser->policy_set->stacks.items[0].label);
    for (size_t i = 0; i < COUNT_OF(HEADLINE_POLICIES); i++) {
        const char *module;
        if (!add_headline(chooser, &HEADLINE_POLICIES[i], &module))
            return false;
        if (module)
            PUSH(chooser->arena, all, module);
    }
    if (all.count == 1)
        text_note(chooser->arena, &chooser->policy_set->warnings,
                  "only the baseline was replayed, since no default policy adds to it; name "
                  "others, as in -p today -p today+bestfit ('fleetsim policies' lists them)");
    return all.count <= 2 || add_stack(chooser, "all", text_join(chooser->arena, &all, "+"));
}

bool policy_set_of_baseline(struct arena *arena, const struct study *study,
                            struct policy_set *policy_set, fsim_error *error)
{
    *policy_set = (struct policy_set){0};
    return add_baseline(&(struct chooser){arena, study, policy_set, .error = error});
}

bool policy_set_choose(struct arena *arena, const struct study *study, const text_list *texts,
                       struct policy_set *policy_set, fsim_error *error)
{
    struct chooser chooser = {arena, study, policy_set, .error = error};
    *policy_set = (struct policy_set){0};
    for (size_t i = 0; i < texts->count; i++)
        if (!add_given(&chooser, texts->items[i]))
            return error_prefix(error, "-p %.200s: ", texts->items[i]);
    return texts->count || add_defaults(&chooser);
}
