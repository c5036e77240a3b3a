#include "reference/dice.h"

#include <limits.h>

const char SCENARIO_HEADER[] =
    "submit,eligible,duration,time_limit,gpus,nodes,gpu_model,cpus,mem_gb,partition,user,team,"
    "qos,class,priority,preemptible,checkpoint,node_list,gpu_util,sm_active,gpu_mem_gb,idle,"
    "gpus_used,io_wait,cpu_util,constraint,required_node_list,excluded_node_list,switches,"
    "switch_wait,segment_size,nice,reservation,job_id,start,state,previous_attempt,queued_until,"
    "name,dependency,array_job,array_throttle,partitions,starts_with";

static void choose_features(struct dice *dice)
{
    dice->tick = chance(dice, 60) ? 60 : 1;
    dice->nodes = chance(dice, 2) ? between(dice, 65, 70) : between(dice, 1, 7);
    dice->node_gpus = dice->nodes > 7 ? 1 : chance(dice, 5) ? 20 : 1 << between(dice, 1, 3);
    dice->levels = between(dice, 0, 2);
    dice->uneven = chance(dice, 35);
    dice->models = chance(dice, 30);
    dice->speeds = dice->models && chance(dice, 40);
    dice->cpus = chance(dice, 35);
    dice->imported = chance(dice, 20);
    dice->partitions = dice->imported || chance(dice, 30);
    dice->walls = dice->partitions && !dice->imported && chance(dice, 55);
    dice->limited = chance(dice, dice->imported ? 70 : 15);
    dice->carved = chance(dice, 15);
    dice->shares = chance(dice, 35);
    dice->gangs = chance(dice, 70);
    dice->unlimited = chance(dice, 25);
    dice->overfull = chance(dice, 10);
    dice->attempts = chance(dice, 30);
    dice->confined = chance(dice, dice->imported ? 60 : 20);
    dice->lists = dice->partitions && chance(dice, 50);
    dice->linked = !dice->attempts && chance(dice, 45);
}

/* gpus, nodes and gpu_model. */
static void say_size(struct dice *dice)
{
    int most = dice->nodes > 7 ? 24 : dice->node_gpus * (dice->gangs ? 3 : 1);
    int gpus = between(dice, 1, chance(dice, 50) ? 2 : most < 30 ? most : 30);
    if (dice->carved && chance(dice, 20)) {
        say_one(dice, ",", "1,|1,|1,|2,|3,|2,2");
        say_one(dice, ",", "1g.5gb|2g.10gb|3g.20gb");
        return;
    }
    if (dice->shares && chance(dice, 40))
        say_one(dice, ",", "0.25,|0.5,|0.5,|0.3,|0.75,");
    else if (dice->cpus && chance(dice, 10))
        say_one(dice, ",", "0,|0,|0,2");
    else if (dice->gangs && chance(dice, 25))
        SAY(dice, ",%d,%d", gpus, between(dice, 1, gpus < 4 ? gpus : 4));
    else
        SAY(dice, ",%d,", chance(dice, 30) ? 1 : gpus);
    say_cell(dice, dice->models ? 35 : 0, "A100-40|A30|V100|V100/A30");
}

/* Gives the idle share of the job, in percent and rounded up. */
static int draw_idle(struct dice *dice, int duration, text_buffer *spans)
{
    int idle = 0;
    text_append(dice->arena, spans, "%s", "");
    for (int to = 0; chance(dice, 55);) {
        int from = to + (to ? dice->tick : 0) + draw_time(dice, 8);
        to = from + dice->tick + draw_time(dice, 15);
        to = to < duration ? to : duration;
        if (from >= to)
            break;
        text_append(dice->arena, spans, "%s%d-%d", spans->count ? ";" : "", from, to);
        idle += to - from;
    }
    return idle ? (100 * idle + duration - 1) / duration : 0;
}

static void say_use(struct dice *dice, int duration, bool has_gpus)
{
    text_buffer spans = {0};
    int idle = draw_idle(dice, duration, &spans);
    int util = chance(dice, 10) ? 0 : between(dice, 0, dice->overfull ? 100 : 100 - idle);
    if (chance(dice, 85))
        SAY(dice, ",%d,%d", util, between(dice, 0, util));
    else
        SAY(dice, ",,");
    say_cell(dice, 85, "2|4|4|8|15|30");
    SAY(dice, ",%s", spans.items);
    say_cell(dice, has_gpus ? 20 : 0, "0|1");
    say_cell(dice, 30, "10|60");
    say_cell(dice, 30, "20|90");
}

/* partition, user, team and qos. */
static void say_owner(struct dice *dice)
{
    const char *team = one_of(dice, "a|a|b|b|c|d");
    if (dice->walls)
        SAY(dice, ",%s", *team == 'a' || (*team == 'b' && chance(dice, 8)) ? "p" : "q");
    else
        say_cell(dice, dice->partitions ? 90 : 0, "p|q");
    dice->in_p |= dice->text.items[dice->text.count - 1] == 'p';
    dice->in_q |= dice->text.items[dice->text.count - 1] == 'q';
    say_cell(dice, 100, "u|v|w");
    SAY(dice, ",%s", team);
    say_cell(dice, dice->limited ? 70 : 0, "x|y|z");
}

/* From constraint to reservation. No node has the feature z. */
static void say_confinement(struct dice *dice)
{
    static const char *const CONSTRAINTS[] = {"f", "f&g", "f|z", "[f|g]", "[f|g]", "g*2"};
    int percent = dice->confined ? 10 : 0;
    bool is_constrained = chance(dice, 3 * percent);
    SAY(dice, ",%s",
        is_constrained ? CONSTRAINTS[between(dice, 0, COUNT_OF(CONSTRAINTS) - 1)] : "");
    say_cell(dice, percent, "n0|n1|n[1-3]");
    say_cell(dice, percent, "n0|n[1-2]");
    say_cell(dice, 3 * percent, "1|1|2");
    say_cell(dice, 3 * percent, "0|60|600");
    say_cell(dice, percent, "1|2|2");
    say_cell(dice, percent, "2|500|20000|-3");
    say_cell(dice, 2 * percent, "r0|r0|r1");
}

/* job_id, start, state and previous_attempt. A row may be the next attempt of any earlier one. */
static void say_attempt(struct dice *dice, int submit, int arrival, bool ran)
{
    int row = dice->rows++;
    SAY(dice, ",j%d", row);
    if (!dice->attempts) {
        SAY(dice, ",");
        if (dice->linked && ran && chance(dice, 80))
            SAY(dice, "%d", arrival + draw_time(dice, 20));
        say_cell(dice, dice->linked && ran ? 90 : 0, "COMPLETED|COMPLETED|FAILED");
        SAY(dice, ",");
        return;
    }
    SAY(dice, ",%d", arrival + draw_time(dice, 3));
    say_cell(dice, 100, "PREEMPTED|REQUEUED|NODE_FAIL|COMPLETED");
    SAY(dice, ",");
    int previous = between(dice, 0, row);
    if (previous < row && dice->open_since[previous] < submit) {
        SAY(dice, "j%d", previous);
        dice->open_since[previous] = INT_MAX;
    }
    dice->open_since[row] = submit;
}

/* Of an earlier job, or of an array that is complete. */
static void say_term(struct dice *dice)
{
    const char *type = one_of(dice, "after|afterany|afterok|afterok|afternotok|singleton");
    int row = between(dice, dice->rows > 8 ? dice->rows - 8 : 0, dice->rows - 2);
    bool whole = dice->array_of[row] && dice->array_of[row] != dice->array_of[dice->rows - 1] &&
                 chance(dice, 60);
    SAY(dice, "%s", type);
    if (strcmp(type, "singleton") != 0)
        SAY(dice, ":%c%d", whole ? 'a' : 'j', whole ? dice->array_of[row] : row);
    say_maybe(dice, strcmp(type, "after") ? 0 : 50, "+", "1|7");
}

/* From queued_until to array_throttle. */
static void say_links(struct dice *dice, int arrival, bool ran)
{
    SAY(dice, ",");
    if (!ran)
        SAY(dice, "%d", arrival + draw_time(dice, 30));
    say_cell(dice, dice->linked ? 60 : 0, "m|n");
    SAY(dice, ",\"");
    const char *joint = one_of(dice, ",|?");
    for (int terms = 0; dice->linked && dice->rows > 1 && terms < 3 && chance(dice, 35); terms++) {
        SAY(dice, "%s", terms ? joint : "");
        say_term(dice);
    }
    int array = dice->array_of[dice->rows - 1];
    SAY(dice, "\",");
    if (array)
        SAY(dice, "a%d,%d", array, array % 3);
    else
        SAY(dice, ",");
}

static const char *draw_row(struct dice *dice, int submit)
{
    int duration = chance(dice, 5) ? 0 : draw_time(dice, chance(dice, 30) ? 60 : 15);
    int arrival = submit + (chance(dice, 8) ? draw_time(dice, 10) : 0);
    SAY(dice, "%d,", submit);
    if (arrival > submit)
        SAY(dice, "%d", arrival);
    bool ran = !dice->linked || chance(dice, 80);
    SAY(dice, ",%d,", ran ? duration : 0);
    if (!dice->unlimited || chance(dice, 60))
        SAY(dice, "%d",
            (chance(dice, 5) ? 0 : duration) + dice->tick * !duration +
                (chance(dice, 30) ? 0 : dice->tick + draw_time(dice, 30)));
    size_t size_at = dice->text.count;
    say_size(dice);
    bool has_gpus = !text_starts_with(dice->text.items + size_at, ",0,");
    say_cell(dice, dice->cpus ? 85 : 0, "1|2|4|6|12|20");
    say_cell(dice, dice->cpus ? 40 : 0, "8|30|70");
    say_owner(dice);
    say_cell(dice, 100, "batch|batch|batch|interactive|interactive|serving");
    say_cell(dice, 50, "-1|1|2");
    say_cell(dice, 8, "false");
    say_cell(dice, 40, "60|300");
    say_cell(dice, dice->nodes > 3 ? 15 : 0, "n[0-1]|n[1-3]|n[2-3]");
    if (ran)
        say_use(dice, duration, has_gpus);
    else
        SAY(dice, ",,,,,,,");
    say_confinement(dice);
    say_attempt(dice, submit, arrival, ran);
    say_links(dice, arrival, ran);
    say_cell(dice, dice->lists ? 30 : 0, "\"p,q\"|\"q,p\"");
    SAY(dice, ",");
    return take_text(dice);
}

/* Makes some neighbours the components of one job. */
static void tie_rows(struct dice *dice, text_list *rows)
{
    for (size_t first = 0, size; first + 3 <= rows->count; first += size) {
        size = chance(dice, 15) ? (size_t)between(dice, 2, 3) : 1;
        for (size_t i = first; size > 1 && i < first + size; i++)
            rows->items[i] = arena_format(dice->arena, "%sparty%zu", rows->items[i], first);
    }
}

struct scenario scenario_draw(struct arena *arena, enum scenario_kind kind, uint64_t seed)
{
    struct dice dice = {arena, random_create(arena, seed, 0)};
    choose_features(&dice);
    struct scenario scenario = {dice_draw_cluster(&dice)};
    int gap = between(&dice, 1, 5);
    int jobs = between(&dice, 5, MOST_ROWS);
    for (int clock = 600; dice.rows < jobs; clock += draw_time(&dice, gap)) {
        int submit = clock - (chance(&dice, 5) ? 300 : 0);
        int tasks = dice.linked && chance(&dice, 20) ? between(&dice, 2, 6) : 0;
        int array = tasks ? dice.rows + 1 : 0;
        do {
            dice.array_of[dice.rows] = array;
            const char *row = draw_row(&dice, submit);
            PUSH(arena, scenario.rows, row);
        } while (--tasks > 0 && dice.rows < jobs);
    }
    scenario.modules = dice_draw_stack(&dice);
    /* A linked job may be due before the first `eligible`, and the plain replay has no warm start.
     */
    scenario.whole_window = chance(&dice, 60) || dice.linked;
    scenario.cut_overruns = chance(&dice, 20);
    scenario.conserves_busy = !dice.speeds && !dice.overfull && !scenario.cut_overruns;
    if (kind == ANY_MODULES)
        dice_add_other_modules(&dice, &scenario);
    if (kind == ANY_MODULES && chance(&dice, 15))
        tie_rows(&dice, &scenario.rows);
    return scenario;
}
