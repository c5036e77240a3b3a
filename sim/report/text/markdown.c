#include "report/text/markdown.h"

#include <ctype.h>
#include <string.h>

/* Mentions and bare addresses are linked after escapes are undone, so these need a break. */
static bool would_link(const char *at)
{
    return *at == '@' || (*at == '#' && isdigit((unsigned char)at[1])) ||
           (*at == ':' && at[1] == '/') || !strncasecmp(at, "www.", 4);
}

/* Never at the start of a line, where more would have a meaning. */
static const char *escaped(struct arena *arena, const char *text)
{
    text_buffer out = {0};
    for (const char *at = text_printable(arena, text); *at; at++) {
        if (strchr("<>&", *at))
            text_append(arena, &out, "%s", *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else
            text_append(arena, &out, "%s%c%s", strchr("\\`*_[]|~$", *at) ? "\\" : "", *at,
                        would_link(at) ? "&#8288;" : "");
    }
    return out.count ? out.items : "";
}

void markdown_put(struct markdown *page, const char *before, const char *text, const char *after)
{
    text_append(page->arena, &page->out, "%s%s%s", before, escaped(page->arena, text), after);
}

void markdown_put_answer(struct markdown *page, const struct answer *answer, const char *note)
{
    markdown_put(page, "## ", answer->headline, "\n\n");
    markdown_put(page, "", answer->setting, "\n\n");
    if (note)
        markdown_put(page, "> **Note:** ", note, "\n\n");
    for (size_t i = 0; i < answer->cautions.count; i++)
        markdown_put(page, "> **Note:** ", answer->cautions.items[i], "\n\n");
    for (size_t i = 0; i < answer->parts.count; i++) {
        markdown_put(page, "- **", answer->parts.items[i].topic, ":** ");
        markdown_put(page, "", answer->parts.items[i].text.items, "\n");
    }
}

void markdown_put_notes(struct markdown *page, const struct preamble *about)
{
    text_append(page->arena, &page->out,
                "\n<details><summary>Warnings (%zu) and assumptions (%zu)</summary>\n\n",
                about->warnings.count, about->assumptions.count);
    for (size_t i = 0; i < about->warnings.count; i++)
        markdown_put(page, "- **Warning:** ", about->warnings.items[i], "\n");
    for (size_t i = 0; i < about->assumptions.count; i++)
        markdown_put(page, "- Assumed: ", about->assumptions.items[i], "\n");
    for (size_t i = 0; i < about->skipped.count; i++)
        markdown_put(page, "- Skipped ",
                     arena_format(page->arena, "%s: %s.", about->skipped.items[i].subject,
                                  about->skipped.items[i].text),
                     "\n");
    markdown_put(page, "", "", "\n</details>\n");
}
