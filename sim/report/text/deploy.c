#include "report/text/deploy.h"

#include "base/names.h"
#include "report/text/table.h"
#include "study/policy/deployment.h"

#include <string.h>

static struct names *set_of(struct arena *arena, const text_list *lines)
{
    struct names *set = names_create(arena);
    for (size_t i = 0; i < lines->count; i++)
        names_add(set, lines->items[i]);
    return set;
}

/* Lines of configuration are never folded. */
static void show_line(struct arena *arena, char mark, const char *line, text_buffer *out)
{
    text_append(arena, out, "  %c %s\n", mark, text_printable(arena, line));
}

/* These go by the site as it was imported, and not by the baseline. */
static bool is_against_the_site(const char *target)
{
    return !strcmp(target, DEPLOYMENT_PATCHES) || !strcmp(target, DEPLOYMENT_NEW_OBJECTS);
}

/* `baseline` is NULL for the baseline itself. */
static void show_target(struct arena *arena, const struct deployment_result *sheet,
                        const struct policy_result *baseline, text_buffer *out)
{
    bool all_new = is_against_the_site(sheet->target);
    if ((all_new && !sheet->lines.count) ||
        !strcmp(sheet->target, DEPLOYMENT_CONFIGURATION)) /* the lines for Kueue say the same */
        return;
    text_list old_lines =
        baseline && !all_new ? policy_lines(baseline, sheet->target) : (text_list){0};
    const struct names *own = set_of(arena, &sheet->lines);
    const struct names *old = set_of(arena, &old_lines);
    text_append(arena, out, "  %s:\n",
                sheet->is_prose ? "What the lines do not do"
                                : text_printable(arena, sheet->target));
    for (size_t i = 0; !sheet->is_prose && i < old_lines.count; i++)
        if (names_find(own, old_lines.items[i]) < 0)
            show_line(arena, '-', old_lines.items[i], out);
    for (size_t i = 0; i < sheet->lines.count; i++) {
        const char *line = sheet->lines.items[i];
        bool is_new = all_new || (baseline && names_find(old, line) < 0);
        if (sheet->is_prose)
            text_paragraph(arena, out, is_new ? "  + " : "    ", line);
        else
            show_line(arena, is_new ? '+' : ' ', line, out);
    }
}

static void show_sheets(struct arena *arena, const struct policy_result *policy,
                        const struct policy_result *baseline, text_buffer *out)
{
    const struct deployment_result *prose = NULL;
    for (size_t i = 0; i < policy->deployment.count; i++)
        if (policy->deployment.items[i].is_prose)
            prose = &policy->deployment.items[i];
        else
            show_target(arena, &policy->deployment.items[i], baseline, out);
    for (size_t i = 0; baseline && i < baseline->deployment.count; i++) {
        const struct deployment_result *old = &baseline->deployment.items[i];
        if (!old->is_prose && !policy_lines(policy, old->target).count)
            show_target(arena, &(struct deployment_result){old->target}, baseline, out);
    }
    if (prose)
        show_target(arena, prose, baseline, out);
}

const char *deploy_text(struct arena *arena, const struct results *results)
{
    text_buffer out = {0};
    EACH_POLICY (results, policy) {
        text_append(arena, &out, "\nTo deploy %s%s:\n", text_printable(arena, policy->label),
                    policy->is_baseline ? ""
                                        : " (+ marks what the baseline lacks, and - what to undo)");
        show_sheets(arena, policy, policy->is_baseline ? NULL : results->policies.items, &out);
    }
    text_append(arena, &out,
                "\ndocs/deploy.md says how to apply these lines, and in what order.\n");
    return out.items;
}

static bool has_the_same(struct arena *arena, const struct policy_result *policy,
                         const struct deployment_result *sheet)
{
    text_list lines = policy_lines(policy, sheet->target);
    return !strcmp(text_join(arena, &lines, "\n"), text_join(arena, &sheet->lines, "\n"));
}

static text_list new_lines(struct arena *arena, const struct deployment_result *sheet,
                           const struct policy_result *before)
{
    text_list old_lines = policy_lines(before, sheet->target);
    const struct names *old = set_of(arena, &old_lines);
    text_list lines = {0};
    for (size_t i = 0; i < sheet->lines.count; i++)
        if (names_find(old, sheet->lines.items[i]) < 0)
            PUSH(arena, lines, sheet->lines.items[i]);
    return lines;
}

const char *deploy_change_text(struct arena *arena, const struct policy_result *after,
                               const struct policy_result *before)
{
    struct policy_result changed = *after;
    struct policy_result kept = *before;
    text_buffer out = {0};
    changed.deployment = kept.deployment = (struct policy_result){0}.deployment;
    for (size_t i = 0; i < after->deployment.count; i++) {
        struct deployment_result sheet = after->deployment.items[i];
        if (sheet.is_prose)
            sheet.lines = new_lines(arena, &sheet, before);
        if (sheet.lines.count && !has_the_same(arena, before, &sheet))
            PUSH(arena, changed.deployment, sheet);
    }
    for (size_t i = 0; i < before->deployment.count; i++)
        if (!has_the_same(arena, after, &before->deployment.items[i]))
            PUSH(arena, kept.deployment, before->deployment.items[i]);
    show_sheets(arena, &changed, &kept, &out);
    return out.count ? out.items : "";
}
