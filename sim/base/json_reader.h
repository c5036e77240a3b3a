/* Reading a JSON file that a person wrote. An error names the file, the line and the key's path.
 *
 * Keys may be in any letter case, a number may stand in quotes, and null means unstated; reading
 * brings the document to its normal form in these respects. A json_read_ function that is given no
 * item leaves its result as it is, so that the caller's default stands. */
#ifndef BASE_JSON_READER_H
#define BASE_JSON_READER_H

#include "base/input.h"
#include "base/json.h"

struct json_place {
    const cJSON *item;
    long line;
};

struct json_reader {
    struct arena *arena;
    fsim_error *error;
    cJSON *root;
    const char *path, *checksum; /* NULL if the document came from no file */
    VECTOR(struct json_place) places;
};

/* Fills in a reader that has its arena and error. `path` may be "-". */
bool json_reader_load(struct json_reader *reader, const char *path);
bool json_reader_read(struct json_reader *reader, struct input *input);

/* Begins an error about `item`, or places one that was begun. Both return false. */
bool json_refuse(const struct json_reader *reader, const cJSON *item, const char *format, ...)
    FSIM_PRINTF(3, 4);
bool json_blame(const struct json_reader *reader, const cJSON *item);

/* An object whose keys are among `keys`, each once. The list ends with NULL, and its first
 * `required` keys must be there. */
bool json_read_object(const struct json_reader *reader, cJSON *item, const char *const *keys,
                      int required);

/* An object whose keys are the user's own names, each once. To the second, a and A are one name. */
bool json_read_map(const struct json_reader *reader, cJSON *item);
bool json_read_caseless_map(const struct json_reader *reader, cJSON *item);

bool json_read_array(const struct json_reader *reader, const cJSON *item);
bool json_read_bool(const struct json_reader *reader, const cJSON *item, bool *value);
bool json_read_number(const struct json_reader *reader, cJSON *item, double least, double most,
                      double *value);
bool json_read_integer(const struct json_reader *reader, cJSON *item, int least, int most,
                       int *value);

/* Seconds, or text such as "10m". Only the second takes "never". */
bool json_read_duration(const struct json_reader *reader, const cJSON *item, fsim_time *value);
bool json_read_timer(const struct json_reader *reader, const cJSON *item, fsim_time *value);

/* Trimmed and not empty. A number gives its digits. */
bool json_read_text(const struct json_reader *reader, const cJSON *item, const char **value);

/* Appends a list of texts, or one that stands alone. */
bool json_read_texts(const struct json_reader *reader, const cJSON *item, text_list *values);

#endif
