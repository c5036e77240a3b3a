/* Text that people typed can hold secrets, and so can settings such as JobCompLoc. */
#include "cli/collect/slurm.h"

#include <fnmatch.h>
#include <string.h>

/* Those that bear on scheduling, or that say what is recorded. A later release's are left out
 * until they are known to be harmless. */
static const char *const KEPT_SETTINGS[] = {"AccountingStorageEnforce",
                                            "AccountingStorageTRES",
                                            "AccountingStorageType",
                                            "AccountingStoreFlags",
                                            "BurstBufferType",
                                            "CliFilterPlugins",
                                            "ClusterName",
                                            "CompleteWait",
                                            "DependencyParameters",
                                            "EnforcePartLimits",
                                            "Epilog",
                                            "Epilog\\[*",
                                            "EpilogSlurmctld*",
                                            "FairShareDampeningFactor",
                                            "FederationParameters",
                                            "GresTypes",
                                            "JobAcctGatherType",
                                            "JobRequeue",
                                            "JobSubmitPlugins",
                                            "KillWait",
                                            "Licenses",
                                            "MaxArraySize",
                                            "MCSPlugin",
                                            "MinJobAge",
                                            "NodeFeaturesPlugins",
                                            "OverTimeLimit",
                                            "Preempt*",
                                            "Priority[!S]*",
                                            "PrioritySiteFactorPlugin",
                                            "PrivateData",
                                            "Prolog",
                                            "Prolog\\[*",
                                            "PrologSlurmctld*",
                                            "ResvOverRun",
                                            "Scheduler*",
                                            "SelectType*",
                                            "SLURM_VERSION",
                                            "SuspendTime",
                                            "Topology*"};

static bool is_kept_setting(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(KEPT_SETTINGS); i++)
        if (!fnmatch(KEPT_SETTINGS[i], key, 0))
            return true;
    return false;
}

const char *redact_config(struct arena *arena, const char *text)
{
    text_buffer kept = {0};
    text_append(arena, &kept, "Configuration data as of its collection, in part\n");
    for (char *rest = arena_text(arena, text); rest;) {
        const char *line = strsep(&rest, "\n");
        if (is_kept_setting(arena_text_n(arena, line, strcspn(line, " ="))))
            text_append(arena, &kept, "%s\n", line);
    }
    return kept.items;
}

/* A reason ends in [user@time], which dates a drain. */
static void add_reason(struct arena *arena, text_buffer *kept, const char *line)
{
    const char *time = strrchr(line, '@');
    bool is_dated = time && !strcmp(time + 1 + strspn(time + 1, "0123456789"), "]");
    text_append(arena, kept, "   Reason=withheld%s%s\n", is_dated ? " [root" : "",
                is_dated ? time : "");
}

/* Typed text stands at the end of a node or a reservation, and may take several lines. Of what
 * follows it, only a node's place in the topology is needed. */
const char *redact_records(struct arena *arena, const char *text)
{
    text_buffer kept = {0};
    const char *first_key = arena_text_n(arena, text, strcspn(text, "=") + !!strchr(text, '='));
    bool in_typed = false, after_blank = true;
    for (char *rest = arena_text(arena, text); rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        const char *start = line + strspn(line, " ");
        if (in_typed && after_blank && text_starts_with(line, first_key)) {
            text_append(arena, &kept, "\n");
            in_typed = false;
        }
        after_blank = !*line;
        if (!in_typed && text_starts_with(start, "Reason="))
            add_reason(arena, &kept, line);
        in_typed |= text_starts_with(start, "Reason=") || text_starts_with(start, "Comment=") ||
                    text_starts_with(start, "Extra=");
        if (!in_typed || (text_starts_with(line, "   Topology=") && !strchr(start, ' ')))
            text_append(arena, &kept, "%s\n", line);
    }
    return kept.items ? kept.items : "";
}

/* Class rules read the name. srun names a job after its command, which may have been quoted whole,
 * so a name ends where arguments would begin. */
const char *redact_job_name(struct arena *arena, const char *text)
{
    char *name = arena_text_n(arena, text, strcspn(text, "=\n\r"));
    for (char *at = name; (at = strpbrk(at, " \t")); at++)
        if (at[1] == '-')
            return arena_text_n(arena, name, (size_t)(at - name));
    return name;
}

/* Only jobstats' summary. */
const char *redact_admin_comment(struct arena *arena, const char *text)
{
    static const char MARK[] = "JS1:";
    static const char BASE64[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const char *summary = strstr(text, MARK);
    if (!summary)
        return "";
    return arena_text_n(arena, summary, strlen(MARK) + strspn(summary + strlen(MARK), BASE64));
}
