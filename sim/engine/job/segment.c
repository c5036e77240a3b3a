#include "engine/job/segment.h"


static fsim_time work_start_of(const struct task *task, const struct segment *segment)
{
    return time_max(task->work_start, segment->start);
}

fsim_time segments_time_at(const struct task *task, double position)
{
    const struct segment *segment = &task->segment;
    double wall_time = course_wall_time(&task->course, segment->pace, segment->from, position);
    if (!((double)work_start_of(task, segment) + wall_time < (double)SOMEDAY / 2))
        guard_refuse("the replay runs past the end of its clock",
                     "check the unit of the durations, and the cluster's speeds and slowdowns");
    return work_start_of(task, segment) + (fsim_time)(wall_time + 0.5);
}

double segments_position(const struct jobs *jobs, const struct task *task)
{
    const struct segment *segment = &task->segment;
    double worked = (double)time_max(jobs->clock->now - work_start_of(task, segment), 0);
    return course_advance(&task->course, segment->pace, segment->from, worked);
}

static void schedule(struct jobs *jobs, struct task *task, fsim_time time, enum event_kind kind,
                     int module)
{
    clock_push(jobs->clock, (struct event){time, 0, task, task_segment_number(task),
                                                (uint16_t)kind, (uint16_t)module});
}

static void schedule_end(struct jobs *jobs, struct task *task)
{
    fsim_time end = segments_time_at(task, (double)task->course.length);
    fsim_time deadline = fsim_after(task->work_start, task->deadline);
    schedule(jobs, task, time_min(end, deadline), deadline < end ? EVENT_DEADLINE : EVENT_END, 0);
}

void segments_begin(struct jobs *jobs, struct task *task)
{
    task->segment = (struct segment){jobs->clock->now, task->saved, task->pace, task->job.held_gpus};
    task->past_segments.count = task->watches.count = 0;
    task->result.slowed |= task->pace.active > task->checkpointing * (1 + 1e-9);
    jobs->fleet.allocated += task->segment.gpus;
    schedule_end(jobs, task);
}

/* A span may have begun in an earlier segment: idle time goes at the same pace in all. */
static fsim_time idle_since(const struct task *task, const fsim_span *span)
{
    double from = fmax((double)span->from, task->saved);
    if (from >= task->segment.from)
        return segments_time_at(task, from);
    return work_start_of(task, &task->segment) -
           llround((task->segment.from - from) * task->pace.idle);
}

static void schedule_idle(struct jobs *jobs, struct task *task, struct idle_watch watch)
{
    const struct course *course = &task->course;
    for (size_t i = course_span_after(course, task->segment.from); i < course->idle.count; i++) {
        const fsim_span *span = &course->idle.spans[i];
        if (span->from >= course->length)
            return;
        fsim_time due = fsim_after(idle_since(task, span), watch.length);
        if (due >= jobs->clock->now &&
            due < segments_time_at(task, (double)time_min(span->to, course->length))) {
            schedule(jobs, task, due, EVENT_IDLE, watch.module);
            return;
        }
    }
}

void segments_watch_idle(struct jobs *jobs, struct task *task, struct idle_watch watch)
{
    if (jobs->modules->rate.count)
        PUSH(jobs->arena, task->watches, watch);
    schedule_idle(jobs, task, watch);
}

static void begin_next_segment(struct jobs *jobs, struct task *task, fsim_portion portion)
{
    struct segment next = {jobs->clock->now,
                           segments_position(jobs, task),
                           {task->pace.idle, task->pace.active * portion.stretch},
                           portion.gpus};
    if (next.gpus == task->segment.gpus && next.pace.active == task->segment.pace.active)
        return;
    if (task->segment.start < jobs->clock->now)
        PUSH(jobs->arena, task->past_segments, task->segment);
    jobs->fleet.allocated += next.gpus - task->segment.gpus;
    task->segment = next;
    task->changes_of_segment++;
    task->result.slowed |= portion.stretch > 1 + 1e-9;
    schedule_end(jobs, task);
    for (size_t i = 0; i < task->watches.count; i++)
        schedule_idle(jobs, task, task->watches.items[i]);
}

static void gather_tenants(struct jobs *jobs, const struct piece *share)
{
    const resident_list *residents = &jobs->plan->residents[share->node];
    jobs->portions.count = 0;
    for (size_t i = 0; i < residents->count; i++) {
        const struct resident *resident = &residents->items[i];
        const fsim_job *job = &resident->task->job;
        if (resident->task->state == TASK_RUNNING && resident->piece->part &&
            resident->piece->device == share->device)
            PUSH(jobs->arena, jobs->portions, (fsim_portion){job, job->held_gpus, 1});
    }
}

static bool are_legal(const fsim_portion *portions, size_t count)
{
    fsim_gpus left = FSIM_GPU;
    for (size_t i = 0; i < count; i++) {
        if (portions[i].gpus < 0 || portions[i].gpus > left ||
            !(portions[i].stretch > 0 && portions[i].stretch < 1e6))
            return false;
        left -= portions[i].gpus;
    }
    return true;
}

void segments_divide_gpu(struct jobs *jobs, const struct task *task)
{
    const struct piece *share = task->pieces.items;
    if (!share->part || share->profile)
        return;
    gather_tenants(jobs, share);
    fsim_portion *portions = jobs->portions.items;
    size_t count = jobs->portions.count;
    for (size_t i = 0; count && i < jobs->modules->rate.count; i++) {
        const struct module *module = jobs->modules->rate.each[i];
        module->hooks->rate(module->self, portions, count);
        if (!are_legal(portions, count))
            module_fault(module, "divided a GPU in an impossible way");
    }
    for (size_t i = 0; i < count; i++)
        begin_next_segment(jobs, task_of(portions[i].job), portions[i]);
}

static void describe_segment(struct stretch *stretch, const struct task *task,
                             const struct segment *segment, struct segment next, double kept)
{
    stretch->start = segment->start;
    stretch->work_start = time_min(work_start_of(task, segment), next.start);
    stretch->end = next.start;
    stretch->gpus = segment->gpus;
    stretch->from = segment->from;
    stretch->to = next.from;
    stretch->kept = kept < segment->from ? segment->from : kept < next.from ? kept : next.from;
    stretch->pace = segment->pace;
}

void segments_report(struct jobs *jobs, const struct task *task, enum ending ending,
                     double reached, double kept)
{
    struct stretch stretch = {
        .job = &task->job,
        .ending = ending,
        .pieces = task->pieces.items,
        .piece_count = task->pieces.count,
        .devices = jobs->resources->devices.gpus ? task->grant.devices.items : NULL,
        .course = task->course,
        .spread = task->spread * task->checkpointing,
        .kernel_scale = task->option ? task->option->kernel_scale : 1,
        .stall_saved = task->stall_saved,
    };
    const struct segment *segments = task->past_segments.items;
    stretch.continues = true;
    for (size_t i = 0; i < task->past_segments.count; i++) {
        describe_segment(&stretch, task, &segments[i],
                         i + 1 < task->past_segments.count ? segments[i + 1] : task->segment, kept);
        OBSERVE(jobs, stretch, &stretch);
    }
    stretch.continues = false;
    describe_segment(&stretch, task, &task->segment, (struct segment){jobs->clock->now, reached}, kept);
    OBSERVE(jobs, stretch, &stretch);
}
