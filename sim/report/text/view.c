#include "report/text/view.h"

#include "report/summary/writer.h"
#include "report/text/table.h"
#include "study/results/envelope.h"

#include <string.h>

bool text_view_shows(struct text_view *view, const char *what)
{
    if (!view->details)
        text_note(view->arena, &view->withheld, "%s", what);
    return view->details;
}

void text_view_note_origin(struct text_view *view, const struct preamble *about)
{
    text_list cautions = answer_begin(view->arena, about).answer.cautions;
    document_note_all(view->arena, &view->notes, &cautions);
}

void text_view_note_dropped(struct text_view *view, const struct preamble *about)
{
    const struct trace_result *trace = &about->trace;
    if (trace->dropped_rows > 0)
        TEXT_NOTE(view, "%s of the trace's %s %s dropped: 'fleetsim inspect' says why.",
                  quantity_text(UNIT_COUNT, trace->dropped_rows).text,
                  quantity_of(view->arena, UNIT_COUNT, trace->rows, "row"),
                  trace->dropped_rows == 1 ? "was" : "were");
}

void text_view_note_not_modelled(struct text_view *view, const struct preamble *about)
{
    const char *verdict = about->validation.verdict;
    if (about->validation.caution)
        TEXT_NOTE(view, "'fleetsim validate' shows where the baseline misses the record.");
    if (!view->details && about->cluster.not_modelled.count &&
        !(verdict && !strcmp(verdict, "trusted")))
        TEXT_NOTE(view, "The replay leaves out %zu of the site's settings; --details lists them.",
                  about->cluster.not_modelled.count);
}

void text_view_note_oracle(struct text_view *view, const struct policy_result *policy)
{
    if (policy->is_oracle)
        TEXT_NOTE(view, "%s reads the jobs' true durations, so its figures are no forecast.",
                  policy->label);
}

void text_view_put_part(const struct text_view *view, const struct answer_part *part,
                        text_buffer *out)
{
    text_append(view->arena, out, "\n");
    text_paragraph(view->arena, out, "",
                   arena_format(view->arena, "%s: %s", part->topic, part->text.items));
}

static void put_list(struct arena *arena, const char *heading, const text_list *items,
                     text_buffer *out)
{
    if (items->count)
        text_append(arena, out, "\n%s:\n", heading);
    for (size_t i = 0; i < items->count; i++)
        text_paragraph(arena, out, "  - ", items->items[i]);
}

const char *text_view_end(struct text_view *view, const text_list *assumptions, text_buffer *out)
{
    struct arena *arena = view->arena;
    text_list rest = {0};
    put_list(arena, "Notes", &view->notes, out);
    if (assumptions && assumptions->count &&
        text_view_shows(view,
                        quantity_of(arena, UNIT_COUNT, (double)assumptions->count, "assumption")))
        put_list(arena, "Assumptions", assumptions, out);
    if (view->other_option)
        PUSH(arena, rest, view->other_option);
    if (view->withheld.count)
        text_note(arena, &rest, "--details adds %s.", list_in_words(arena, &view->withheld));
    if (rest.count || view->folder)
        text_append(arena, out, "\n");
    if (rest.count)
        text_paragraph(arena, out, "", text_join(arena, &rest, " "));
    if (view->folder) /* unfolded, so that it can be copied */
        text_append(arena, out, "The report is %s/report.html\n",
                    text_printable(arena, view->folder));
    return out->items;
}
