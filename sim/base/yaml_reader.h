/* YAML, as the trees that json_reader.h reads, with the line of each value for its errors.
 *
 * A bare null, ~, true or false is that, and so is a number as JSON would write it. Anything else
 * is text: yes, 007 and 0x10 too. A number keeps its spelling in `valuestring`. Aliases and << are
 * expanded. */
#ifndef BASE_YAML_READER_H
#define BASE_YAML_READER_H

#include "base/json_reader.h"

typedef VECTOR(struct json_reader) yaml_documents;

/* Reads all of `input`, and appends a reader for each document that is not empty. They last as
 * long as `arena`, and report to `error`. */
bool yaml_reader_read(struct arena *arena, struct input *input, yaml_documents *documents,
                      fsim_error *error);

/* As that; but a text that begins as JSON is read as JSON, which words its errors better. */
bool yaml_or_json_read(struct arena *arena, struct input *input, yaml_documents *documents,
                       fsim_error *error);

#endif
