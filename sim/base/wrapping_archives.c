/* xz, bzip2, tar and zip, by libarchive. Each has a reader to itself: one for both layers of a
 * .tar.xz would stop at the end of the tar, short of the checksum. */
#include "base/error.h"
#include "base/guard.h"
#include "base/text.h"
#include "base/wrapping.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

enum kind { TAR, ZIP, XZ, BZIP2, KIND_COUNT };

static const struct {
    size_t offset;
    const char *magic;
    int (*support)(struct archive *);
} KINDS[KIND_COUNT] = {
    [TAR] = {257, "ustar", archive_read_support_format_tar},
    [ZIP] = {0, "PK\x03\x04", archive_read_support_format_zip_streamable},
    [XZ] = {0, "\3757zXZ", archive_read_support_filter_xz},
    [BZIP2] = {4, "1AY&SY", archive_read_support_filter_bzip2},
};

struct unarchiver {
    struct archive *archive;
    enum kind kind;
    bool opened, in_entry, passing_over, has_file;
    int64_t supplied;
    fsim_error failure; /* of the wrapping around this one */
};

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct wrapping *wrapping = context;
    struct unarchiver *reader = wrapping->state;
    if (reader->failure.status || !wrapping_refill(wrapping, &reader->failure))
        return -1;
    *bytes = wrapping->block;
    wrapping->taken = wrapping->size;
    reader->supplied += (int64_t)wrapping->size;
    return (la_ssize_t)wrapping->size;
}

static bool refuse(const struct unarchiver *reader, fsim_error *error)
{
    const char *reason = archive_error_string(reader->archive);
    if (reader->failure.status) {
        *error = reader->failure;
        return false;
    }
    if (errno == ENOMEM)
        return error_failure(error, "out of memory");
    return wrapping_damaged(error, reason && !strcasestr(reason, "truncated") ? reason
                                                                              : "it is truncated");
}

/* libarchive takes a tar that was cut between two files for a whole one, and stops without a word
 * at a bzip2 stream that it does not know for one. */
static bool finish(struct wrapping *wrapping, fsim_error *error)
{
    struct unarchiver *reader = wrapping->state;
    int64_t used = archive_filter_bytes(reader->archive, -1);
    if (reader->kind == TAR && used == archive_read_header_position(reader->archive))
        return wrapping_damaged(error, "it is truncated");
    for (const void *rest; supply(NULL, wrapping, &rest) > 0;)
        continue; /* the wrapping around this one checks itself at its end */
    if (reader->failure.status)
        return refuse(reader, error);
    wrapping->ended = true;
    return reader->kind != BZIP2 || used == reader->supplied ||
           wrapping_damaged(error, "something else follows it");
}

/* Not a folder or a link, nor what macOS adds. A name that is not ASCII may be unknown. */
static bool is_file(struct archive_entry *entry, const char *path)
{
    const char *slash = strrchr(path, '/');
    return archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry) &&
           *(slash ? slash + 1 : path) != '.';
}

static bool enter(struct wrapping *wrapping, struct archive_entry *entry, fsim_error *error)
{
    struct unarchiver *reader = wrapping->state;
    const char *path = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
    reader->in_entry = true;
    reader->passing_over = !is_file(entry, path);
    if (reader->passing_over)
        return true;
    bool is_workbook =
        reader->kind == ZIP && (text_ends_with(path, ".xml") || text_ends_with(path, ".rels") ||
                                !strcmp(path, "mimetype"));
    wrapping->foreign = is_workbook || (reader->kind == ZIP && reader->has_file);
    if (is_workbook)
        return error_input(error, "this is a workbook, not text") ||
               error_remedy(error, "save the sheet as CSV");
    if (reader->has_file)
        return error_input(error, "the archive holds more than one file") ||
               error_remedy(error, "unpack it, and name the folder");
    if (archive_entry_is_encrypted(entry))
        return error_input(error, "the archive has a password") ||
               error_remedy(error, "unpack it first");
    reader->has_file = true;
    return true;
}

static bool next_entry(struct wrapping *wrapping, fsim_error *error)
{
    struct unarchiver *reader = wrapping->state;
    if (!reader->opened && archive_read_open(reader->archive, wrapping, NULL, supply, NULL))
        return refuse(reader, error);
    reader->opened = true;
    struct archive_entry *entry;
    int status = archive_read_next_header(reader->archive, &entry);
    if (status == ARCHIVE_EOF)
        return finish(wrapping, error);
    /* It warns of a name that the locale cannot spell. */
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        return enter(wrapping, entry, error);
    refuse(reader, error);
    wrapping->foreign = reader->kind == ZIP && !reader->in_entry && error->status == FSIM_BAD_INPUT;
    return wrapping->foreign &&
           error_remedy(error, "copy it again; or, if it is a workbook, save the sheet as CSV");
}

static bool step(struct wrapping *wrapping, void *bytes, size_t *size, fsim_error *error)
{
    struct unarchiver *reader = wrapping->state;
    errno = 0;
    la_ssize_t length = reader->in_entry ? archive_read_data(reader->archive, bytes, *size) : 0;
    if (length < 0)
        return refuse(reader, error);
    *size = reader->passing_over ? 0 : (size_t)length;
    wrapping->given += (size_t)length - *size; /* what is passed over counts towards the limit */
    return length || next_entry(wrapping, error);
}

static void free_archive(void *archive)
{
    archive_read_free(archive);
}

/* Text can spell the magic of tar, but has no NUL. */
static bool is_of_kind(const struct wrapping *wrapping, enum kind kind)
{
    return !memcmp(wrapping->block + KINDS[kind].offset, KINDS[kind].magic,
                   strlen(KINDS[kind].magic)) &&
           (kind != TAR || memchr(wrapping->block, '\0', KINDS[TAR].offset)) &&
           (kind != BZIP2 || !memcmp(wrapping->block, "BZh", 3));
}

bool wrapping_try_libarchive(struct arena *arena, struct wrapping *wrapping)
{
    enum kind kind = 0;
    while (kind < KIND_COUNT && !is_of_kind(wrapping, kind))
        kind++;
    if (kind == KIND_COUNT)
        return false;
    struct unarchiver *reader = NEW(arena, struct unarchiver);
    *reader = (struct unarchiver){guard_allocated(archive_read_new()), kind};
    arena_defer(arena, free_archive, reader->archive);
    bool is_filter = kind == XZ || kind == BZIP2;
    if (KINDS[kind].support(reader->archive) ||
        (is_filter && (archive_read_support_format_raw(reader->archive) ||
                       archive_read_support_format_empty(reader->archive))))
        guard_abandon("libarchive lacks memory, or was built without this format");
    wrapping->step = step;
    wrapping->state = reader;
    return true;
}
