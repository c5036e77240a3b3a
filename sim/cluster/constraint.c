#include "cluster/constraint.h"

#include "base/bitmap.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { DEEPEST = 16 };

struct parser {
    const struct feature_index *features;
    const char *at;
    int job_nodes, depth;
    struct constraint_match match;
};

/* What a part of the expression allows. */
struct term {
    node_mask nodes; /* NULL if it has no say */
    long count;      /* how many of the job's nodes it speaks of */
};

static void name_features(struct names *names, const struct cluster *cluster)
{
    for (size_t node = 0; cluster && node < cluster->nodes.count; node++)
        for (int i = 0; i < cluster->nodes.items[node].feature_count; i++)
            names_add(names, cluster->nodes.items[node].features[i]);
}

static uint64_t *nodes_with(const struct feature_index *index, int feature)
{
    return index->nodes + (size_t)feature * index->words;
}

struct feature_index features_index(struct arena *arena, const struct cluster *cluster)
{
    struct feature_index index = {arena, bitmap_words(cluster->nodes.count), names_create(arena)};
    name_features(index.names, cluster);
    name_features(index.names, cluster->original);
    index.nodes = NEW_ARRAY(arena, uint64_t, (size_t)names_count(index.names) * index.words);
    for (int node = 0; node < (int)cluster->nodes.count; node++) {
        const fsim_node *own = &cluster->nodes.items[node];
        for (int i = 0; i < own->feature_count; i++)
            nodes_with(&index, names_find(index.names, own->features[i]))[node >> 6] |=
                bit_at(node);
    }
    return index;
}

/* Takes the next character if it is one of `marks`, and gives it; else 0. */
static char take(struct parser *parser, const char *marks)
{
    parser->at += strspn(parser->at, BLANKS);
    return (char)(*parser->at && strchr(marks, *parser->at) ? *parser->at++ : 0);
}

static node_mask join(const struct parser *parser, node_mask a, node_mask b, bool both)
{
    if (!a || !b)
        return a ? a : b;
    uint64_t *joined = NEW_ARRAY(parser->features->arena, uint64_t, parser->features->words);
    for (size_t i = 0; i < parser->features->words; i++)
        joined[i] = both ? a[i] & b[i] : a[i] | b[i];
    return joined;
}

static node_mask read_feature(struct parser *parser)
{
    const struct feature_index *features = parser->features;
    size_t length = strcspn(parser->at, "&|,*()[]" BLANKS);
    int number = names_find_n(features->names, parser->at, length);
    parser->match.is_malformed |= !length;
    if (number < 0 && !parser->match.unknown)
        parser->match.unknown = arena_text_n(features->arena, parser->at, length);
    parser->at += length;
    return number < 0 ? NULL : nodes_with(features, number);
}

static node_mask read_chain(struct parser *parser);
static node_mask read_brackets(struct parser *parser);

static struct term read_term(struct parser *parser)
{
    struct term term = {NULL, parser->job_nodes};
    char opening = take(parser, parser->depth < DEEPEST ? "([" : "");
    if (opening) {
        parser->depth++;
        term.nodes = opening == '(' ? read_chain(parser) : read_brackets(parser);
        parser->depth--;
        parser->match.is_malformed |= !take(parser, opening == '(' ? ")" : "]");
    } else {
        term.nodes = read_feature(parser);
    }
    if (take(parser, "*")) {
        char *end;
        term.count = time_min(strtol(parser->at, &end, 10), parser->job_nodes);
        parser->match.is_malformed |= term.count < 1;
        parser->at = end;
    }
    return term;
}

/* A count of only some of the job's nodes leaves the others free, and so rules out no node. */
static node_mask of_all_nodes(struct parser *parser, struct term term)
{
    parser->match.is_loosened |= term.nodes && term.count < parser->job_nodes;
    return term.count < parser->job_nodes ? NULL : term.nodes;
}

/* Slurm works from left to right, with no precedence, and takes a comma for &. */
static node_mask read_chain(struct parser *parser)
{
    size_t choices_before = parser->match.choices.count;
    node_mask nodes = of_all_nodes(parser, read_term(parser));
    for (char mark; (mark = take(parser, "&,|"));) {
        nodes = join(parser, nodes, of_all_nodes(parser, read_term(parser)), mark != '|');
        if (mark == '|' && parser->match.choices.count > choices_before) {
            parser->match.is_loosened = true;
            parser->match.choices.count = choices_before;
        }
    }
    return nodes;
}

/* [a|b] is all of a or all of b. [a*2&b*1] is so many of each, for which any mix stands in. */
static node_mask read_brackets(struct parser *parser)
{
    struct term all = {NULL, 0};
    node_mask_list each = {0};
    bool has_counts = false;
    bool has_unknown = false;
    for (char mark = '['; mark; mark = take(parser, "&,|")) {
        struct term term = read_term(parser);
        has_counts |= mark == '&' || mark == ',';
        has_unknown |= !term.nodes;
        all = (struct term){join(parser, all.nodes, term.nodes, false),
                            all.count + time_max(term.count, 0)};
        if (term.nodes)
            PUSH(parser->features->arena, each, term.nodes);
    }
    if (each.count > 1 && (has_counts || parser->match.choices.count))
        parser->match.is_loosened = true;
    else if (each.count > 1 && parser->job_nodes > 1)
        parser->match.choices = each;
    return has_counts && has_unknown ? NULL : of_all_nodes(parser, all);
}

struct constraint_match constraint_match(const struct feature_index *features, const char *text,
                                         int job_nodes)
{
    struct parser parser = {features, text, job_nodes};
    if (!text[strspn(text, BLANKS)])
        return parser.match;
    parser.match.nodes = read_chain(&parser);
    if (parser.match.is_malformed || *parser.at)
        return (struct constraint_match){.is_malformed = true};
    return parser.match;
}
