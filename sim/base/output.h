/* Writing one file, whole or not at all. Until it is closed it has a hidden name, and an earlier
 * file of its name stays as it was. If its arena ends first, nothing is left of it.
 * For a folder of files, see output_folder.h. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/text.h"

struct output;

/* NULL or "-" is standard output. A device or a pipe is written as it is. */
struct output *output_open(struct arena *arena, const char *path, fsim_error *error);

/* A failure is kept for output_close to report. */
void output_write(struct output *output, const void *bytes, size_t length);
void output_text(struct output *output, const char *text);
void output_format(struct output *output, const char *format, ...) FSIM_PRINTF(2, 3);

/* Whether a write has failed, so that long work can stop early. */
bool output_failed(const struct output *output);

bool output_close(struct output *output, fsim_error *error);

/* Opens, writes and closes. */
bool output_save(struct arena *arena, const char *path, const char *text, fsim_error *error);

/* The path that errors name, where the file is to be moved there later. */
void output_call(struct output *output, const char *path);

/* The error for a system call on `path` that failed with `number`: bad input where the path is
 * at fault, and otherwise a failure. */
bool output_refuse(fsim_error *error, const char *path, int number);

/* Makes the folders on the way to `path`, and appends those that were not there to `made`. */
bool output_make_parents(struct arena *arena, const char *path, text_list *made, fsim_error *error);

/* Locks a file or folder until it is closed. False if another writer holds it. */
bool output_lock(int descriptor, const char *path, fsim_error *error);

#endif
