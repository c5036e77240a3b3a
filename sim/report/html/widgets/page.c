#include "report/html/widgets/page.h"

#include "base/guard.h"

#include <string.h>

static const unsigned char STYLE[] = {
#include "report.css.inc"
    0};

static const unsigned char SCRIPT[] = {
#include "report.js.inc"
    0};

static void put_escaped(struct html *page, const char *text)
{
    static const char SPECIAL[] = "&<>\"";
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (const char *at = text_printable(page->arena, text ? text : ""); *at;) {
        size_t plain = strcspn(at, SPECIAL);
        text_append_n(page->arena, &page->body, at, plain);
        at += plain;
        if (*at)
            text_append(page->arena, &page->body, "%s", ENTITIES[strchr(SPECIAL, *at++) - SPECIAL]);
    }
}

/* `at` follows a '%'. Returns what follows the conversion. */
static const char *put_argument(struct html *page, const char *at, va_list *arguments)
{
    int precision = *at == '.' ? at[1] - '0' : 6;
    at += *at == '.' ? 2 : *at == 'z';
    if (*at == 's')
        put_escaped(page, va_arg(*arguments, const char *));
    else if (*at == 'd')
        text_append(page->arena, &page->body, "%d", va_arg(*arguments, int));
    else if (*at == 'u')
        text_append(page->arena, &page->body, "%zu", va_arg(*arguments, size_t));
    else if (*at == 'f')
        text_append(page->arena, &page->body, "%.*f", precision, va_arg(*arguments, double));
    else if (*at == 'g')
        text_append(page->arena, &page->body, "%.*g", precision, va_arg(*arguments, double));
    else if (*at == '%')
        text_append_n(page->arena, &page->body, at, 1);
    else
        guard_abandon("internal error: a page cannot take %%%c", *at);
    return at + 1;
}

void html_put(struct html *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at;) {
        size_t plain = strcspn(at, "%");
        text_append_n(page->arena, &page->body, at, plain);
        at = at[plain] ? put_argument(page, at + plain + 1, &arguments) : at + plain;
    }
    va_end(arguments);
}

void html_section(struct html *page, const char *id, const char *title, const char *short_title)
{
    html_put(page, "</section>\n<section id=\"%s\"><h2>%s</h2>\n", id, title);
    struct html contents = {page->arena, page->contents};
    html_put(&contents, "<a href=\"#%s\">%s</a>", id, short_title);
    page->contents = contents.body;
}

void html_missing(struct html *page, const char *text)
{
    html_put(page, "<p class=\"missing\">%s</p>\n", text);
}

void html_list(struct html *page, const text_list *items)
{
    html_put(page, "<ul>");
    for (size_t i = 0; i < items->count; i++)
        html_put(page, "<li>%s</li>\n", items->items[i]);
    html_put(page, "</ul>\n");
}

void html_folded_lines(struct html *page, const char *title, const char *text)
{
    html_put(page, "<details><summary>%s</summary><pre>", title);
    for (char *rest = arena_text(page->arena, text); rest && *rest;)
        html_put(page, "%s\n", strsep(&rest, "\n"));
    html_put(page, "</pre></details>\n");
}

void html_tabs_begin(struct html *page)
{
    html_put(page, "<div class=\"tabs\">\n");
}

void html_tab_begin(struct html *page, const char *name, bool shown)
{
    html_put(page, "<details%s><summary>%s</summary>\n", shown ? " open" : "", name);
}

void html_tab_end(struct html *page)
{
    html_put(page, "</details>\n");
}

void html_tabs_end(struct html *page)
{
    html_put(page, "</div>\n");
}

/* Beyond the colours that can be told apart, lines are dashed and marks are hollow. */
const char *html_series_colour(size_t number)
{
    static const char *const COLOURS[] = {"s0",        "s1",        "s2",        "s3",
                                          "s4",        "s5",        "s6",        "s7",
                                          "s1 dashed", "s2 dashed", "s3 dashed", "s4 dashed",
                                          "s5 dashed", "s6 dashed", "s7 dashed", "s0 dashed"};
    return COLOURS[number % COUNT_OF(COLOURS)];
}

void html_key(struct html *page, const char *colour, const char *name)
{
    html_put(page, "<span class=\"key\"><i class=\"%s\"></i><span>", colour);
    for (size_t length; name[length = strcspn(name, "+")]; name += length + 1)
        html_put(page, "%s<wbr>+", arena_text_n(page->arena, name, length));
    html_put(page, "%s</span></span>", name);
}

const char *html_document(const struct html *page, const char *title)
{
    struct html file = {page->arena};
    html_put(&file,
             "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
             "<link rel=\"icon\" href=\"data:,\"><title>%s</title>\n",
             title);
    text_append(page->arena, &file.body,
                "<style>\n%s</style></head>\n<body><nav><b>fleetsim</b>%s</nav>\n<main>",
                (const char *)STYLE, page->contents.count ? page->contents.items : "");
    html_put(&file, "<section id=\"top\"><h1>%s</h1>\n", title);
    text_append(page->arena, &file.body,
                "%s</section></main>\n<div id=\"tip\" hidden></div>"
                "<div id=\"spoken\" role=\"status\"></div>\n<script>\n%s</script></body></html>\n",
                page->body.count ? page->body.items : "", (const char *)SCRIPT);
    return file.body.items;
}
