#include "report/text/advice.h"

#include "report/format.h"
#include "report/summary/advice.h"
#include "report/text/deploy.h"
#include "report/text/markdown.h"
#include "report/text/table.h"

#include <string.h>

static text_list lines_of(struct arena *arena, const struct proposal *step)
{
    text_list lines = {0};
    char *rest = arena_text(arena, deploy_change_text(arena, step->result, step->follows->result));
    for (char *line; (line = strsep(&rest, "\n")) && rest;)
        PUSH(arena, lines, line);
    return lines;
}

static void show_step(struct text_view *view, const struct advice_step *step, size_t number,
                      text_buffer *out)
{
    struct arena *arena = view->arena;
    text_list lines = lines_of(arena, step->proposal);
    text_paragraph(arena, out, arena_format(arena, "  %zu. ", number),
                   arena_format(arena, "%s %s", step->action, step->gain));
    text_paragraph(arena, out, "     ", arena_format(arena, "Who pays: %s", step->who_pays));
    for (size_t i = 0; view->deploy && i < lines.count; i++)
        text_append(arena, out, "   %s\n", lines.items[i]);
}

static void show_steps(struct text_view *view, const struct advice *advice, text_buffer *out)
{
    advice_steps steps = advice_steps_of(view->arena, advice);
    for (size_t i = 0; i < steps.count && !view->deploy; i++)
        if (lines_of(view->arena, steps.items[i].proposal).count)
            view->other_option = "--deploy prints the configuration to apply.";
    /* The answer has said all that there is to say of a single step. */
    if (!steps.count || (steps.count == 1 && advice->recommended && !view->deploy))
        return;
    text_append(view->arena, out, "\n%s:\n", advice_steps_title(advice));
    for (size_t i = 0; i < steps.count; i++)
        show_step(view, &steps.items[i], i + 1, out);
}

static void show_table(struct arena *arena, const struct advice *advice, text_buffer *out)
{
    advice_rows rows = advice_table(arena, advice);
    struct text_table *table = text_table_create(
        arena, arena_format(arena, "L%.*s", (int)rows.items->cells.count - 1, "rrrrrrr"));
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < rows.items[i].cells.count; j++)
            text_table_cell(table, "%s", rows.items[i].cells.items[j]);
    text_append(arena, out, "\n");
    text_table_print(table, 0, out);
}

static void add_notes(struct text_view *view, const struct advice *advice)
{
    text_list notes = advice_notes(view->arena, advice, true);
    text_list skipped = {0};
    bool all = text_view_shows(view, "the guardrails");
    /* The first says what "worth" means, without which the table cannot be read. */
    for (size_t i = 0; i < (all ? notes.count : 1); i++)
        TEXT_NOTE(view, "%s", notes.items[i]);
    for (size_t i = 0; i < advice->skipped.count; i++)
        PUSH(view->arena, skipped, advice->skipped.items[i].subject);
    if (skipped.count && !text_view_shows(view, "why changes were left out"))
        TEXT_NOTE(view, "Left out: %s.", list_in_words(view->arena, &skipped));
    if (!(advice->results->about->trace.coverage > 0))
        TEXT_NOTE(view, "No GPU use was measured, so busy GPUs cannot be told from idle ones; "
                        "--usage joins telemetry.");
    text_view_note_dropped(view, advice->results->about);
    text_view_note_not_modelled(view, advice->results->about);
}

const char *advice_text(struct text_view *view, const struct advice *advice)
{
    struct arena *arena = view->arena;
    const char *lead;
    struct answer answer = answer_of_advice(arena, advice, &lead);
    text_buffer out = {0};
    text_paragraph(arena, &out, "", answer.headline);
    text_paragraph(arena, &out, "", lead);
    text_append(arena, &out, "\n");
    text_paragraph(arena, &out, "", answer.setting);
    for (size_t i = 0; i < answer.cautions.count; i++)
        text_paragraph(arena, &out, "", answer.cautions.items[i]);
    show_table(arena, advice, &out);
    show_steps(view, advice, &out);
    for (size_t i = 0; i < answer.parts.count; i++)
        text_view_put_part(view, &answer.parts.items[i], &out);
    add_notes(view, advice);
    return text_view_end(view, &advice->assumptions, &out);
}

static void put_table(struct markdown *page, const struct advice *advice)
{
    advice_rows rows = advice_table(page->arena, advice);
    for (size_t i = 0; i < rows.count; i++) {
        const text_list *cells = &rows.items[i].cells;
        for (size_t j = 0; j < cells->count; j++)
            markdown_put(page, j ? " " : "\n| ", cells->items[j], " |");
        markdown_put(page, " ", rows.items[i].who_pays, " |");
        for (size_t j = 0; !i && j <= cells->count; j++)
            markdown_put(page, j ? "" : "\n|", "", j && j + 1 < cells->count ? "--:|" : "---|");
    }
    markdown_put(page, "\n", "", "");
}

/* Indented code has no fence that a name in it could close. */
static void put_step(struct markdown *page, const struct advice_step *step, size_t number)
{
    text_list lines = lines_of(page->arena, step->proposal);
    markdown_put(page, arena_format(page->arena, "\n**%zu. ", number), step->action, "** ");
    markdown_put(page, "", step->gain, " Who pays: ");
    markdown_put(page, "", step->who_pays, "\n");
    if (!lines.count)
        return;
    markdown_put(page, "\n<details><summary>Its configuration</summary>\n\n", "", "");
    for (size_t i = 0; i < lines.count; i++)
        text_append(page->arena, &page->out, "    %s\n", lines.items[i]);
    markdown_put(page, "\n</details>\n", "", "");
}

const char *advice_markdown(struct arena *arena, const struct advice *advice, const char *note)
{
    struct markdown page = {arena};
    struct preamble about = *advice->results->about;
    const char *lead;
    struct answer answer = answer_of_advice(arena, advice, &lead);
    advice_steps steps = advice_steps_of(arena, advice);
    text_list notes = advice_notes(arena, advice, true);
    answer.setting = arena_format(arena, "%s %s", lead, answer.setting);
    markdown_put_answer(&page, &answer, note);
    put_table(&page, advice);
    if (steps.count)
        markdown_put(&page, "\n### ", advice_steps_title(advice), "\n");
    for (size_t i = 0; i < steps.count; i++)
        put_step(&page, &steps.items[i], i + 1);
    for (size_t i = 0; i < notes.count; i++)
        markdown_put(&page, "\n", notes.items[i], "\n");
    about.assumptions = advice->assumptions;
    about.warnings = advice->warnings;
    markdown_put_notes(&page, &about);
    return page.out.items;
}
