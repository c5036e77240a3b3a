#include "reference/dice.h"

/* The first is always an A100-40, for a static layout to carve. */
static void say_node(struct dice *dice, int index)
{
    const char *model = index && dice->models ? one_of(dice, "A100-40|A30|V100") : "A100-40";
    int gpus = dice->node_gpus - (dice->uneven ? between(dice, 0, 2) % dice->node_gpus : 0);
    dice->unfloored += gpus;
    dice->unfloored_a100s += strcmp(model, "A100-40") ? 0 : gpus;
    SAY(dice, "%s{\"names\": \"n%d\", \"model\": \"%s\", \"gpus\": %d", index ? ",\n  " : "", index,
        model, gpus);
    say_maybe(dice, dice->cpus ? 90 : 0, ", \"cpus\": ", "8|16|16|32");
    say_maybe(dice, dice->cpus ? 50 : 0, ", \"mem_gb\": ", "64|100");
    say_maybe(dice,
              dice->walls        ? 100
              : dice->partitions ? 80
                                 : 0,
              ", \"partitions\": ",
              dice->walls      ? "[\"p\"]|[\"p\"]|[\"q\"]|[\"q\"]|[\"unused\"]|[\"p\", \"q\"]"
              : dice->imported ? "[\"p\"]|[\"p\", \"q\"]"
                               : "[\"p\"]|[\"q\"]|[\"p\", \"q\"]");
    if (dice->carved && index && !strcmp(model, "A100-40"))
        say_maybe(dice, 40, ", \"mig\": ",
                  "[\"4g.20gb\", \"3g.20gb\"]|[\"3g.20gb\", \"2g.10gb\", \"1g.5gb\", \"1g.5gb\"]");
    say_maybe(dice, dice->confined ? 90 : 0, ", \"features\": ", "\"f\"|\"g\"|\"f,g\"");
    int rack = between(dice, 0, 3);
    if (dice->levels == 1)
        SAY(dice, ", \"location\": [\"r%d\"]", rack);
    else if (dice->levels == 2)
        SAY(dice, ", \"location\": [\"pod%d\", \"r%d\"]", rack / 2, rack);
    SAY(dice, "}");
}

/* Those of a team, a user, a partition or a QOS. */
static void say_limits(struct dice *dice, int percent)
{
    static const char *const SCOPES[] = {"per_job", "per_user", "per_team", "total"};
    const char *comma = "";
    if (!dice->limited || !chance(dice, percent))
        return;
    SAY(dice, ", \"limits\": {");
    for (size_t i = 0; i < COUNT_OF(SCOPES); i++) {
        if (!chance(dice, i ? 50 : 15))
            continue;
        SAY(dice, "%s\"%s\": {", comma, SCOPES[i]);
        if (i && chance(dice, 55))
            SAY(dice, "\"jobs\": %d", between(dice, 1, 4));
        else if (chance(dice, 60))
            SAY(dice, "\"gpus\": %d", between(dice, 1, 3 * dice->node_gpus));
        else
            say_one(dice, "",
                    "\"gpus:A100-40\": 2|\"gpus:A100-40\": 6, \"gpus\": 8|\"nodes\": 2|\"nodes\": "
                    "3|\"cpus\": 16|\"mem_gb\": 75");
        SAY(dice, "}");
        comma = ", ";
    }
    if (chance(dice, 25))
        SAY(dice, "%s\"wall\": %d", comma, 60 * between(dice, 5, 40));
    SAY(dice, "}");
}

static void say_users(struct dice *dice)
{
    if (!chance(dice, dice->limited ? 50 : 10))
        return;
    say_one(dice,
            ", \"users\": [{\"name\": ", "\"u\", \"shares\": 3|\"v\"|\"z\", \"usage_hours\": 1");
    say_limits(dice, 80);
    SAY(dice, "}]");
}

static void say_team(struct dice *dice, int index, bool nested, bool by_model)
{
    int most = dice->nodes * dice->node_gpus / 3 + 1;
    SAY(dice, "%s{\"name\": \"%c\"", index ? ",\n  " : "", 'a' + index);
    if (nested && index && chance(dice, 60))
        SAY(dice, ", \"parent\": \"%c\"", 'a' + between(dice, 0, index - 1));
    int *unfloored = by_model ? &dice->unfloored_a100s : &dice->unfloored;
    int floor = chance(dice, 80) ? between(dice, 1, most + 1) : 0;
    floor = floor < *unfloored ? floor : *unfloored;
    *unfloored -= floor;
    SAY(dice, by_model ? ", \"floor\": {\"A100-40\": %d}" : ", \"floor\": %d", floor);
    if (!by_model && chance(dice, 20))
        SAY(dice, ", \"borrow_limit\": %d", between(dice, 0, 2 * most));
    if (!by_model && chance(dice, 15))
        SAY(dice, ", \"lend_limit\": %d", between(dice, 0, 2));
    say_maybe(dice, 10, ", \"serving\": ", "true");
    say_maybe(dice, 50, ", \"shares\": ", "0|1|2|3|5");
    say_maybe(dice, 15, ", \"usage_hours\": ", "0.5|2");
    say_users(dice);
    say_limits(dice, 55);
    SAY(dice, "}");
}

/* The trace names a third QOS, which the file does not describe. */
static void say_partitions_and_qos(struct dice *dice)
{
    for (int i = 0; dice->partitions && i < 2; i++) {
        SAY(dice, "%s{\"name\": \"%c\"", i ? ",\n  " : ",\n \"partitions\": [", 'p' + i);
        say_maybe(dice, 15, ", \"down\": ", "true");
        say_maybe(dice, 60, ", \"tier\": ", "0|2|3");
        say_maybe(dice, dice->limited ? 70 : 0, ", \"qos\": ", "\"x\"|\"y\"");
        say_limits(dice, 20);
        SAY(dice, "}%s", i ? "]" : "");
    }
    for (int i = 0; dice->limited && i < 2; i++) {
        SAY(dice, "%s{\"name\": \"%c\"", i ? ",\n  " : ",\n \"qos\": [", 'x' + i);
        say_maybe(dice, 45, ", \"over_partition\": ", "true");
        say_maybe(dice, 30, ", \"over_partition_", "wall\": true|nodes\": true");
        say_limits(dice, 75);
        SAY(dice, "}%s", i ? "]" : "");
    }
}

static void say_levels(struct dice *dice)
{
    if (dice->levels)
        SAY(dice, ",\n \"levels\": [%s\"rack\"]", dice->levels == 2 ? "\"pod\", " : "");
    if (!chance(dice, 60))
        return;
    say_one(dice, ",\n \"slowdown\": {\"node\": ", "1|1.1|1.25");
    say_maybe(dice, dice->levels ? 100 : 0, ", \"rack\": ", "1.25|1.5");
    say_maybe(dice, dice->levels == 2 ? 100 : 0, ", \"pod\": ", "1.5|2");
    SAY(dice, "}");
}

static void say_period(struct dice *dice)
{
    int from = draw_time(dice, 90);
    int first = between(dice, 0, dice->nodes - 1);
    int last = chance(dice, 60) ? first : between(dice, first, dice->nodes - 1);
    SAY(dice, "{\"nodes\": \"n[%d-%d]\", \"from\": %d, \"to\": %d", first, last, from,
        from + dice->tick + draw_time(dice, 40));
}

static void say_calendar(struct dice *dice)
{
    for (int left = chance(dice, 20) ? between(dice, 1, 4) : 0, i = 0; left--; i++) {
        SAY(dice, "%s", i ? ", " : ",\n \"outages\": [");
        say_period(dice);
        say_maybe(dice, 70, ", ", "\"planned\": true|\"drain\": true");
        SAY(dice, "}%s", left ? "" : "]");
    }
    for (int left = chance(dice, dice->confined ? 50 : 12) ? between(dice, 1, 2) : 0, i = 0; left--;
         i++) {
        SAY(dice, "%s", i ? ", " : ",\n \"reservations\": [");
        say_period(dice);
        SAY(dice, ", \"name\": \"r%d\"", i);
        say_maybe(dice, 50, ", \"teams\": ", "[\"a\"]");
        say_maybe(dice, 50, ", \"users\": ", "[\"u\", \"v\"]");
        say_maybe(dice, dice->confined ? 25 : 90, ", \"magnetic\": ", "true");
        say_maybe(dice, 40, ", ", "\"needs_both\": true|\"flex\": true");
        say_maybe(dice, 40, ", \"release_after\": ", "60|300");
        SAY(dice, "}%s", left ? "" : "]");
    }
    say_maybe(dice, dice->nodes > 7 ? 0 : 12, ",\n \"failures\": {\"per_1000_node_days\": ",
              "3000, \"repair\": 600}|8000, \"repair\": 60}");
}

const char *dice_draw_cluster(struct dice *dice)
{
    bool nested = chance(dice, dice->limited ? 50 : 30);
    bool by_model = dice->models && chance(dice, 30);
    SAY(dice, "{\"nodes\": [");
    for (int i = 0; i < dice->nodes; i++)
        say_node(dice, i);
    SAY(dice, "],\n \"teams\": [");
    for (int i = 0, teams = between(dice, 2, 5); i < teams; i++)
        say_team(dice, i, nested, by_model);
    SAY(dice, "]");
    say_partitions_and_qos(dice);
    say_levels(dice);
    say_calendar(dice);
    say_maybe(dice, dice->confined ? 40 : 0, ",\n \"max_switch_wait\": ", "0|1200|\"never\"");
    say_maybe(dice, 50, ",\n \"restart_cost\": ", "7|60");
    SAY(dice, ",\n \"models\": {\"A30\": {\"price_per_hour\": 1, \"speed\": 1}, \"A100-40\": "
              "{\"price_per_hour\": 2");
    say_maybe(dice, dice->speeds ? 100 : 0, ", \"speed\": ", "2|0.8");
    SAY(dice, "}}");
    SAY(dice, "}");
    return take_text(dice);
}
