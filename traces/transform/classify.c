#include "traces/transform/classify.h"

#include "base/error.h"
#include "base/json.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

enum field { BY_NAME, BY_PARTITION, BY_QOS, BY_ACCOUNT, BY_USER, FIELD_COUNT };

static const char *const KEYS[] = {"name", "partition", "qos", "account", "user", "class", NULL};

static const char NOTEBOOK_QUEUES[] = "interactive*, *[-_]interactive, *jupyter*, *notebook*, ood";
static const char SERVING_QUEUES[] = "serve, serving*, *[-_]serving, inference*, *[-_]inference";

/* A job or an account called "inference" is as often batch work, and a serving job's idle time is
 * never called waste, so those stay batch. */
static const struct {
    fsim_class job_class;
    enum field field;
    const char *patterns;
} BUILT_IN[] = {
    {FSIM_INTERACTIVE, BY_NAME, "interactive*, ?interactive, bash, sh, zsh, csh, tcsh, fish"},
    {FSIM_INTERACTIVE, BY_NAME, "ood, ood[-_/]*, ondemand*, sys/dashboard/*"},
    {FSIM_INTERACTIVE, BY_NAME, "*jupyter*, *notebook*, rstudio*, *vscode*, code-server*"},
    {FSIM_INTERACTIVE, BY_PARTITION, NOTEBOOK_QUEUES},
    {FSIM_INTERACTIVE, BY_QOS, NOTEBOOK_QUEUES},
    {FSIM_SERVING, BY_PARTITION, SERVING_QUEUES},
    {FSIM_SERVING, BY_QOS, SERVING_QUEUES},
    {FSIM_SERVING, BY_NAME, "serve, *[-_]serve, serving*, *[-_]serving, tritonserver*"},
    {FSIM_SERVING, BY_ACCOUNT, "serving*, *[-_]serving"},
};

struct rule {
    fsim_class job_class;
    text_list patterns[FIELD_COUNT]; /* none: any value fits */
};

typedef VECTOR(struct rule) rule_list;

static void add_built_in(struct arena *arena, rule_list *rules)
{
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        struct rule rule = {.job_class = BUILT_IN[i].job_class};
        rule.patterns[BUILT_IN[i].field] = text_split(arena, BUILT_IN[i].patterns, ',');
        PUSH(arena, *rules, rule);
    }
}

static bool choose(struct arena *arena, const char *what, const char *word,
                   const char *const *choices, int *choice, fsim_error *error)
{
    text_list known = {0};
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (!strcasecmp(word, choices[*choice]))
            return true;
        PUSH(arena, known, choices[*choice]);
    }
    return text_unknown(error, what, word, &known);
}

static bool read_patterns(struct arena *arena, const cJSON *item, text_list *patterns,
                          fsim_error *error)
{
    bool listed = cJSON_IsArray(item);
    const cJSON *pattern = listed ? item->child : item;
    for (; cJSON_IsString(pattern); pattern = listed ? pattern->next : NULL)
        PUSH(arena, *patterns, pattern->valuestring);
    if (pattern || !patterns->count)
        return error_input(error, "'%s' must be a pattern in quotes, or a list of them",
                           item->string);
    return true;
}

static bool read_rule(struct arena *arena, const cJSON *object, struct rule *rule,
                      fsim_error *error)
{
    const char *class_name = NULL;
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        int key;
        const char *name = strcasecmp(item->string, "team") ? item->string : KEYS[BY_ACCOUNT];
        if (!choose(arena, "key", name, KEYS, &key, error))
            return false;
        if (key == FIELD_COUNT)
            class_name = cJSON_GetStringValue(item);
        else if (!read_patterns(arena, item, &rule->patterns[key], error))
            return false;
    }
    if (!class_name)
        return error_input(error, "'class' must be batch, interactive or serving");
    int job_class;
    bool known = choose(arena, "class", class_name, CLASS_NAMES, &job_class, error);
    rule->job_class = (fsim_class)job_class;
    return known;
}

static bool refuse_shape(fsim_error *error)
{
    error_input(error, "'classes' must be a list of rules");
    return error_remedy(error, "write it as [{\"class\": \"interactive\", \"partition\": \"nb*\"}, "
                               "\"built-in\"]");
}

static bool read_rules(struct arena *arena, const cJSON *list, rule_list *rules, fsim_error *error)
{
    if (!cJSON_IsArray(list))
        return refuse_shape(error);
    int number = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        struct rule rule = {0};
        number++;
        if (cJSON_IsString(item) && !strcasecmp(item->valuestring, "built-in"))
            add_built_in(arena, rules);
        else if (!cJSON_IsObject(item))
            return refuse_shape(error);
        else if (read_rule(arena, item, &rule, error))
            PUSH(arena, *rules, rule);
        else
            return error_prefix(error, "classes, rule %d: ", number);
    }
    return true;
}

static const char *describe(struct arena *arena, const struct rule *rule)
{
    text_buffer words = {0};
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (rule->patterns[field].count)
            text_append(arena, &words, "%s%s: %s", words.count ? "; " : "", KEYS[field],
                        text_join(arena, &rule->patterns[field], ", "));
    return words.count ? words.items : "any job";
}

static const struct names *field_names(const struct trace *trace, enum field field)
{
    const struct names *const names[FIELD_COUNT] = {trace->texts, trace->partitions, trace->texts,
                                                    trace->teams, trace->users};
    return names[field];
}

/* In field_names. */
static int field_value(const struct trace *trace, size_t index, enum field field)
{
    if (field == BY_NAME || field == BY_QOS) {
        const struct text_column *column =
            &trace->text_columns.items[field == BY_NAME ? TEXT_NAME : TEXT_QOS];
        return index < column->values.count ? column->values.items[index] : 0;
    }
    const struct job *job = &trace->jobs.items[index];
    if (field == BY_PARTITION)
        return job->partition;
    return field == BY_ACCOUNT ? job->team : job->user;
}

enum verdict { UNTRIED, FITS, DIFFERS };

static enum verdict try_patterns(const text_list *patterns, const char *value)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!fnmatch(patterns->items[i], value, FNM_CASEFOLD))
            return FITS;
    return DIFFERS;
}

typedef VECTOR(size_t) job_list;

/* Sets `differs` for the jobs whose field matches no pattern. Each distinct value is tried once. */
static void narrow(struct arena *scratch, const struct trace *trace, const job_list *jobs,
                   enum field field, const text_list *patterns, bool *differs)
{
    const struct names *names = field_names(trace, field);
    uint8_t *verdicts = NEW_ARRAY(scratch, uint8_t, names_count(names));
    for (size_t i = 0; i < jobs->count; i++) {
        int value = field_value(trace, jobs->items[i], field);
        if (verdicts[value] == UNTRIED)
            verdicts[value] = (uint8_t)try_patterns(patterns, names_text(names, value));
        differs[i] |= verdicts[value] == DIFFERS;
    }
}

/* The jobs that the rule fits leave `undecided`. */
static void apply_rule(struct trace *trace, const struct rule *rule, job_list *undecided)
{
    struct class_rule_use use = {describe(trace->arena, rule), rule->job_class};
    struct arena *scratch = arena_child(trace->arena);
    bool *differs = NEW_ARRAY(scratch, bool, undecided->count);
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (rule->patterns[field].count)
            narrow(scratch, trace, undecided, field, &rule->patterns[field], differs);
    for (size_t i = 0; i < undecided->count; i++) {
        struct job *job = &trace->jobs.items[undecided->items[i]];
        if (differs[i]) {
            undecided->items[i - use.jobs] = undecided->items[i];
            continue;
        }
        job->job_class = (uint8_t)rule->job_class;
        use.jobs++;
        use.gpu_hours += trace_job_gpu_hours(trace, job);
    }
    undecided->count -= use.jobs;
    arena_destroy(scratch);
    PUSH(trace->arena, trace->class_rules, use);
}

static void apply_rules(struct arena *scratch, struct trace *trace, const rule_list *rules,
                        const char *source)
{
    job_list undecided = {0};
    for (size_t i = 0; rules->count && i < trace->jobs.count; i++)
        if (!trace->jobs.items[i].class_stated)
            PUSH(scratch, undecided, i);
    if (!undecided.count)
        return;
    size_t jobs[CLASS_COUNT] = {0};
    for (size_t i = 0; i < rules->count; i++) {
        apply_rule(trace, &rules->items[i], &undecided);
        jobs[rules->items[i].job_class] += trace->class_rules.items[i].jobs;
    }
    text_note(trace->arena, &trace->assumptions,
              "Classes come from %s rules, which 'fleetsim inspect' lists. Interactive jobs: %zu; "
              "serving jobs: %zu.",
              source, jobs[FSIM_INTERACTIVE], jobs[FSIM_SERVING]);
}

/* The built-in rules know the habits of a scheduler's export. In a table with no job names, an
 * empty class means batch. */
static bool suits_built_in(const struct trace *trace)
{
    return trace->text_columns.items[TEXT_NAME].values.count || !strcmp(trace->format, "sacct") ||
           !strcmp(trace->format, "kubernetes");
}

bool trace_apply_classes(struct trace *trace, const struct cluster *cluster, fsim_error *error)
{
    const cJSON *stated = cluster ? json_get(cluster->document, "classes") : NULL;
    struct arena *scratch = arena_child(trace->arena);
    rule_list rules = {0};
    if (stated && !read_rules(scratch, stated, &rules, error))
        return cluster->path && error_locate(error, cluster->path, 0);
    if (!stated && suits_built_in(trace))
        add_built_in(scratch, &rules);
    apply_rules(scratch, trace, &rules, stated ? "the cluster file's" : "the built-in");
    arena_destroy(scratch);
    return true;
}
