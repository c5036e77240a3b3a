/* What each release stored, with `store`, against this version. See docs/compatibility.md. */
#include "support/test.h"

static const char *const RELEASES[] = {"1.0", "1.1"};

#define TEST_RELEASES(name) TEST_ROUNDS(name, COUNT_OF(RELEASES))

static void fetch(int release)
{
    run_ok("cp -r '%s/%s/.' . && chmod -R u+w .", source_path("tests/compatibility"),
           RELEASES[release]);
}

TEST(both_libraries_export_just_what_the_header_declares)
{
    const char *declared =
        run_ok("sed -n 's/^FSIM_EXPORT.*\\(fsim_[a-z_]*\\)(.*/\\1/p' '%s' | sort",
               source_path("include/fleetsim/fleetsim.h"));
    const char *list = "--defined-only | awk 'NF == 3 { print $3 }' | sort";
    ASSERT_HOLDS(declared, "fsim_compare\n");
    ck_assert_str_eq(run_ok("nm -D '%s' %s", build_path("libfleetsim.so"), list), declared);
    ck_assert_str_eq(run_ok("nm -g '%s' %s", build_path("libfleetsim.a"), list), declared);
}

TEST_RELEASES(no_symbol_option_module_or_default_is_gone)
{
    fetch(round);
    ck_assert_str_eq(run_ok("sh '%s' '%s' | LC_ALL=C comm -13 - surface.txt",
                            source_path("tests/compatibility/surface"), BUILD_FOLDER),
                     "");
}

static const char *preprocess(const char *folder, const char *flags)
{
    return run_ok("printf '#include <fleetsim/%%s.h>\\n' fleetsim policy | %s -I'%s' -E -x c - %s",
                  COMPILER, folder, flags);
}

/* Without spaces, and each with its semicolon or its function's body. */
static text_list declarations_in(const char *folder)
{
    const char *text = preprocess(folder, "-P | tr -d ' \\n'");
    text_list declarations = {0};
    int depth = 0;
    bool is_function = false;
    for (const char *at = text; *at; at++) {
        if (*at == '{' && !depth)
            is_function = at > text && at[-1] == ')';
        depth += (*at == '{') - (*at == '}');
        if (depth || !(*at == ';' || (*at == '}' && is_function)))
            continue;
        PUSH(test_arena(), declarations, arena_text_n(test_arena(), text, (size_t)(at + 1 - text)));
        text = at + 1;
    }
    return declarations;
}

/* Plug-ins and programs hold these by value or in arrays, so their sizes are fixed. */
static bool is_closed(const char *tail)
{
    return strstr("}fsim_error;}fsim_span;}fsim_portion;}fsim_cost;", tail);
}

static bool is_kept_by(const char *earlier, const char *later)
{
    const char *tail = strrchr(earlier, '}');
    if (!strcmp(earlier, later) || !tail || is_closed(tail))
        return !strcmp(earlier, later);
    size_t head = (size_t)(tail - earlier);
    return !strncmp(earlier, later, head) && text_ends_with(later, tail) &&
           (strchr(";,", tail[-1]) || later[head] == ',');
}

TEST(a_declaration_may_grow_only_at_its_end)
{
    ck_assert(is_kept_by("struct{inta;}x;", "struct{inta;intb;}x;"));
    ck_assert(is_kept_by("enum{A}x;", "enum{A,B}x;"));
    ck_assert(!is_kept_by("struct{inta;}x;", "struct{intb;inta;}x;"));
    ck_assert(!is_kept_by("enum{A}x;", "enum{A=1}x;"));
    ck_assert(!is_kept_by("struct{inta;}fsim_span;", "struct{inta;intb;}fsim_span;"));
}

TEST_RELEASES(the_headers_have_only_grown)
{
    fetch(round);
    text_list earlier = declarations_in(".");
    text_list later = declarations_in(source_path("include"));
    ck_assert_uint_gt(earlier.count, 50);
    for (size_t i = 0; i < earlier.count; i++) {
        bool kept = false;
        for (size_t j = 0; j < later.count; j++)
            kept |= is_kept_by(earlier.items[i], later.items[j]);
        ck_assert_msg(kept, "this has changed: %.1000s", earlier.items[i]);
    }
    const char *macros = "-dM | grep 'define FSIM_' | grep -v FSIM_VERSION";
    write_file("earlier", preprocess(".", macros));
    write_file("later", preprocess(source_path("include"), macros));
    ck_assert_str_eq(run_shell("grep -vxFf later earlier").out, "");
}

TEST_RELEASES(a_plugin_and_a_program_of_its_headers_still_work)
{
    fetch(round);
    run_ok("%s -I. -shared -fPIC -o daycap.so daycap.c", COMPILER);
    write_file("two.csv", "submit,duration,gpus\n36000,100,1\n36000,100,1\n");
    const cJSON *results = parse_json(run_ok(
        "fleetsim compare two.csv -c cluster.json --plugin daycap.so -p daycap:gpus=1 --json"));
    const cJSON *policy = cJSON_GetArrayItem(json_get(results, "policies"), 0);
    ASSERT_NEAR(json_number(json_get(policy, "wait"), "max"), 100);
    run_ok("B='%s'; %s -I. -o waits waits.c -L\"$B\" -Wl,-rpath,\"$B\" -lfleetsim", BUILD_FOLDER,
           COMPILER);
    ck_assert_str_eq(run_ok("./waits two.csv cluster.json fifo"), "fifo: 0 s\n");
}

TEST_RELEASES(its_trace_is_read_as_it_was_written)
{
    fetch(round);
    run_ok("columns=$(head -n 1 trace.csv | tr , '\\n' | wc -l)\n"
           "fleetsim convert trace.csv | cut -d, -f\"1-$columns\" | cmp - trace.csv >&2");
}

TEST_RELEASES(its_clusters_results_and_baseline_open)
{
    fetch(round);
    write_file("one.csv", "submit,duration,gpus\n0,100,1\n");
    run_ok("fleetsim compare one.csv -c slurm-cluster.json -p today");
    run_ok("fleetsim compare one.csv -c full-cluster.json -p today");
    run_ok("fleetsim explain output/results \"$(sed -n '2s/,.*//p' trace.csv)\"");
    run_ok("fleetsim check output/results --baseline output/baseline.json --tolerance 0%%");
}

/* Lists may differ in length. */
static void assert_keys_kept(const cJSON *earlier, const cJSON *later, const char *path)
{
    if (cJSON_IsNull(earlier) || cJSON_IsNull(later))
        return;
    ck_assert_msg(
        later && (earlier->type == later->type || (cJSON_IsBool(earlier) && cJSON_IsBool(later))),
        "%s is gone or of another type", path);
    for (const cJSON *item = earlier->child, *peer = later->child; item && (item->string || peer);
         item = item->next, peer = peer ? peer->next : NULL)
        assert_keys_kept(
            item, item->string ? json_get(later, item->string) : peer,
            arena_format(test_arena(), "%s.%s", path, item->string ? item->string : "*"));
}

static text_list stored(const char *pattern)
{
    return text_split(test_arena(), run_ok("cd output && echo %s", pattern), ' ');
}

static const char *text_in(const char *folder, const char *file)
{
    return read_file(arena_format(test_arena(), "%s/%s", folder, file));
}

TEST_RELEASES(its_commands_give_every_key_and_column_that_they_gave)
{
    fetch(round);
    run_ok("sh commands new");
    text_list documents = stored("*.json */*.json");
    ck_assert_uint_ge(documents.count, 10);
    for (size_t i = 0; i < documents.count; i++) {
        const cJSON *later = parse_json(text_in("new", documents.items[i]));
        ck_assert_msg(json_number(later, "format") >= 1 && json_text(later, "version"), "%s",
                      documents.items[i]);
        assert_keys_kept(parse_json(text_in("output", documents.items[i])), later,
                         documents.items[i]);
    }
    run_ok("cd output && for table in */*.csv */plan/*.csv; do\n"
           "  head -n 1 ../new/$table | tr , '\\n' >../later\n"
           "  ! head -n 1 $table | tr , '\\n' | grep -vxFf ../later >&2 || exit\n"
           "done");
    run_ok("cd output && for table in */plan/jobs.csv */plan/runs.csv; do\n"
           "  case $(head -n 1 ../new/$table), in \"$(head -n 1 $table),\"*) ;; *) exit 1 ;; esac\n"
           "done");
    /* A mended model may move the figures, but the baseline must be accepted as comparable. */
    ck_assert_int_le(run_shell("fleetsim check new/results --baseline output/baseline.json").status,
                     1);
}

TEST(built_in_modules_leave_names_with_a_dash_or_an_underscore_to_users)
{
    ck_assert_str_eq(run_ok("fleetsim policies | sed -n '/^[a-z0-9]*[-_]/p'"), "");
}
