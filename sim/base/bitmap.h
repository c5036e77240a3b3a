/* A set of nodes, with a summary bit for each word so that a search skips the empty ones. */
#ifndef BASE_BITMAP_H
#define BASE_BITMAP_H

#include "base/arena.h"

struct bitmap {
    uint64_t *words, *summary;
};

static inline size_t bitmap_words(size_t bits)
{
    return bits / 64 + 1;
}

static inline struct bitmap bitmap_create(struct arena *arena, size_t bits)
{
    size_t count = bitmap_words(bits);
    uint64_t *words = NEW_ARRAY(arena, uint64_t, count + bitmap_words(count));
    return (struct bitmap){words, words + count};
}

static inline uint64_t bit_at(int index)
{
    return UINT64_C(1) << (index & 63);
}

/* The bits of a word from `index` up. */
static inline uint64_t bits_from(int index)
{
    return ~UINT64_C(0) << (index & 63);
}

/* The bits of word `index` that stand for `first` to `last`. Some of those must lie in or past it,
 * and some in or before it. */
static inline uint64_t bits_within(int index, int first, int last)
{
    return bits_from(index == first >> 6 ? first : 0) &
           ~(bits_from(index == last >> 6 ? last : 63) << 1);
}

/* The builtin is a library call on x86-64, unless the build names a processor. */
static inline int count_bits(uint64_t word)
{
    const uint64_t all = ~UINT64_C(0);
    word -= word >> 1 & all / 3;
    word = (word & all / 5) + (word >> 2 & all / 5);
    return (int)(((word + (word >> 4)) & all / 17) * (all / 255) >> 56);
}

static inline int lowest_bit(uint64_t word)
{
    return __builtin_ctzll(word);
}

static inline int highest_bit(uint64_t word)
{
    return 63 - __builtin_clzll(word);
}

/* A loop over the numbers that the set bits of word `index` stand for. Only `return` leaves it. */
// NOLINTBEGIN(bugprone-macro-parentheses): `number` is a name to declare
#define EACH_BIT(number, word, index)                                                              \
    for (uint64_t number##_bits = (word); number##_bits; number##_bits &= number##_bits - 1)       \
        for (int number = (index)*64 + lowest_bit(number##_bits), number##_once = 1;               \
             number##_once; number##_once = 0)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool bitmap_has(struct bitmap map, int node)
{
    return map.words[node >> 6] & bit_at(node);
}

static inline void bitmap_add(struct bitmap map, int node)
{
    map.words[node >> 6] |= bit_at(node);
    map.summary[node >> 12] |= bit_at(node >> 6);
}

static inline void bitmap_remove(struct bitmap map, int node)
{
    if (!(map.words[node >> 6] &= ~bit_at(node)))
        map.summary[node >> 12] &= ~bit_at(node >> 6);
}

#endif
