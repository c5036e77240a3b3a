#include "report/text/wait_split.h"

#include "report/text/table.h"

static void put_row(struct text_table *table, const struct waiting *waiting,
                    const struct waiting *all)
{
    text_table_number(table, waiting->jobs, 0);
    text_table_share(table, waiting->total / all->total);
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        text_table_share(table, waiting_share(waiting, part));
}

static void put_groups(struct text_table *table, const char *kind, const waiting_list *groups,
                       const struct waiting *all, int top)
{
    if (!waiting_is_divided(groups, all))
        return;
    for (size_t i = 0; i < groups->count && i < (size_t)top; i++) {
        const struct waiting *group = &groups->items[i];
        text_table_cell(table, "%s %s", kind, *group->name ? group->name : "(none)");
        put_row(table, group, all);
    }
}

void wait_split_print(struct arena *arena, const struct wait_split *split, int top, int indent,
                      text_buffer *out)
{
    struct text_table *table = text_table_create(arena, "lrrrrrr");
    text_table_headings(table, "recorded wait|jobs|share of all");
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        text_table_cell(table, "%s", WAIT_PART_NAMES[part].heading);
    text_table_cell(table, "all");
    put_row(table, &split->all, &split->all);
    put_groups(table, "partition", &split->by_partition, &split->all, top);
    put_groups(table, "user", &split->by_user, &split->all, top);
    text_table_print(table, indent, out);
    text_append(arena, out, "\n");
    for (enum wait_part part = 0; part < WAIT_PARTS; part++)
        text_append(arena, out, "%*s%-12s%s\n", indent, "", WAIT_PART_NAMES[part].heading,
                    WAIT_PART_NAMES[part].meaning);
    text_append(arena, out, "%*s%s\n", indent, "", SPLIT_IS_NO_SAVING);
    if (split->rests_on_inference)
        text_paragraph(arena, out, arena_format(arena, "%*s", indent, ""), SPLIT_INFERRED);
}
