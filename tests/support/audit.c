#include "support/audit.h"

#include "cluster/cluster.h"
#include "support/csv_file.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS = 8, MOST_FAULTS = 20 };

/* The legal first memory slices, by compute slices, stated apart from the program's own tables. */
struct geometry {
    unsigned starts;
    int width;
};

static const struct geometry GEOMETRY[CELLS] = {
    [1] = {0x7f, 1}, [2] = {0x15, 2}, [3] = {0x11, 4}, [4] = {0x01, 4}, [7] = {0x01, 8}};
static const struct geometry WIDE_1G = {0x55, 2};

/* A GPU is eight cells: a whole GPU or a share covers them all, and a slice its own. */
struct booking {
    int node;
    long device;
    double time, share; /* negative at an end */
    unsigned cells;
};

struct stretch {
    size_t row; /* its first in runs.csv */
    double gpus;
};

struct audit {
    const struct cluster *cluster;
    struct csv_file trace, jobs, runs;
    struct names *ids; /* numbered as the trace's rows */
    double from, to;
    const cJSON *policy;
    VECTOR(struct booking) bookings;
    text_list faults;
};

FSIM_PRINTF(2, 3)
static void fault(struct audit *audit, const char *format, ...)
{
    if (audit->faults.count == MOST_FAULTS)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(test_arena(), format, arguments);
    va_end(arguments);
    text_note(test_arena(), &audit->faults, "%s: %s", json_text(audit->policy, "label"), text);
}

static const char *optional_cell(const struct csv_file *file, size_t row, const char *column)
{
    return csv_has_column(file, column) ? csv_cell(file, row, column) : "";
}

static void check_stretch(struct audit *audit, struct stretch stretch, size_t job)
{
    const char *id = csv_cell(&audit->runs, stretch.row, "job_id");
    double start = csv_number(&audit->runs, stretch.row, "start");
    double asked = csv_number(&audit->trace, job, "gpus");
    bool sliced = *csv_cell(&audit->runs, stretch.row, "slice");
    const char *stack = json_text(audit->policy, "stack");
    const char *eligible = optional_cell(&audit->trace, job, "eligible");
    if (!(start >= csv_number(&audit->trace, job, "submit")) ||
        (*eligible && start < strtod(eligible, NULL)))
        fault(audit, "job %s starts before it arrives", id);
    if (!sliced && !(stack && strstr(stack, "rightsize")) && !(fabs(stretch.gpus - asked) <= 1e-6))
        fault(audit, "job %s holds %g of its %g GPUs at %.3f", id, stretch.gpus, asked, start);
    if (sliced && asked > 1 && !strstr(optional_cell(&audit->trace, job, "gpu_model"), "g."))
        fault(audit, "job %s asks for several GPUs and got a slice", id);
}

/* Gives, for each job of the trace, whether it ran. */
static bool *check_stretches(struct audit *audit)
{
    const struct csv_file *runs = &audit->runs;
    struct names *keys = names_create(test_arena());
    struct stretch *stretches = NEW_ARRAY(test_arena(), struct stretch, runs->rows.count);
    for (size_t row = runs->rows.count; row--;) {
        const char *key = arena_format(test_arena(), "%s %s %s", csv_cell(runs, row, "start"),
                                       csv_cell(runs, row, "end"), csv_cell(runs, row, "job_id"));
        struct stretch *stretch = &stretches[names_add(keys, key)];
        *stretch = (struct stretch){row, stretch->gpus + csv_number(runs, row, "gpus")};
    }
    bool *ran = NEW_ARRAY(test_arena(), bool, audit->trace.rows.count);
    for (int i = 0; i < names_count(keys); i++) {
        const char *id = csv_cell(runs, stretches[i].row, "job_id");
        int job = names_find(audit->ids, id);
        if (job < 0) {
            fault(audit, "job %s ran, and is not in the trace", id);
            continue;
        }
        ran[job] = true;
        check_stretch(audit, stretches[i], (size_t)job);
    }
    return ran;
}

static void check_jobs(struct audit *audit)
{
    const bool *ran = check_stretches(audit);
    if (audit->jobs.rows.count != audit->trace.rows.count)
        fault(audit, "%zu jobs out, %zu in", audit->jobs.rows.count, audit->trace.rows.count);
    for (size_t row = 0; row < audit->jobs.rows.count; row++) {
        const char *id = csv_cell(&audit->jobs, row, "job_id");
        const char *outcome = csv_cell(&audit->jobs, row, "outcome");
        int job = names_find(audit->ids, id);
        if (job < 0 || ran[job] == !strcmp(outcome, "never_started"))
            fault(audit, "job %s is %s, and runs.csv disagrees", id, outcome);
    }
}

static unsigned cells_of_slice(struct audit *audit, const char *slice, const fsim_node *node)
{
    const char *model = audit->cluster->models.items[node->model].name;
    const char *profile = arena_text_n(test_arena(), slice, strcspn(slice, "@"));
    bool wide = strstr("1g.20gb 1g.24gb 1g.35gb 1g.45gb", profile) ||
                (!strcmp(profile, "1g.10gb") && !strcmp(model, "A100-40"));
    struct geometry geometry = wide ? WIDE_1G : GEOMETRY[*slice % CELLS];
    int first = (unsigned char)slice[strlen(slice) - 1] % CELLS;
    if (!(geometry.starts >> first & 1))
        fault(audit, "%s is no legal position", slice);
    return ((1U << geometry.width) - 1) << first;
}

typedef VECTOR(long) device_list;

/* "0 1 2" or "0-2". */
static device_list devices_of(const char *text)
{
    device_list devices = {0};
    for (char *end; *text; text = end + (*end != '\0')) {
        long first = strtol(text, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        while (first <= last)
            PUSH(test_arena(), devices, first++);
    }
    return devices;
}

static void book(struct audit *audit, size_t row, int node_index)
{
    const struct csv_file *runs = &audit->runs;
    const fsim_node *node = &audit->cluster->nodes.items[node_index];
    const char *slice = csv_cell(runs, row, "slice");
    double gpus = csv_number(runs, row, "gpus");
    double start = csv_number(runs, row, "start");
    double end = csv_number(runs, row, "end");
    double share = *slice ? 1 : fmin(1, gpus);
    unsigned cells = *slice ? cells_of_slice(audit, slice, node) : ~0U;
    device_list devices = devices_of(csv_cell(runs, row, "devices"));
    bool matches = devices.count == (size_t)ceil(gpus - 1e-9);
    for (size_t i = 0; i < devices.count; i++) {
        long device = devices.items[i];
        matches &= device < node->gpus;
        if (end > start) {
            PUSH(test_arena(), audit->bookings,
                 (struct booking){node_index, device, start, share, cells});
            PUSH(test_arena(), audit->bookings,
                 (struct booking){node_index, device, end, -share, cells});
        }
    }
    if (!matches)
        fault(audit, "job %s: the devices '%s' do not match %g GPUs on %s",
              csv_cell(runs, row, "job_id"), csv_cell(runs, row, "devices"), gpus, node->name);
}

static int by_gpu_and_time(const void *first, const void *second)
{
    const struct booking *a = first;
    const struct booking *b = second;
    double differences[] = {a->node - b->node, (double)(a->device - b->device), a->time - b->time,
                            a->share - b->share};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static void check_bookings(struct audit *audit)
{
    audit->bookings.count = 0;
    for (size_t row = 0; row < audit->runs.rows.count; row++) {
        const char *name = csv_cell(&audit->runs, row, "node");
        int node = names_find(audit->cluster->node_names, name);
        if (node < 0)
            fault(audit, "the cluster has no node %s", name);
        else
            book(audit, row, node);
    }
    if (audit->bookings.count)
        qsort(audit->bookings.items, audit->bookings.count, sizeof(struct booking),
              by_gpu_and_time);
    double load[CELLS] = {0}; /* back at 0 after each GPU's last booking */
    for (size_t i = 0; i < audit->bookings.count; i++) {
        const struct booking *booking = &audit->bookings.items[i];
        for (int cell = 0; cell < CELLS; cell++) {
            load[cell] += booking->cells >> cell & 1 ? booking->share : 0;
            if (load[cell] > 1.0001)
                fault(audit, "%s GPU %ld is booked twice at %.3f",
                      audit->cluster->nodes.items[booking->node].name, booking->device,
                      booking->time);
        }
    }
}

static double hours_held(const struct audit *audit)
{
    double seconds = 0;
    for (size_t row = 0; row < audit->runs.rows.count; row++) {
        double from = fmax(audit->from, csv_number(&audit->runs, row, "start"));
        double to = fmin(audit->to, csv_number(&audit->runs, row, "end"));
        seconds += csv_number(&audit->runs, row, "gpus") * fmax(0, to - from);
    }
    return seconds / 3600;
}

static void check_ledger(struct audit *audit)
{
    double total = 0;
    double allocated = 0;
    const cJSON *ledger = json_get(audit->policy, "ledger");
    const cJSON *row;
    cJSON_ArrayForEach (row, ledger) {
        if (!cJSON_IsNumber(row) || row->valuedouble < -1e-9)
            fault(audit, "the ledger's %s is negative or no number", row->string);
        total += row->valuedouble;
        if (strcmp(row->string, "down") != 0 && !text_starts_with(row->string, "free_"))
            allocated += row->valuedouble;
    }
    double installed = (double)cluster_gpu_count(audit->cluster) * (audit->to - audit->from) / 3600;
    if (!(fabs(total - installed) <= 1e-6 * installed))
        fault(audit, "the ledger adds up to %.6f, not %.6f", total, installed);
    double held = hours_held(audit);
    if (!(fabs(allocated - held) <= fmax(1e-4 * held, 1e-6)))
        fault(audit, "the ledger has %.6f GPU-hours allocated, and runs.csv %.6f", allocated, held);
}

static struct csv_file policy_file(const struct audit *audit, const char *folder, const char *name)
{
    const char *label = json_text(audit->policy, "label");
    return parse_csv(read_file(arena_format(test_arena(), "%s/%s/%s", folder, label, name)));
}

text_list audit_faults(const char *trace, const char *cluster, const char *folder)
{
    fsim_error error;
    const cJSON *results =
        parse_json(read_file(arena_format(test_arena(), "%s/results.json", folder)));
    const cJSON *policies = json_get(results, "policies");
    struct audit audit = {.cluster = cluster_load(test_arena(), cluster, &error),
                          .trace = parse_csv(read_file(trace)),
                          .ids = names_create(test_arena()),
                          .from = json_number(json_get(results, "window"), "from"),
                          .to = json_number(json_get(results, "window"), "to")};
    ck_assert_msg(audit.cluster, "%s", error.cause);
    ck_assert_int_gt(cJSON_GetArraySize(policies), 0);
    for (size_t row = 0; row < audit.trace.rows.count; row++)
        names_add(audit.ids, csv_cell(&audit.trace, row, "job_id"));
    cJSON_ArrayForEach (audit.policy, policies) {
        audit.jobs = policy_file(&audit, folder, "jobs.csv");
        audit.runs = policy_file(&audit, folder, "runs.csv");
        check_jobs(&audit);
        check_bookings(&audit);
        check_ledger(&audit);
    }
    return audit.faults;
}

void assert_audit_passes(const char *trace, const char *cluster, const char *folder)
{
    text_list faults = audit_faults(trace, cluster, folder);
    ck_assert_msg(!faults.count, "%.1500s", text_join(test_arena(), &faults, "\n"));
}
