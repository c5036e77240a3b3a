#include "base/names.h"

#include "base/guard.h"

#include <limits.h>
#include <string.h>
#include <xxhash.h>

struct entry {
    const char *bytes;
    uint32_t length, hash;
};

struct names {
    struct arena *arena;
    VECTOR(struct entry) entries;
    int *slots; /* open addressing; an entry's number plus one, or 0 */
    size_t slot_count, slot_capacity;
};

static uint32_t hash_of(const void *bytes, size_t length)
{
    return (uint32_t)XXH3_64bits(bytes, length);
}

static int *slot_for(const struct names *names, const void *bytes, size_t length, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        int *slot = &names->slots[at & (names->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct entry *entry = &names->entries.items[*slot - 1];
        if (entry->hash == hash && entry->length == length && !memcmp(entry->bytes, bytes, length))
            return slot;
    }
}

static void rehash(struct names *names, size_t slot_count)
{
    names->slots =
        arena_grow(names->arena, names->slots, &names->slot_capacity, slot_count, sizeof(int));
    names->slot_count = slot_count;
    memset(names->slots, 0, slot_count * sizeof(int));
    for (size_t i = 0; i < names->entries.count; i++) {
        const struct entry *entry = &names->entries.items[i];
        *slot_for(names, entry->bytes, entry->length, entry->hash) = (int)i + 1;
    }
}

struct names *names_create(struct arena *arena)
{
    struct names *names = NEW(arena, struct names);
    names->arena = arena;
    rehash(names, 16);
    return names;
}

int names_add_n(struct names *names, const void *bytes, size_t length)
{
    uint32_t hash = hash_of(bytes, length);
    int *slot = slot_for(names, bytes, length, hash);
    if (*slot)
        return *slot - 1;
    ENSURE(names->entries.count < INT_MAX && length <= UINT32_MAX);
    struct entry entry = {arena_text_n(names->arena, bytes, length), (uint32_t)length, hash};
    PUSH(names->arena, names->entries, entry);
    *slot = (int)names->entries.count;
    if (2 * names->entries.count > names->slot_count)
        rehash(names, 4 * names->slot_count);
    return (int)names->entries.count - 1;
}

int names_add(struct names *names, const char *text)
{
    return names_add_n(names, text, strlen(text));
}

int names_find_n(const struct names *names, const void *bytes, size_t length)
{
    return *slot_for(names, bytes, length, hash_of(bytes, length)) - 1;
}

int names_find(const struct names *names, const char *text)
{
    return names_find_n(names, text, strlen(text));
}

const char *names_text(const struct names *names, int number)
{
    return names->entries.items[number].bytes;
}

int names_count(const struct names *names)
{
    return (int)names->entries.count;
}
