#include "support/test.h"

TEST(splitting_trims_and_respects_brackets)
{
    text_list parts = text_split(test_arena(), " a ,n[1,3],", ',');
    ck_assert_str_eq(text_join(test_arena(), &parts, "|"), "a|n[1,3]|");
}

TEST(a_note_is_made_once)
{
    text_list notes = {0};
    for (int i = 0; i < 4; i++)
        text_note(test_arena(), &notes, "note %d", i % 2);
    ck_assert_str_eq(text_join(test_arena(), &notes, "|"), "note 0|note 1");
}

TEST(stray_bytes_and_controls_are_escaped)
{
    ck_assert_str_eq(text_valid(test_arena(), "\xc3\xa9\t\xe9"), "\xc3\xa9\t\\xe9");
    ck_assert_str_eq(text_valid(test_arena(), "\xc0\xaf\xed\xa0\x80"), "\\xc0\\xaf\\xed\\xa0\\x80");
    ck_assert_str_eq(text_printable(test_arena(), "\033[2J\xc2\x9b"), "\\x1b[2J\\xc2\\x9b");
}

static const char KNOWN[] = "fifo fairshare backfill bestfit mig sjf n1 team-a gpus gpu_util "
                            "--top --replicas wait.p95 ledger.lost by_team.vision.wait.max";

static const char *const MISSES[][2] = {
    {"bakcfill", "backfill"},
    {"BESTFT", "bestfit"},
    {"fair-share", "fairshare"},
    {"fair", "fairshare"},
    {"backfilling", "backfill"},
    {"mgi", "mig"},
    {"mi", "mig"},
    {"N1", "n1"},
    {"gpu", "gpus"},
    {"num_gpus", "gpus"},
    {"util", "gpu_util"},
    {"team_a", "team-a"},
    {"--rep", "--replicas"},
    {"-replicas", "--replicas"},
    {"p95", "wait.p95"},
    {"wiat.p95", "wait.p95"},
    {"by_team.visoin.wait.max", "by_team.vision.wait.max"},
    {"", NULL},
    {"x", NULL},
    {"n2", NULL},
    {"edf", NULL},
    {"gang", NULL},
    {"migration", NULL},
    {"roundrobin", NULL},
    {"team-b", NULL},
    {"--foo", NULL},
    {"--verbose", NULL},
    {"ledger.foo", NULL},
    {"by_team.speech.wait.max", NULL},
};

TEST(only_a_near_miss_finds_a_name)
{
    text_list known = text_split(test_arena(), KNOWN, ' ');
    for (size_t i = 0; i < COUNT_OF(MISSES); i++)
        ck_assert_pstr_eq(text_nearest(MISSES[i][0], &known), MISSES[i][1]);
}

TEST(a_far_miss_gets_the_choices_if_they_are_few)
{
    fsim_error error;
    text_list known = text_split(test_arena(), "vision,,speech,vision", ',');
    text_unknown(&error, "team", "vison", &known);
    ck_assert_str_eq(error.remedy, "did you mean 'vision'?");
    text_unknown(&error, "team", "robots", &known);
    ck_assert_str_eq(error.cause, "unknown team 'robots'");
    ck_assert_str_eq(error.remedy, "give one of: vision, speech");
    for (int i = 0; i < 19; i++)
        PUSH(test_arena(), known, arena_format(test_arena(), "t%d", i));
    text_unknown(&error, "team", "robots", &known);
    ck_assert_str_eq(error.remedy, "");
    text_unknown(&error, "team", "robots", &(text_list){0});
    ck_assert_str_eq(error.remedy, "");
}

TEST(only_a_whole_word_is_among_others)
{
    static const char WORDS[] = "JobSet Job RayJob";
    ck_assert(text_is_among("JobSet", WORDS) && text_is_among("Job", WORDS));
    ck_assert(text_is_among("RayJob", WORDS));
    ck_assert(!text_is_among("Ray", WORDS) && !text_is_among("Set", WORDS));
    ck_assert(!text_is_among("job", WORDS) && !text_is_among("Job RayJob", WORDS));
    ck_assert(!text_is_among("", WORDS) && !text_is_among(NULL, WORDS));
}
