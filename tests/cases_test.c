/* Runs each worked case of tests/cases against the program; FLEETSIM_CASES may give another glob.
 *
 * A case is a comment, and then sections that `--- NAME` opens. `run` holds the arguments, `expect`
 * the checks, and any other section is an input file. `compare` is given `-o out`. The checks:
 *
 *   LABEL job ID COLUMN = VALUE    a cell of out/LABEL/jobs.csv
 *   LABEL PATH = VALUE             a dotted path in that policy's part of results.json
 *   . PATH = VALUE                 a dotted path from the top of results.json
 *   row ID COLUMN = VALUE          a cell of the CSV on standard output
 *   exit = N                       the exit status, which is otherwise 0
 *   stderr ~ TEXT                  standard error holds TEXT, in any letter case; also stdout, and
 * !~
 *
 * `>=`, `<=` or `!=` may stand for `=`.
 */
#include "base/number.h"
#include "study/results/figures.h"
#include "support/csv_file.h"
#include "support/test.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>

struct worked_case {
    const char *name;
    text_list arguments, checks;
    struct outcome outcome;
};

static glob_t paths;

static int find_cases(void)
{
    const char *pattern = getenv("FLEETSIM_CASES");
    glob(pattern ? pattern : SOURCE_FOLDER "/tests/cases/*.case", GLOB_NOCHECK, NULL, &paths);
    return (int)paths.gl_pathc;
}

static text_list split(const char *text, const char *separators)
{
    text_list parts = {0};
    char *rest = arena_text(test_arena(), text);
    for (const char *part; (part = strtok_r(rest, separators, &rest));)
        PUSH(test_arena(), parts, part);
    return parts;
}

static void take_section(struct worked_case *worked, const char *name, const char *body)
{
    if (!strcmp(name, "run"))
        worked->arguments = split(body, "\n");
    else if (!strcmp(name, "expect"))
        worked->checks = split(body, "\n");
    else
        write_file(name, body);
}

static struct worked_case unpack(const char *path)
{
    struct arena *arena = test_arena();
    struct worked_case worked = {.name = basename(path)};
    const char *at = strstr(arena_format(arena, "\n%s", read_file(path)), "\n--- ");
    while (at) {
        const char *name = at + strlen("\n--- ");
        const char *body = strchrnul(name, '\n');
        at = strstr(body, "\n--- ");
        size_t length = at ? (size_t)(at - body) : strlen(body + (*body != 0));
        take_section(&worked, text_trim(arena_text_n(arena, name, (size_t)(body - name))),
                     arena_text_n(arena, body + 1, length));
    }
    ck_assert_msg(worked.arguments.count && worked.checks.count, "%s lacks a section", path);
    return worked;
}

static const char *cell_of(const char *text, const char *job, const char *column)
{
    struct csv_file file = parse_csv(text);
    text_list header = file.header;
    for (size_t row = 0; row < file.rows.count; row++)
        for (size_t i = 0; i < header.count; i++)
            if (!strcmp(header.items[i], column) && !strcmp(csv_cell(&file, row, "job_id"), job))
                return csv_cell(&file, row, column);
    return "nothing";
}

static const cJSON *part_for(const cJSON *results, const char *label)
{
    const cJSON *policies = json_get(results, "policies");
    const cJSON *policy;
    cJSON_ArrayForEach (policy, policies)
        if (!strcmp(json_text(policy, "label"), label))
            return policy;
    return strcmp(label, ".") ? NULL : results;
}

static const char *result_of(const char *label, const char *path)
{
    const cJSON *item = figure_at(part_for(parse_json(read_file("out/results.json")), label), path);
    if (!item)
        return "nothing";
    return cJSON_IsString(item) ? item->valuestring : json_print(test_arena(), item);
}

static const char *look_up(const struct worked_case *worked, const char *subject)
{
    text_list parts = split(subject, " ");
    const char *const *words = parts.items;
    if (parts.count == 2)
        return result_of(words[0], words[1]);
    if (parts.count == 3 && !strcmp(words[0], "row"))
        return cell_of(worked->outcome.out, words[1], words[2]);
    ck_assert_msg(parts.count == 4, "%s: cannot read the check '%s'", worked->name, subject);
    return cell_of(read_file(arena_format(test_arena(), "out/%s/jobs.csv", words[0])), words[2],
                   words[3]);
}

/* `relation` is the sign before the `=`, if there is one. */
static bool holds(const char *got, char relation, const char *wanted)
{
    double a;
    double b;
    bool numbers = number_parse(got, &a) && number_parse(wanted, &b);
    bool same =
        numbers ? fabs(a - b) <= fmax(1e-3, 1e-7 * fmax(fabs(a), fabs(b))) : !strcmp(got, wanted);
    if (relation == '<' || relation == '>')
        return numbers && (same || (a < b) == (relation == '<'));
    return same != (relation == '!');
}

static void check_text(const struct worked_case *worked, const char *line, char *check)
{
    const char *stream =
        text_starts_with(check, "stdout") ? worked->outcome.out : worked->outcome.err;
    text_list words = split(stream, " \n");
    const char *printed = text_join(test_arena(), &words, " ");
    char *sign = strchr(check, '~');
    ck_assert_msg(sign && !strcasestr(printed, text_trim(sign + 1)) == (sign[-1] == '!'),
                  "%s: %s: got %.1000s", worked->name, line, printed);
}

static void check_line(const struct worked_case *worked, const char *line)
{
    const char *comment = *line == '#' ? line : strstr(line, " #");
    char *check = text_trim(
        arena_text_n(test_arena(), line, comment ? (size_t)(comment - line) : strlen(line)));
    if (text_starts_with(check, "stderr") || text_starts_with(check, "stdout")) {
        check_text(worked, line, check);
    } else if (*check && !text_starts_with(check, "exit")) {
        size_t length = strcspn(check, "<>!=");
        const char *got = look_up(worked, arena_text_n(test_arena(), check, length));
        char *equals = strchr(check, '=');
        ck_assert_msg(equals && holds(got, check[length], text_trim(equals + 1)),
                      "%s: %s: got %.500s", worked->name, line, got);
    }
}

static long wanted_status(const struct worked_case *worked)
{
    for (size_t i = 0; i < worked->checks.count; i++)
        if (text_starts_with(worked->checks.items[i], "exit"))
            return strtol(strpbrk(worked->checks.items[i], "0123456789"), NULL, 10);
    return 0;
}

/* A bound such as wait.p95<=1h may stand without quotes. */
static const char *without_redirections(const char *arguments)
{
    text_buffer out = {0};
    bool quoted = false;
    for (const char *at = arguments; *at; at++) {
        quoted ^= *at == '\'' || *at == '"';
        text_append(test_arena(), &out, "%s%c", !quoted && strchr("<>", *at) ? "\\" : "", *at);
    }
    return out.items;
}

TEST_ROUNDS(worked_cases, find_cases())
{
    struct worked_case worked = unpack(paths.gl_pathv[round]);
    const char *arguments = without_redirections(text_join(test_arena(), &worked.arguments, " "));
    worked.outcome = run_shell("set -f; fleetsim %s%s", arguments,
                               text_starts_with(arguments, "compare") ? " -o out" : "");
    ck_assert_msg(worked.outcome.status == wanted_status(&worked), "%s: exit status %d: %.500s",
                  worked.name, worked.outcome.status, worked.outcome.err);
    for (size_t i = 0; i < worked.checks.count; i++)
        check_line(&worked, worked.checks.items[i]);
}
