#include "study/policy/stack.h"

#include "base/error.h"
#include "base/guard.h"
#include "base/limits.h"
#include "study/policy/defaults.h"
#include "study/policy/parameters.h"

#include <string.h>

struct parser {
    struct arena *arena;
    const struct stack_scope *scope;
    fsim_error *error;
    text_list unfolding; /* the named stacks that are being read */
};

/* A stack, and the modules that its own text has named so far. */
struct draft {
    struct stack *stack;
    struct stack stated;
};

static bool is_default_order(const fsim_module *module)
{
    return !strcmp(module->name, DEFAULT_ORDER);
}

/* What two modules would both decide, or NULL if they can work together. */
static const char *rivalry(const fsim_module *a, const fsim_module *b)
{
    if (a->place && b->place)
        return "where jobs are placed";
    if (a->blocked && b->blocked)
        return "what happens when a job does not fit";
    return a->role && b->role && !strcmp(a->role, b->role) ? a->role : NULL;
}

static struct module_use *use_of(const struct stack *stack, const char *name)
{
    for (size_t i = 0; i < stack->modules.count; i++)
        if (!strcmp(stack->modules.items[i].module->name, name))
            return &stack->modules.items[i];
    return NULL;
}

const struct module_use *stack_use(const struct stack *stack, const char *module)
{
    return use_of(stack, module);
}

bool stack_are_rivals(const fsim_module *a, const fsim_module *b)
{
    return rivalry(a, b) || (module_orders_queue(a) && module_orders_queue(b) &&
                             (is_default_order(a) || is_default_order(b)));
}

bool stack_has(const struct stack *stack, const char *module)
{
    return use_of(stack, module);
}

const char *stack_parameter(struct arena *arena, const struct stack *stack, const char *module,
                            const char *parameter)
{
    const struct module_use *use = use_of(stack, module);
    if (!use)
        return "";
    const fsim_parameter *found = use->module->parameters;
    while (found->name && strcmp(found->name, parameter) != 0)
        found++;
    ENSURE(found->name);
    return parameter_spell(arena, found, use->instance);
}

static void remove_at(struct stack *stack, size_t at)
{
    struct module_use *uses = stack->modules.items;
    memmove(uses + at, uses + at + 1, (--stack->modules.count - at) * sizeof *uses);
}

static void insert_at(struct arena *arena, struct stack *stack, size_t at, struct module_use use)
{
    RESERVE(arena, stack->modules, stack->modules.count + 1);
    struct module_use *uses = stack->modules.items;
    memmove(uses + at + 1, uses + at, (stack->modules.count++ - at) * sizeof *uses);
    uses[at] = use;
}

static bool check_against_stated(struct parser *parser, const struct draft *draft,
                                 const fsim_module *module)
{
    for (size_t i = 0; i < draft->stated.modules.count; i++) {
        const fsim_module *other = draft->stated.modules.items[i].module;
        if (other == module)
            return error_input(parser->error, "'%s' is named twice", module->name);
        if (rivalry(other, module)) {
            error_input(parser->error, "'%s' and '%s' both decide %s", other->name, module->name,
                        rivalry(other, module));
            return error_remedy(parser->error, "keep one, or compare them with a -p for each");
        }
    }
    return true;
}

/* Slurm's tiers go before every other order. Behind one, they would only settle its ties. */
static bool goes_ahead(const fsim_module *module, const fsim_module *named)
{
    return named->order && module->sorting == FSIM_SORTS_BY_TIER;
}

/* Takes the named stack's rivals of the module out, and gives the module's place. */
static size_t displace_rivals(const struct draft *draft, const fsim_module *module)
{
    struct stack *stack = draft->stack;
    size_t place = SIZE_MAX;
    for (size_t i = stack->modules.count; i--;) {
        const fsim_module *other = stack->modules.items[i].module;
        bool is_rival = stack_are_rivals(other, module);
        if (stack_has(&draft->stated, other->name) || !(is_rival || goes_ahead(module, other)))
            continue;
        if (is_rival)
            remove_at(stack, i);
        place = i;
    }
    return place == SIZE_MAX ? stack->modules.count : place;
}

static const fsim_module *find_module(struct parser *parser, const char *name, bool may_be_stack)
{
    const struct stack_scope *scope = parser->scope;
    const fsim_module *module = registry_find(scope->registry, name);
    if (module)
        return module;
    text_list known = {0};
    for (size_t i = 0; i < scope->registry->names.count; i++)
        PUSH(parser->arena, known, scope->registry->names.items[i]);
    for (size_t i = 0; may_be_stack && i < scope->named->count; i++)
        PUSH(parser->arena, known, scope->named->items[i].name);
    for (size_t i = 0; may_be_stack && scope->earlier && i < scope->earlier->count; i++)
        PUSH(parser->arena, known, scope->earlier->items[i].label);
    text_unknown(parser->error, may_be_stack ? "module or stack" : "module", name, &known);
    if (settings_text(scope->named, name))
        error_remedy(parser->error, "a named stack can only come first, and takes no parameters");
    else if (strchr(name, ','))
        error_remedy(parser->error, "join modules with '+', and give each stack a -p of its own");
    else if (!strcmp(name, "today"))
        error_remedy(parser->error, "define it with -p today=STACK, or under \"policies\" in the "
                                    "cluster file");
    else if (!*parser->error->remedy)
        error_remedy(parser->error, "'fleetsim policies' lists the modules");
    return NULL;
}

static bool remove_module(struct parser *parser, struct draft *draft, const char *name)
{
    if (!find_module(parser, name, false))
        return false;
    const struct module_use *use = use_of(draft->stack, name);
    if (!use)
        return error_input(parser->error, "no-%s has no '%s' to remove", name, name);
    remove_at(draft->stack, (size_t)(use - draft->stack->modules.items));
    return true;
}

static bool add_module(struct parser *parser, struct draft *draft, const char *item, bool first)
{
    struct arena *arena = parser->arena;
    const char *colon = strchrnul(item, ':');
    const char *name = text_trim(arena_text_n(arena, item, (size_t)(colon - item)));
    const fsim_module *module = find_module(parser, name, first);
    if (!module || !check_against_stated(parser, draft, module))
        return false;
    struct module_use *use = use_of(draft->stack, name);
    void *instance = use ? arena_copy(arena, use->instance, 1, module->instance_size)
                         : parameters_defaults(arena, module);
    if (use)
        use->instance = instance;
    else
        insert_at(arena, draft->stack, displace_rivals(draft, module),
                  (struct module_use){module, instance});
    PUSH(arena, draft->stated.modules, (struct module_use){module, instance});
    return !*colon || parameters_apply(arena, module, instance, colon + 1, parser->error);
}

static bool parse(struct parser *parser, const char *text, struct stack *stack);

static const struct stack *earlier_stack(const struct parser *parser, const char *name)
{
    const stack_list *earlier = parser->scope->earlier;
    if (!earlier || parser->unfolding.count || registry_find(parser->scope->registry, name))
        return NULL;
    for (size_t i = 0; i < earlier->count; i++)
        if (!strcmp(earlier->items[i].label, name))
            return &earlier->items[i];
    return NULL;
}

static bool is_unfolding(const struct parser *parser, const char *name)
{
    for (size_t i = 0; i < parser->unfolding.count; i++)
        if (!strcmp(parser->unfolding.items[i], name))
            return true;
    return false;
}

/* Begins the stack with the one of that name, if there is one. */
static bool begin_with_named(struct parser *parser, const char *name, struct stack *stack)
{
    const struct stack *earlier = earlier_stack(parser, name);
    for (size_t i = 0; earlier && i < earlier->modules.count; i++)
        PUSH(parser->arena, stack->modules, earlier->modules.items[i]);
    const char *text = earlier ? NULL : settings_text(parser->scope->named, name);
    if (!text || (is_unfolding(parser, name) && registry_find(parser->scope->registry, name)))
        return true;
    if (is_unfolding(parser, name) || parser->unfolding.count == MAX_NESTING)
        return error_input(parser->error, "'%s' is defined by itself", name);
    PUSH(parser->arena, parser->unfolding, name);
    bool parsed = parse(parser, text, stack);
    parser->unfolding.count--;
    return parsed || error_prefix(parser->error, "in the cluster's policy '%s': ", name);
}

static bool complete(struct parser *parser, struct stack *stack)
{
    size_t orders = 0;
    bool placer = false;
    for (size_t i = 0; i < stack->modules.count; i++) {
        orders += stack->modules.items[i].module->order != NULL;
        placer |= stack->modules.items[i].module->place != NULL;
    }
    const char *defaults[] = {orders ? NULL : DEFAULT_ORDER, placer ? NULL : DEFAULT_PLACER};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        const fsim_module *module =
            defaults[i] ? registry_find(parser->scope->registry, defaults[i]) : NULL;
        if (module)
            insert_at(parser->arena, stack, module->order ? 0 : stack->modules.count,
                      (struct module_use){module, parameters_defaults(parser->arena, module)});
    }
    return (orders <= MAX_ORDERS && stack->modules.count <= MAX_MODULES) ||
           error_input(parser->error, "a stack may have %d modules, and %d of them may order jobs",
                       MAX_MODULES, MAX_ORDERS);
}

static bool parse(struct parser *parser, const char *text, struct stack *stack)
{
    text_list items = text_split(parser->arena, text, '+');
    struct draft draft = {stack};
    *stack = (struct stack){0};
    if (!items.count || (items.count == 1 && !*items.items[0]))
        return error_input(parser->error, "the stack is empty");
    const char *bracket = strrchr(text, '[');
    if (bracket && !strchr(bracket, ']'))
        return error_input(parser->error, "a bracket is not closed, at '%.100s'", bracket);
    if (!begin_with_named(parser, items.items[0], stack))
        return false;
    for (size_t i = stack->modules.count > 0; i < items.count; i++) {
        const char *item = items.items[i];
        if (!*item)
            return error_input(parser->error, "a module's name is missing in '%s'", text);
        if (text_starts_with(item, "no-") ? !remove_module(parser, &draft, item + strlen("no-"))
                                          : !add_module(parser, &draft, item, !i))
            return false;
    }
    return complete(parser, stack);
}

bool stack_parse(struct arena *arena, const struct stack_scope *scope, const char *text,
                 struct stack *stack, fsim_error *error)
{
    return parse(&(struct parser){arena, scope, error}, text, stack);
}

static const char *spell(struct arena *arena, const struct stack *stack, bool with_defaults)
{
    text_list items = {0};
    for (size_t i = 0; i < stack->modules.count; i++) {
        const struct module_use *use = &stack->modules.items[i];
        const char *parameters = parameters_spell(arena, use->module, use->instance, with_defaults);
        PUSH(arena, items,
             arena_format(arena, "%s%s%s", use->module->name, *parameters ? ":" : "", parameters));
    }
    return text_join(arena, &items, "+");
}

const char *stack_spell(struct arena *arena, const struct stack *stack)
{
    return spell(arena, stack, true);
}

const char *stack_spell_briefly(struct arena *arena, const struct stack *stack)
{
    return spell(arena, stack, false);
}

/* A search for victims outweighs all else. Gates and changing keys make a pass look again. */
int stack_effort(const struct stack *stack)
{
    int effort = 0;
    for (size_t i = 0; i < stack->modules.count; i++) {
        const fsim_module *module = stack->modules.items[i].module;
        bool rethinks = module->gate || module->pass || module->flags & FSIM_KEYS_CHANGE;
        effort += 1 + rethinks + (module->victims ? 4 : 0);
    }
    return effort;
}

/* The engine settles ties by arrival anyway, so a last fifo would only cost time. */
size_t stack_for_engine(const struct stack *stack, struct module_use uses[MAX_MODULES])
{
    const fsim_module *last_order = NULL;
    for (size_t i = 0; i < stack->modules.count; i++)
        if (module_orders_queue(stack->modules.items[i].module))
            last_order = stack->modules.items[i].module;
    size_t count = 0;
    for (size_t i = 0; i < stack->modules.count; i++)
        if (stack->modules.items[i].module != last_order || !is_default_order(last_order))
            uses[count++] = stack->modules.items[i];
    return count;
}

bool stack_why_powerless(struct arena *arena, const struct registry *registry,
                         const struct workload *workload, const char *module, const char **reason,
                         fsim_error *error)
{
    struct stack stack;
    struct findings findings = {arena};
    struct module_use uses[MAX_MODULES];
    if (!stack_parse(arena, &(struct stack_scope){registry, &(settings){0}}, module, &stack, error))
        return false;
    struct replay_terms terms = {workload, .modules = uses, .findings = &findings};
    terms.module_count = stack_for_engine(&stack, uses);
    struct arena *scratch = arena_child(arena);
    bool asked = replay_create(scratch, &terms, error);
    arena_destroy(scratch);
    *reason = findings.powerless.count ? findings.powerless.items[0].text : NULL;
    return asked;
}
