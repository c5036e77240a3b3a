#include "study/policy/deployment.h"

#include "base/names.h"
#include "study/policy/kueue/patches.h"
#include "study/policy/levers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define CONF "slurm.conf"
#define EDITS "slurm.conf edits"
#define NOTES DEPLOYMENT_NOTES

#define BEST_EFFORT_FIFO "queueingStrategy: BestEffortFIFO"
#define STRICT_FIFO "queueingStrategy: StrictFIFO"

static const char *const OF_SLURM[] = {CONF, EDITS, "topology.conf", "sacctmgr"};

/* Slurm reads only the last line for a key, so the modules' parts of these lists must share one. */
static const char *const LIST_KEYS[] = {
    "SchedulerParameters=", "PriorityFlags=", "AccountingStorageEnforce=", "AccountingStorageTRES=",
    "GresTypes="};

/* Limits, of which the replay applies all and Slurm can be given one. */
static const char *const CAP_KEYS[] = {" set Grp", " set Max"};

/* The lines of one target. */
struct sheet {
    const char *target;
    text_list lines;
    struct names *keys; /* numbered as the lines */
};

struct gathering {
    struct arena *arena;
    const struct stack *stack;
    const struct findings *findings;
    VECTOR(struct sheet *) sheets;
};

static struct sheet *sheet_for(struct gathering *all, const char *target)
{
    for (size_t i = 0; i < all->sheets.count; i++)
        if (!strcmp(all->sheets.items[i]->target, target))
            return all->sheets.items[i];
    struct sheet *sheet = NEW_ARRAY(all->arena, struct sheet, 1);
    *sheet = (struct sheet){target, .keys = names_create(all->arena)};
    PUSH(all->arena, all->sheets, sheet);
    return sheet;
}

static void note(struct gathering *all, const char *text)
{
    struct sheet *notes = sheet_for(all, NOTES);
    if ((size_t)names_add(notes->keys, text) == notes->lines.count)
        PUSH(all->arena, notes->lines, text);
}

static const char *list_key_of(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(LIST_KEYS); i++)
        if (text_starts_with(line, LIST_KEYS[i]))
            return LIST_KEYS[i];
    return NULL;
}

/* What a line sets: all of it but its value. sacctmgr ignores the case of names. */
static const char *key_of(struct arena *arena, const char *target, const char *line)
{
    if (list_key_of(line))
        return list_key_of(line);
    char *key = arena_text(arena, line);
    char *value = strrchr(key, '=');
    if (value && value > key && value[-1] != '+')
        value[1] = 0;
    for (char *at = key; *at && !strcmp(target, "sacctmgr"); at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

static const char *joined_lists(struct arena *arena, const char *key, const char *line,
                                const char *more)
{
    text_list items = {0};
    text_list all = text_split(
        arena, arena_format(arena, "%s,%s", line + strlen(key), more + strlen(key)), ',');
    for (size_t i = 0; i < all.count; i++)
        text_note(arena, &items, "%s", all.items[i]);
    return arena_format(arena, "%s%s", key, text_join(arena, &items, ","));
}

static double value_of(const char *line)
{
    return strtod(strrchr(line, '=') + 1, NULL);
}

/* The one line that stands for two with one key. */
static const char *reconcile(struct gathering *all, const char *first, const char *second)
{
    if (list_key_of(first))
        return joined_lists(all->arena, list_key_of(first), first, second);
    if (!strcmp(first, second))
        return first;
    for (size_t i = 0; i < COUNT_OF(CAP_KEYS); i++)
        if (strstr(first, CAP_KEYS[i]) && strchr(first, '='))
            return value_of(second) < value_of(first) ? second : first;
    note(all, arena_format(all->arena,
                           "The replay also needs \"%s\", but Slurm holds one value there: the "
                           "lines give \"%s\".",
                           second, first));
    return first;
}

static void add_setting(struct gathering *all, struct sheet *sheet, const char *line)
{
    size_t at = (size_t)names_add(sheet->keys, key_of(all->arena, sheet->target, line));
    if (at == sheet->lines.count)
        PUSH(all->arena, sheet->lines, line);
    else
        sheet->lines.items[at] = reconcile(all, sheet->lines.items[at], line);
}

/* In slurm.conf a comment gets a line of its own, so that the setting can be compared and joined.
 */
static void add_line(struct gathering *all, const char *target, char *line)
{
    struct sheet *sheet = sheet_for(all, target);
    char *comment = strcmp(target, CONF) ? NULL : strstr(line, "  # ");
    if (comment) {
        add_setting(all, sheet, comment + strlen("  "));
        *comment = 0;
    }
    if (!strcmp(target, NOTES))
        note(all, line);
    else if (!strcmp(target, CONF) || !strcmp(target, EDITS) || !strcmp(target, "sacctmgr"))
        add_setting(all, sheet, line);
    else
        PUSH(all->arena, sheet->lines, line);
}

/* Slurm's order of sorting is fixed. A module that the stack names behind a later step of it only
 * settled ties, so its lines would do far more than was replayed. */
static bool only_settles_ties(const struct stack *stack, const fsim_module *module)
{
    for (const struct module_use *use = stack->modules.items; use->module != module; use++)
        if (module->sorting && use->module->sorting > module->sorting)
            return true;
    return false;
}

/* Whether some module gave this, even in a line that is withheld. */
static bool is_given(const struct gathering *all, const char *setting)
{
    for (size_t i = 0; i < all->findings->deployment.count; i++)
        if (strstr(all->findings->deployment.items[i].text, setting))
            return true;
    return false;
}

/* Whether the rest of the stack makes a module's line wrong. */
static bool is_withheld(struct gathering *all, const fsim_module *module, const char *line)
{
    bool sorts = text_starts_with(line, "PriorityWeight") || strstr(line, " set PriorityTier=");
    if (!sorts || !only_settles_ties(all->stack, module))
        return strstr(line, BEST_EFFORT_FIFO) && is_given(all, STRICT_FIFO);
    note(all, arena_format(all->arena,
                           "%s only settled ties in this stack, which Slurm cannot be told. "
                           "Name it before the other orders to replay what Slurm would do.",
                           module->name));
    return true;
}

static bool has_line(struct gathering *all, const char *target, const char *start)
{
    const text_list *lines = &sheet_for(all, target)->lines;
    for (size_t i = 0; i < lines->count; i++)
        if (text_starts_with(lines->items[i], start))
            return true;
    return false;
}

static void add_default(struct gathering *all, const char *line)
{
    struct sheet *conf = sheet_for(all, CONF);
    if (names_find(conf->keys, key_of(all->arena, CONF, line)) < 0)
        add_setting(all, conf, line);
}

/* What no module speaks for, since it is what a stack does without one. */
static void add_defaults(struct gathering *all)
{
    static const char *const WEIGHTS[] = {"Fairshare", "Age", "JobSize", "QOS", "Partition"};
    bool is_strict = true;
    for (size_t i = 0; i < all->stack->modules.count; i++)
        is_strict &= !all->stack->modules.items[i].module->blocked;
    if (is_strict)
        add_default(all, "SchedulerType=sched/builtin");
    add_default(all, "PriorityType=priority/basic");
    bool is_weighed = has_line(all, CONF, "PriorityType=priority/multifactor");
    for (size_t i = 0; is_weighed && i < COUNT_OF(WEIGHTS); i++)
        add_default(all, arena_format(all->arena, "PriorityWeight%s=0", WEIGHTS[i]));
    if (is_weighed && !has_line(all, CONF, "PriorityWeightTRES="))
        add_default(all, "PriorityWeightTRES=CPU=0");
    add_default(all, "PreemptType=preempt/none");
    add_default(all, "PreemptMode=OFF");
    if (has_line(all, "Kueue", "Cohort ") && !is_given(all, BEST_EFFORT_FIFO))
        note(all, "Kueue neither reserves for a job that does not fit nor stops other queues for "
                  "it; skip models that.");
}

static void note_rivals_for_the_qos(struct gathering *all)
{
    unsigned together = findings_traits(all->findings, NULL);
    text_list rivals = {0};
    if (together & FSIM_QOS_BY_PRIORITY)
        PUSH(all->arena, rivals, "the jobs' own priorities");
    for (size_t i = 0; i < all->stack->modules.count; i++) {
        const fsim_module *module = all->stack->modules.items[i].module;
        unsigned traits = findings_traits(all->findings, module);
        if (traits & FSIM_ADDS_JOB_QOS && !(traits & FSIM_QOS_BY_PRIORITY))
            PUSH(all->arena, rivals, module->name);
    }
    if (together & FSIM_KEEPS_SITE_QOS)
        PUSH(all->arena, rivals, "the site's QOS");
    if (rivals.count > 1)
        note(all, arena_format(all->arena,
                               "A job in Slurm has one QOS, so it cannot be under all of these at "
                               "once: %s. Deploy one, or make a QOS for each combination.",
                               text_join(all->arena, &rivals, "; ")));
}

/* A QOS must exist before a line names it, and PartitionName=DEFAULT binds only later lines. */
static bool goes_last(const struct sheet *sheet, const char *line)
{
    if (!strcmp(sheet->target, "sacctmgr"))
        return !text_starts_with(line, "add qos ");
    return !strcmp(sheet->target, CONF) && text_starts_with(line, "PartitionName=") &&
           !text_starts_with(line, "PartitionName=DEFAULT ");
}

static void write_sheet(struct arena *arena, const struct sheet *sheet, cJSON *deployment)
{
    text_list lines = {0};
    for (int last = 0; last <= 1; last++)
        for (size_t i = 0; i < sheet->lines.count; i++)
            if (goes_last(sheet, sheet->lines.items[i]) == last)
                PUSH(arena, lines, sheet->lines.items[i]);
    if (lines.count)
        json_add_texts(deployment, sheet->target, &lines);
}

static bool is_of_one_object(const char *line)
{
    return text_starts_with(line, "Cohort ") || text_starts_with(line, "ClusterQueue ") ||
           text_starts_with(line, "# ");
}

static bool is_of_slurm_alone(const char *note)
{
    return (strstr(note, "Slurm") || strstr(note, "sacctmgr") || strstr(note, "QOS")) &&
           !strstr(note, "Kueue");
}

static bool is_of_kueue_alone(const char *note)
{
    return text_starts_with(note, "Kueue ") && !strstr(note, "Slurm");
}

static void remove_lines(struct sheet *sheet, bool (*goes)(const char *))
{
    size_t kept = 0;
    for (size_t i = 0; i < sheet->lines.count; i++)
        if (!goes(sheet->lines.items[i]))
            sheet->lines.items[kept++] = sheet->lines.items[i];
    sheet->lines.count = kept;
}

/* The site has its queues already, and no Slurm. */
static void turn_into_patches(struct gathering *all, const struct cluster *cluster)
{
    struct sheet *kueue = sheet_for(all, "Kueue"), *notes = sheet_for(all, NOTES);
    struct kueue_patches site =
        kueue_patches_of(all->arena, cluster, findings_traits(all->findings, NULL), &kueue->lines);
    for (size_t i = 0; i < COUNT_OF(OF_SLURM); i++)
        sheet_for(all, OF_SLURM[i])->lines.count = 0;
    remove_lines(kueue, is_of_one_object);
    remove_lines(notes, is_of_slurm_alone);
    sheet_for(all, DEPLOYMENT_NEW_OBJECTS)->lines = site.new_objects;
    sheet_for(all, DEPLOYMENT_PATCHES)->lines = site.patches;
    sheet_for(all, DEPLOYMENT_CONFIGURATION)->lines = site.configuration;
    for (size_t i = 0; i < site.notes.count; i++)
        PUSH(all->arena, notes->lines, site.notes.items[i]);
}

void deployment_describe(struct arena *arena, const struct cluster *cluster,
                         const struct stack *stack, const struct findings *findings,
                         cJSON *deployment)
{
    struct gathering all = {arena, stack, findings};
    for (size_t i = 0; i < COUNT_OF(OF_SLURM); i++)
        sheet_for(&all, OF_SLURM[i]);
    for (size_t i = 0; i < findings->deployment.count; i++) {
        const struct deployed_lines *lines = &findings->deployment.items[i];
        char *rest = arena_text(arena, lines->text);
        for (char *line; (line = strsep(&rest, "\n"));)
            if (!is_withheld(&all, lines->module, line))
                add_line(&all, lines->target, line);
    }
    add_defaults(&all);
    note_rivals_for_the_qos(&all);
    if (cluster_has_kueue_objects(cluster))
        turn_into_patches(&all, cluster);
    else if (scheduler_of(stack) == ON_SLURM && !has_line(&all, "Kueue", ""))
        remove_lines(sheet_for(&all, NOTES), is_of_kueue_alone);
    const struct sheet *notes = sheet_for(&all, NOTES);
    for (size_t i = 0; i < all.sheets.count; i++)
        if (all.sheets.items[i] != notes)
            write_sheet(arena, all.sheets.items[i], deployment);
    write_sheet(arena, notes, deployment);
}
