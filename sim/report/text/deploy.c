#include "report/text/deploy.h"

#include "base/names.h"
#include "report/text/table.h"

#include <string.h>

static struct names *set_of(struct arena *arena, const cJSON *lines)
{
    struct names *set = names_create(arena);
    const cJSON *line;
    cJSON_ArrayForEach (line, lines)
        names_add(set, line->valuestring);
    return set;
}

/* Lines of configuration are never folded. */
static void show_line(struct arena *arena, char mark, const cJSON *line, text_buffer *out)
{
    text_append(arena, out, "  %c %s\n", mark, text_printable(arena, line->valuestring));
}

/* `before` is the baseline's deployment, or NULL. */
static void show_target(struct arena *arena, const char *target, const cJSON *deployment,
                        const cJSON *before, text_buffer *out)
{
    const cJSON *lines = json_get(deployment, target);
    const cJSON *old_lines = json_get(before, target);
    const struct names *own = set_of(arena, lines);
    const struct names *old = set_of(arena, old_lines);
    bool is_prose = !strcmp(target, "other");
    text_append(arena, out, "  %s:\n",
                is_prose ? "What the lines do not do" : text_printable(arena, target));
    const cJSON *line;
    cJSON_ArrayForEach (line, old_lines)
        if (!is_prose && names_find(own, line->valuestring) < 0)
            show_line(arena, '-', line, out);
    cJSON_ArrayForEach (line, lines) {
        bool is_new = before && names_find(old, line->valuestring) < 0;
        if (is_prose)
            text_paragraph(arena, out, is_new ? "  + " : "    ", line->valuestring);
        else
            show_line(arena, is_new ? '+' : ' ', line, out);
    }
}

static void show_policy(struct arena *arena, const cJSON *policy, const cJSON *before,
                        text_buffer *out)
{
    const cJSON *deployment = json_get(policy, "deployment");
    text_append(arena, out, "\nTo deploy %s%s:\n",
                text_printable(arena, json_text(policy, "label")),
                before ? " (+ marks what the baseline lacks, and - what to undo)" : "");
    const cJSON *lines;
    cJSON_ArrayForEach (lines, deployment)
        if (strcmp(lines->string, "other") != 0)
            show_target(arena, lines->string, deployment, before, out);
    cJSON_ArrayForEach (lines, before)
        if (!json_get(deployment, lines->string) && strcmp(lines->string, "other") != 0)
            show_target(arena, lines->string, deployment, before, out);
    if (json_get(deployment, "other"))
        show_target(arena, "other", deployment, before, out);
}

const char *deploy_text(struct arena *arena, const cJSON *results)
{
    const cJSON *policies = json_get(results, "policies");
    text_buffer out = {0};
    text_append(arena, &out, "%s", "");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, policies)
        show_policy(arena, policy,
                    policy == policies->child ? NULL : json_get(policies->child, "deployment"),
                    &out);
    text_append(arena, &out,
                "\ndocs/deploy.md says how to apply these lines, and in what order.\n");
    return out.items;
}
