/* The layers under the readers. */
#include "base/delimited.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/yaml_reader.h"
#include "fuzz/targets.h"

#include <string.h>

/* All of the input is the file, form feeds too. Its length chooses the encoding. */
void fuzz_packed(const struct fuzz_input *input)
{
    static const char *const ENCODINGS[] = {NULL, NULL, "utf-16le", "utf-16be", "shift_jis"};
    const char *encoding = ENCODINGS[input->size % COUNT_OF(ENCODINGS)];
    fsim_error error = {0};
    struct input *file =
        input_open_encoded(input->arena, fuzz_file(input, FUZZ_WHOLE, "file"), encoding, &error);
    ENSURE(file);
    const char *text = input_all(file, MAX_RECORD_BYTES, &error);
    if (text)
        ENSURE(!strchr(text, '\r') && !text_starts_with(text, "\ufeff"));
    else
        fuzz_check_refusal(&error);
}

/* A record, and a delimiter. Its cells are the same once each is put in quotes. */
void fuzz_delimited(const struct fuzz_input *input)
{
    const char *text = fuzz_part(input, 0);
    const char *delimiter = fuzz_part(input, 1);
    if (!*delimiter || strchr(delimiter, '"') || (strpbrk(delimiter, " \t") && delimiter[1]))
        delimiter = ",";
    struct delimited *record = delimited_create(input->arena, delimiter);
    struct delimited *again = delimited_create(input->arena, delimiter);
    delimited_split(record, text, strlen(text));
    text_buffer quoted = {0};
    for (size_t i = 0; i < record->cells.count; i++) {
        ENSURE(record->starts.items[i] <= strlen(text));
        text_append(input->arena, &quoted, "%s\"", i ? delimiter : "");
        for (const char *at = record->cells.items[i]; *at; at++)
            text_append_n(input->arena, &quoted, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
        text_append(input->arena, &quoted, "\"");
    }
    ENSURE(delimited_split(again, quoted.items, quoted.count) == QUOTES_SOUND);
    ENSURE(again->cells.count == record->cells.count);
    for (size_t i = 0; i < record->cells.count; i++)
        ENSURE(!strcmp(again->cells.items[i], record->cells.items[i]));
}

static size_t count_values(const cJSON *item, int depth)
{
    size_t count = 1;
    ENSURE(depth <= MAX_NESTING);
    for (const cJSON *child = item->child; child; child = child->next)
        count += count_values(child, depth + 1);
    return count;
}

void fuzz_yaml(const struct fuzz_input *input)
{
    fsim_error error = {0};
    yaml_documents documents = {0};
    struct input *file = input_open(input->arena, fuzz_file(input, 0, "site.yaml"), &error);
    if (!file || !yaml_reader_read(input->arena, file, &documents, &error)) {
        fuzz_check_refusal(&error);
        return;
    }
    for (size_t i = 0; i < documents.count; i++) {
        const struct json_reader *document = &documents.items[i];
        const cJSON *last = document->root;
        ENSURE(count_values(last, 0) <= document->places.count);
        while (last->child)
            last = last->child->prev;
        error.line = 0;
        json_refuse(document, last, "wrong");
        ENSURE(error.line > 0);
    }
}
