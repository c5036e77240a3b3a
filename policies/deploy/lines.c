#include "policies/deploy/lines.h"

#include "policies/survey.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

FSIM_PRINTF(2, 0)
static const char *format_text(const fsim_host *host, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = host->allocate(host, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

/* Declares `text`, made from the calling function's format and arguments. */
#define FORMAT_TEXT(host, format)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = format_text(host, format, arguments);                                       \
    va_end(arguments)

const char *deploy_format(const fsim_host *host, const char *format, ...)
{
    FORMAT_TEXT(host, format);
    return text;
}

const char *deploy_list(const fsim_host *host, const char *list, const char *item)
{
    return *list ? deploy_format(host, "%s,%s", list, item) : item;
}

int64_t deploy_whole(const fsim_host *host, struct whole_setting setting, double value)
{
    double taken = fmin(fmax(round(value), setting.least), setting.most);
    if (fabs(taken - value) > 1e-6)
        host->deploy(host, "other", "Slurm cannot take %.10g for %s: the lines give %.0f.", value,
                     setting.key, taken);
    return (int64_t)taken;
}

int64_t deploy_seconds(const fsim_host *host, const char *key, fsim_time length)
{
    return deploy_whole(host, (struct whole_setting){key, 0, INT32_MAX},
                        (double)length / (double)FSIM_SECOND);
}

int64_t deploy_minutes(const fsim_host *host, const char *key, fsim_time length)
{
    enum { MOST = INT32_MAX / 60 }; /* Slurm turns them into seconds in an int */
    return deploy_whole(host, (struct whole_setting){key, 1, MOST},
                        (double)length / (double)FSIM_MINUTE);
}

const char *deploy_exempt_time(const fsim_host *host, fsim_time length)
{
    int64_t seconds = deploy_seconds(host, "PreemptExemptTime", length);
    return deploy_format(host, "%" PRId64 ":%02" PRId64 ":%02" PRId64, seconds / 3600,
                         seconds / 60 % 60, seconds % 60);
}

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

/* sacctmgr splits a name at commas, expands brackets and rewrites quotes. `quote` gives a backslash
 * for what it could not print. */
const char *deploy_name(const fsim_host *host, const char *name)
{
    const char *quoted = host->quote(host, name);
    bool is_root = !strcasecmp(name, "root");
    if (*name && !is_root && !strpbrk(name, ",[]'\"`") && !strchr(quoted, '\\'))
        return quoted;
    if (is_root)
        host->deploy(host, "other",
                     "The team root gets no lines: that account is the whole cluster.");
    else if (*name)
        host->deploy(host, "other", "sacctmgr would misread the name %s, so it gets no lines.",
                     quoted);
    return NULL;
}

/* A name that stands alone may be taken for an option or a keyword. */
static bool may_stand_alone(const char *name)
{
    return is_made_of(name, NAME_CHARACTERS) && *name != '-' && strcasecmp(name, "set") != 0 &&
           strcasecmp(name, "where") != 0 && strncasecmp(name, "with", strlen("with")) != 0;
}

void deploy_modify(const fsim_host *host, const char *kind, const char *name, const char *format,
                   ...)
{
    FORMAT_TEXT(host, format);
    const char *value = deploy_name(host, name);
    if (value)
        host->deploy(host, "sacctmgr", "modify %s %s%s set %s", kind,
                     may_stand_alone(name) ? "" : "where name=", value, text);
}

void deploy_modify_user(const fsim_host *host, const char *account, const char *user,
                        const char *format, ...)
{
    FORMAT_TEXT(host, format);
    const char *team = deploy_name(host, account);
    const char *member = !user ? "" : strcmp(user, "root") ? deploy_name(host, user) : user;
    if (team && member)
        host->deploy(host, "sacctmgr", "modify user where %s%s%saccount=%s set %s",
                     user ? "name=" : "", member, user ? " " : "", team, text);
}

static bool site_relies_on_qos(const fsim_host *host)
{
    const fsim_rules *qos;
    for (int i = 0; (qos = host->rules(host, FSIM_QOS, i)); i++)
        if (qos->limits || qos->priority > 0 || qos->usage_factor != 1)
            return true;
    return false;
}

void deploy_job_qos(const fsim_host *host, const char *name, bool for_all)
{
    host->declare(host, FSIM_ADDS_JOB_QOS);
    host->deploy(host, "sacctmgr", "add qos %s", name);
    if (for_all)
        host->deploy(host, "sacctmgr", "modify account root set qos+=%s", name);
    if (site_relies_on_qos(host))
        host->deploy(host, "other",
                     "A job that moves to a new QOS loses the limits, priority and usage factor of "
                     "its own, which the replay kept.");
}

const struct named_partition *deploy_partitions(const fsim_host *host)
{
    int described = 0;
    while (host->rules(host, FSIM_PARTITION, described))
        described++;
    size_t traced = (size_t)host->census->partitions;
    struct named_partition *all = host->allocate(host, (size_t)described + traced + 1, sizeof *all);
    bool *listed = host->allocate(host, traced, sizeof *listed);
    struct named_partition *next = all;
    for (int i = 0; i < described; i++, next++) {
        const fsim_rules *rules = host->rules(host, FSIM_PARTITION, i);
        *next = (struct named_partition){rules->name, rules, survey_partition(host, rules->name)};
        if (next->index >= 0)
            listed[next->index] = true;
    }
    for (int i = 0; i < host->census->partitions; i++)
        if (!listed[i] && *host->partition_name(host, i))
            *next++ = (struct named_partition){host->partition_name(host, i), NULL, i};
    return all;
}

void deploy_partition(const fsim_host *host, const char *name, const char *format, ...)
{
    FORMAT_TEXT(host, format);
    host->deploy(host, SLURM_EDITS, "on the line of partition %s, set %s", host->quote(host, name),
                 text);
}

const char *deploy_nodes(const fsim_host *host, const int *nodes, int count)
{
    const char *list = host->host_list(host, nodes, count);
    if (is_made_of(list, NAME_CHARACTERS "[],"))
        return list;
    host->deploy(host, "other", "Slurm cannot name the nodes %s, so they get no lines.",
                 host->quote(host, list));
    return NULL;
}

/* An import puts the site's type under `replaces`, where an older model may stand too. The type is
 * the one that has the model's family in it, as nvidia_a100_80gb has that of A100-80. */
static const char *type_of(const fsim_host *host, const fsim_model *model)
{
    const char *family = deploy_format(host, "%.*s", (int)strcspn(model->name, "-"), model->name);
    for (int i = 0; i < model->replaces_count; i++) {
        const char *other = model->replaces[i];
        bool is_sibling = !strncmp(other, model->name, strlen(family) + 1) &&
                          is_made_of(other + strlen(family), "-0123456789");
        if (strcasestr(other, family) && (!is_sibling || !strcmp(other, model->name)))
            return other;
    }
    return isnan(model->memory_gb) ? model->name : "";
}

const char *deploy_gpu_tres(const fsim_host *host, int model)
{
    host->deploy(host, SLURM_CONF, "AccountingStorageTRES=gres/gpu");
    if (model < 0)
        return "gres/gpu";
    const char *type = type_of(host, host->model(host, model));
    if (!is_made_of(type, NAME_CHARACTERS)) {
        host->deploy(host, "other",
                     "Slurm gets no lines that count the model %s, since its type in Gres= is not "
                     "known: name that under the model's \"replaces\" in the cluster file.",
                     host->quote(host, host->model(host, model)->name));
        return NULL;
    }
    host->deploy(host, SLURM_CONF, "AccountingStorageTRES=gres/gpu:%s", type);
    host->deploy(host, "other",
                 "A job that names no GPU type can get past Slurm's caps by type: have a "
                 "job_submit plug-in require one.");
    return deploy_format(host, "gres/gpu:%s", type);
}
