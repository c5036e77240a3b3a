#include "engine/workload/partition_lists.h"

static partition_list read_list(struct arena *arena, struct names *partitions, const char *text)
{
    struct arena *scratch = arena_child(arena);
    struct names *seen = names_create(scratch);
    text_list names = text_split(scratch, text, ',');
    partition_list list = {0};
    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i] && (size_t)names_add(seen, names.items[i]) == list.count)
            PUSH(arena, list, names_add(partitions, names.items[i]));
    arena_destroy(scratch);
    return list;
}

struct partition_lists partition_lists_find(struct arena *arena, const struct trace **trace)
{
    struct partition_lists found = {.longest = 1};
    if (!trace_has_text(*trace, TEXT_PARTITIONS))
        return found;
    struct trace *made = arena_copy(arena, *trace, 1, sizeof *made);
    made->partitions = names_create(arena);
    for (int i = 0; i < names_count((*trace)->partitions); i++)
        names_add(made->partitions, names_text((*trace)->partitions, i));
    partition_list *lists = NEW_ARRAY(arena, partition_list, names_count(made->texts));
    for (size_t i = 0; i < made->jobs.count; i++) {
        int text = trace_text_number(made, i, TEXT_PARTITIONS);
        if (text && !lists[text].count)
            lists[text] = read_list(arena, made->partitions, names_text(made->texts, text));
        found.longest = lists[text].count > found.longest ? lists[text].count : found.longest;
    }
    found.by_text = lists;
    *trace = made;
    return found;
}
