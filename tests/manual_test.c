/* The README and docs/ against the program: their commands, and the files that they link to. */
#include "support/test.h"

#include <ctype.h>
#include <unistd.h>

/* Of README.md and every page, a line for each command in code, with its continuations joined. */
static text_list commands(void)
{
    const char *lines = run_ok("cd '%s' && cat README.md docs/*.md docs/policies/*.md | "
                               "awk '/^ *```/ { fenced = !fenced } fenced || /^    /' | "
                               "sed -e :a -e '/\\\\$/{N;s/\\\\\\n//;ba' -e '}' | "
                               "sed -nE 's/^ *(\\$ )?(fleetsim [a-z-]+ +)/\\2/p'",
                               source_path("."));
    text_list found = text_split(test_arena(), lines, '\n');
    found.count -= !*found.items[found.count - 1];
    return found;
}

static struct outcome run_in(const char *folder, const char *prelude, const char *command)
{
    write_file("command.sh", arena_format(test_arena(), "%s\n%s\n", prelude, command));
    return run_shell("cd %s && GITHUB_STEP_SUMMARY=summary.md sh ../command.sh", folder);
}

TEST(every_command_and_option_exists)
{
    text_list all = commands();
    ck_assert_uint_ge(all.count, 50);
    run_ok("mkdir empty");
    for (size_t i = 0; i < all.count; i++) {
        struct outcome ran =
            run_in("empty", "seed=1; fleetsim() { command fleetsim \"$@\" --help; }", all.items[i]);
        ck_assert_msg(!ran.status, "%s: %s", all.items[i], ran.err);
    }
}

/* Commands on `inputs` run in the folder that `preparation` fills, unless they need more. */
static const struct {
    const char *inputs, *preparation;
    size_t least;
} SITES[] = {
    {" jobs.csv ", "fleetsim generate --days 8 --gpus 32 --load 0.7 -o . && mv trace.csv jobs.csv",
     8},
    {" sacct.txt",
     "cp -r \"$RECORDING\" site && gzip -dc site/sacct.txt.gz >sacct.txt && "
     "fleetsim import-slurm site -o cluster.json",
     10},
};

static bool needs_more(const char *command)
{
    static const char *const OTHERS[] = {"--usage", "--plugin", "validate jobs.csv", "pooled.json",
                                         "walled.json"};
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        if (strstr(command, OTHERS[i]))
            return true;
    return false;
}

TEST_ROUNDS(the_commands_run_on_a_small_site, COUNT_OF(SITES))
{
    text_list all = commands();
    size_t count = 0;
    run_ok("mkdir work && cd work && RECORDING='%s' && %s",
           source_path("tests/slurm/recordings/fairshare"), SITES[round].preparation);
    for (size_t i = 0; i < all.count; i++) {
        if (!strstr(all.items[i], SITES[round].inputs) || needs_more(all.items[i]))
            continue;
        bool may_miss = strstr(all.items[i], "--target");
        const char *quicker =
            may_miss ? "fleetsim() { command fleetsim \"$@\" --replicas 0; }" : "";
        struct outcome ran = run_in("work", quicker, all.items[i]);
        ck_assert_msg(!ran.status || (may_miss && ran.status == 1), "%s: %s", all.items[i],
                      ran.err);
        count++;
    }
    ck_assert_uint_ge(count, SITES[round].least);
}

/* GitHub keeps a heading's letters, digits, '_' and '-', and turns each space into '-'. */
static const char *anchor_of(const char *heading)
{
    text_buffer anchor = {0};
    for (const char *at = heading + strspn(heading, "# "); *at; at++)
        if (isalnum((unsigned char)*at) || strchr(" _-", *at))
            text_append(test_arena(), &anchor, "%c", *at == ' ' ? '-' : tolower(*at));
    return anchor.count ? anchor.items : "";
}

/* `target` is a path from the top of the tree, perhaps with an #anchor. */
static bool leads_somewhere(const char *target)
{
    text_list parts = text_split(test_arena(), target, '#');
    const char *path = source_path(parts.items[0]);
    if (access(path, F_OK))
        return false;
    if (parts.count == 1)
        return true;
    text_list lines = text_split(test_arena(), read_file(path), '\n');
    bool in_code = false;
    for (size_t i = 0; i < lines.count; i++) {
        in_code ^= text_starts_with(lines.items[i], "```");
        if (!in_code && *lines.items[i] == '#' &&
            !strcmp(anchor_of(lines.items[i]), parts.items[1]))
            return true;
    }
    return false;
}

/* Each line that `search` prints is a file, a colon, and a target that the file names. */
static void assert_no_broken_link(const char *search, size_t least)
{
    text_list links =
        text_split(test_arena(), run_ok("cd '%s' && %s", source_path("."), search), '\n');
    text_list broken = {0};
    ck_assert_uint_ge(links.count, least);
    for (size_t i = 0; i < links.count; i++)
        if (*links.items[i] && !leads_somewhere(strchr(links.items[i], ':') + 1))
            PUSH(test_arena(), broken, links.items[i]);
    ck_assert_msg(!broken.count, "%.1500s", text_join(test_arena(), &broken, "\n"));
}

TEST(every_link_leads_to_a_file_and_a_heading)
{
    ck_assert(leads_somewhere("docs/validate.md#--json"));
    ck_assert(!leads_somewhere("docs/validate.md#json"));
    assert_no_broken_link("grep -oE '\\]\\([^):]+\\)' README.md docs/*.md docs/policies/*.md | "
                          "sed -E 's|^(.*):..(#.*).$|\\1:\\1\\2|; "
                          "s|^((.*/)?[^/]*):\\]\\((.*).$|\\1:\\2\\3|' | sort -u",
                          300);
}

TEST(every_page_that_the_source_names_exists)
{
    assert_no_broken_link("grep -rIoE 'docs/[[:alnum:]/_.#-]*[[:alnum:]]' "
                          "sim policies traces include docs/man",
                          20);
}
