#include "cluster/constraint.h"
#include "support/test.h"

static struct feature_index four_nodes(void)
{
    const cJSON *file =
        parse_json("{\"nodes\": [{\"names\": \"n0\", \"gpus\": 1, \"features\": \"a,b\"},"
                   "{\"names\": \"n1\", \"gpus\": 1, \"features\": [\"a\", \"c\"]},"
                   "{\"names\": \"n2\", \"gpus\": 1, \"features\": \"b,c\"},"
                   "{\"names\": \"n3\", \"gpus\": 1, \"features\": \"d\"}]}");
    return features_index(test_arena(), cluster_build(test_arena(), file, &(fsim_error){0}));
}

/* The nodes that it allows, each choice after a slash, and a mark for each doubt. */
static const struct {
    const char *text;
    int job_nodes;
    const char *match;
} MATCHES[] = {
    {"a", 1, "01"},
    {"a&b", 1, "0"},
    {" a , c ", 1, "1"},
    {"a&b|d", 1, "03"},
    {"d|a&c", 1, "1"},
    {"d|(a&c)", 1, "13"},
    {"a&d", 1, ""},
    {"[a|d]", 1, "013"},
    {"[a|d]", 2, "013/01/3"},
    {"c&[(a&c)|b]", 2, "12/1/02"},
    {"[a|d]|b", 2, "0123 loosened"},
    {"a*2", 2, "01"},
    {"a*1&c", 2, "12 loosened"},
    {"[a*1&d*1]", 2, "013 loosened"},
    {"[a*1&d*1]", 3, "all loosened"},
    {"[a*1&z*1]", 2, "all z"},
    {"a&z", 1, "01 z"},
    {"z|d", 1, "3 z"},
    {"A", 1, "all A"},
    {"a&", 1, "all malformed"},
    {"(a", 1, "all malformed"},
    {"a b", 1, "all malformed"},
    {"a*", 1, "all malformed"},
    {"((((((((((((((((((a))))))))))))))))))", 1, "all malformed"},
};

static void spell(text_buffer *text, const char *before, node_mask nodes)
{
    text_append(test_arena(), text, "%s%s", before, nodes ? "" : "all");
    for (int node = 0; nodes && node < 4; node++)
        if (*nodes >> node & 1)
            text_append(test_arena(), text, "%d", node);
}

TEST(a_constraint_is_read_as_slurm_reads_it)
{
    struct feature_index features = four_nodes();
    for (size_t i = 0; i < COUNT_OF(MATCHES); i++) {
        struct constraint_match match =
            constraint_match(&features, MATCHES[i].text, MATCHES[i].job_nodes);
        text_buffer text = {0};
        spell(&text, "", match.nodes);
        for (size_t at = 0; at < match.choices.count; at++)
            spell(&text, "/", match.choices.items[at]);
        text_append(test_arena(), &text, "%s%s%s%s", match.unknown ? " " : "",
                    match.unknown ? match.unknown : "", match.is_loosened ? " loosened" : "",
                    match.is_malformed ? " malformed" : "");
        ck_assert_msg(!strcmp(text.items, MATCHES[i].match), "%s gave %s", MATCHES[i].text,
                      text.items);
    }
}
