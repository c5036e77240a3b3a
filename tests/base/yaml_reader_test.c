#include "base/yaml_reader.h"
#include "support/test.h"

static fsim_error error;
static yaml_documents documents;

static bool load(const char *text)
{
    write_file("in.yaml", text);
    documents = (yaml_documents){0};
    return yaml_reader_read(test_arena(), input_open(test_arena(), "in.yaml", &error), &documents,
                            &error);
}

/* With ' for ", and a space after each document. */
static const char *as_json(const char *text)
{
    ck_assert_msg(load(text), "%s", error.cause);
    char *all = arena_text(test_arena(), "");
    for (size_t i = 0; i < documents.count; i++) {
        char printed[1000];
        ck_assert(cJSON_PrintPreallocated(documents.items[i].root, printed, sizeof printed, false));
        all = arena_format(test_arena(), "%s%s ", all, printed);
    }
    for (char *quote; (quote = strchr(all, '"'));)
        *quote = '\'';
    return all;
}

static void assert_refused(const char *text, long line, const char *cause)
{
    ck_assert_msg(!load(text), "accepted: %.200s", text);
    ASSERT_HOLDS(error.cause, cause);
    ck_assert_int_eq(error.status, FSIM_BAD_INPUT);
    ck_assert_str_eq(error.file, "in.yaml");
    ck_assert_int_eq(error.line, line);
}

TEST(each_document_that_is_not_empty_gives_a_tree)
{
    ck_assert_str_eq(as_json("---\na:\n  - 1\n  - b: x\n---\n# nothing\n---\n{\"c\": []}\n"),
                     "{'a':[1,{'b':'x'}]} {'c':[]} ");
    ck_assert_str_eq(as_json(""), "");
    ck_assert_str_eq(as_json("\xef\xbb\xbf# Jos\xe9\r\na: |\r\n  x\r\n"), "{'a':'x\\n'} ");
}

TEST(only_what_is_plainly_a_number_or_a_truth_is_one)
{
    ck_assert_str_eq(as_json("[8, -0.5, 1e3, True, false, ~, null, !!int '4', {7: }]"),
                     "[8,-0.5,1000,true,false,null,null,4,{'7':null}] ");
    ck_assert_str_eq(as_json("['8', !!str 8, 007, 0x10, no, 500m, 1.2.3, 1e999, 1:30, '']"),
                     "['8','8','007','0x10','no','500m','1.2.3','1e999','1:30',''] ");
}

TEST(aliases_and_merges_are_expanded)
{
    ck_assert_str_eq(as_json("- &a {x: 1, y: &b [2]}\n- *b\n- {<<: [*a, {y: 4, z: 5}], x: 3}"),
                     "[{'x':1,'y':[2]},[2],{'x':3,'y':[2],'z':5}] ");
}

TEST(an_error_about_a_value_names_its_line_and_path)
{
    ck_assert(load("a: 1\n---\nspec:\n  quotas:\n    - 8\n    - many\n"));
    const struct json_reader *second = &documents.items[1];
    cJSON *quotas = json_get(json_get(second->root, "spec"), "quotas");
    int quota;
    ck_assert(!json_read_integer(second, quotas->child->next, 0, 9, &quota));
    ASSERT_HOLDS(error.cause, "spec.quotas[1]");
    ck_assert_int_eq(error.line, 6);
}

TEST(what_is_no_tree_is_refused_at_its_line)
{
    assert_refused("a:\n  b: 1\n c: 2\n", 3, "not valid YAML");
    assert_refused("a:\n\tb: 1\n", 2, "not valid YAML");
    assert_refused("a: 1\nb: \001\n", 2, "control characters");
    assert_refused("a: 1\nb: 2\na: 3\n", 3, "'a' is there twice");
    assert_refused("a: 1\n[b]: 2\n", 2, "a key is a list");
    assert_refused("a: \"x\\0y\"\n", 1, "NUL");
    assert_refused("a: &a [*a]\n", 1, "no value before *a");
    assert_refused("&a 1\n---\n*a\n", 3, "no value before *a");
    assert_refused("{<<: 1}", 1, "takes a mapping");
}

TEST(nesting_and_aliases_are_bounded)
{
    assert_refused(run_ok("yes [ | head -n 100000"), 65, "64 levels");
    text_buffer deep = {0};
    text_buffer wide = {0};
    text_append(test_arena(), &deep, "- &0 x\n");
    text_append(test_arena(), &wide, "- &0 x\n");
    for (int i = 0; i < 70; i++) {
        text_append(test_arena(), &deep, "- &%d [*%d]\n", i + 1, i);
        text_append(test_arena(), &wide, "- &%d [*%d, *%d]\n", i + 1, i, i);
    }
    assert_refused(deep.items, 65, "64 levels");
    assert_refused(wide.items, 17, "expanding to 16 MiB");
}
