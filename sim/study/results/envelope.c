#include "study/results/envelope.h"

cJSON *document_create(struct arena *arena, int format)
{
    cJSON *document = json_document(arena);
    json_add_number(document, "format", format);
    json_add_text(document, "version", FSIM_VERSION);
    return document;
}

static void add_input(cJSON *inputs, const char *role, const char *path, const char *checksum)
{
    cJSON *input = json_add_object(inputs, NULL);
    json_add_text(input, "role", role);
    json_add_text(input, "path", path);
    json_add_text(input, "checksum", checksum);
}

void document_add_inputs(cJSON *document, const struct trace *trace, const struct cluster *cluster)
{
    cJSON *inputs = json_add_array(document, "inputs");
    for (size_t i = 0; i < trace->inputs.count; i++) {
        const struct input_file *file = &trace->inputs.items[i];
        add_input(inputs, file->is_usage ? "usage" : "trace", file->path, file->checksum);
    }
    if (cluster && cluster->path)
        add_input(inputs, "cluster", cluster->path, cluster->checksum);
}

void document_add_plugins(cJSON *document, const struct registry *registry)
{
    for (size_t i = 0; i < registry->plugins.count; i++)
        add_input(json_get(document, "inputs"), "plugin", registry->plugins.items[i].path,
                  registry->plugins.items[i].checksum);
}

void document_copy_keys(const cJSON *from, const char *const *keys, cJSON *to)
{
    for (; *keys; keys++)
        if (json_get(from, *keys))
            json_add_copy(to, *keys, json_get(from, *keys));
}

void document_note_all(struct arena *arena, text_list *notes, const text_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        text_note(arena, notes, "%s", more->items[i]);
}
