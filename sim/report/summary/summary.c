#include "report/delta.h"
#include "report/labels.h"
#include "report/summary/writer.h"

const char ANSWER_NOW[] = "As things stand";
const char ANSWER_BEYOND[] = "Beyond scheduling";

static double installed_hours(const struct answer_writer *writer)
{
    return writer->ranking.baseline->installed_gpu_hours;
}

static struct number_text share_of(const struct answer_writer *writer, double hours)
{
    return quantity_text(UNIT_SHARE, hours / installed_hours(writer));
}

static void say_use(struct answer_writer *writer)
{
    const struct policy_result *baseline = writer->ranking.baseline;
    if (baseline->figures[HEADLINE_ALLOCATION] == 0) {
        answer_say(writer, ANSWER_NOW, "No job holds a %s in the window.", writer->unit);
        return;
    }
    double busy = versus_figure(baseline, HEADLINE_UTILIZATION);
    answer_say(writer, ANSWER_NOW, "Of the installed %s time, %s is held by jobs under %s%s",
               writer->unit, headline_text(baseline, HEADLINE_ALLOCATION).text,
               answer_label(writer->arena, baseline),
               isnan(busy) ? ". How much of that is busy was not measured."
                           : arena_format(writer->arena, ", and %s%s is busy.",
                                          versus_partly_measured(baseline) ? "at least " : "",
                                          quantity_text(UNIT_SHARE, busy).text));
}

static void say_idle(struct answer_writer *writer, const double *ledger)
{
    static const char *const HOLDERS[ALLOCATED_ROWS] = {
        [LEDGER_IDLE_INTERACTIVE] = "by interactive sessions",
        [LEDGER_IDLE_UNUSED_GPUS] = "on GPUs that their jobs never touch",
        [LEDGER_IDLE_DATA_WAIT] = "waiting for data",
        [LEDGER_IDLE_OTHER] = "within running batch jobs"};
    text_list holders = {0};
    for (int row = 0; row < ALLOCATED_ROWS; row++)
        if (HOLDERS[row] && ledger[row] > NOTABLE * installed_hours(writer))
            text_note(writer->arena, &holders, "%s %s", share_of(writer, ledger[row]).text,
                      HOLDERS[row]);
    if (holders.count)
        answer_say(writer, ANSWER_NOW, "Held but idle%s: %s.",
                   versus_partly_measured(writer->ranking.baseline) ? ", at least" : "",
                   list_in_words(writer->arena, &holders));
}

static void say_free(struct answer_writer *writer, const double *ledger)
{
    static const char *const BARRIERS[REASON_COUNT] = {
        "behind a quota", "too little for the jobs that wait", "in another partition or model",
        "fragmented", "behind the order of the queue"};
    double free = 0;
    int largest = 0;
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        free += ledger[REASON_ROWS[reason]];
        if (ledger[REASON_ROWS[reason]] > ledger[REASON_ROWS[largest]])
            largest = reason;
    }
    if (free > NOTABLE * installed_hours(writer))
        answer_say(writer, ANSWER_NOW,
                   "Another %s stands free while jobs wait; the largest part of that is %s.",
                   share_of(writer, free).text, BARRIERS[largest]);
}

static void say_beyond(struct answer_writer *writer, const double *ledger)
{
    double within = ledger[LEDGER_IDLE_DATA_WAIT] + ledger[LEDGER_IDLE_OTHER];
    double serving = ledger[LEDGER_IDLE_SERVING];
    if (within > NOTABLE * installed_hours(writer))
        answer_say(writer, ANSWER_BEYOND,
                   "Batch jobs hold %s of the installed time idle%s. That is no measure of "
                   "what a change would win back.",
                   share_of(writer, within).text,
                   ledger[LEDGER_IDLE_DATA_WAIT] > 0 ? ", in data stalls and other pauses"
                                                     : " while they run");
    if (serving > NOTABLE * installed_hours(writer))
        answer_say(writer, ANSWER_BEYOND,
                   "Serving headroom (%s) is there by design, and is not waste.",
                   share_of(writer, serving).text);
}

const char *answer_setting(const struct answer_writer *writer)
{
    const struct preamble *about = writer->about;
    double in_window = writer->ranking.baseline->jobs[COUNT_TOTAL];
    return arena_format(writer->arena, "A replay of %s on %s%s%s %s.",
                        quantity_of(writer->arena, UNIT_COUNT, about->trace.replayed_jobs, "job"),
                        quantity_of(writer->arena, UNIT_COUNT, about->cluster.gpus, about->unit),
                        about->cluster.inferred ? " (inferred from the trace)" : "",
                        in_window < about->trace.replayed_jobs
                            ? arena_format(writer->arena,
                                           ". The figures cover the window, with %s of them,",
                                           quantity_text(UNIT_COUNT, in_window).text)
                            : ",",
                        answer_period(writer->arena, about->window));
}

struct answer answer_of_comparison(struct arena *arena, const struct results *results)
{
    struct answer_writer writer = answer_begin(arena, results->about);
    writer.results = results;
    writer.ranking = ranking_make(arena, results);
    const double *ledger = writer.ranking.baseline->ledger;
    writer.answer.headline = answer_headline(&writer);
    writer.answer.setting = answer_setting(&writer);
    if (installed_hours(&writer) > 0) {
        say_use(&writer);
        say_idle(&writer, ledger);
        say_free(&writer, ledger);
        answer_coverage(&writer, ANSWER_NOW);
    }
    answer_changes(&writer);
    answer_caveats(&writer);
    say_beyond(&writer, ledger);
    return writer.answer;
}
