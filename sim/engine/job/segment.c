#include "engine/job/segment.h"

#include "engine/state.h"

static fsim_time work_start_of(const struct task *task, const struct leg *leg)
{
    return time_max(task->work_start, leg->start);
}

fsim_time legs_time_at(const struct task *task, double position)
{
    const struct leg *leg = &task->leg;
    double wall_time = course_wall_time(&task->course, leg->pace, leg->from, position);
    if (!((double)work_start_of(task, leg) + wall_time < (double)SOMEDAY / 2))
        guard_refuse("the replay runs past the end of its clock",
                     "check the unit of the durations, and the cluster's speeds and slowdowns");
    return work_start_of(task, leg) + (fsim_time)(wall_time + 0.5);
}

double legs_position(const struct replay *replay, const struct task *task)
{
    const struct leg *leg = &task->leg;
    double worked = (double)time_max(replay->now - work_start_of(task, leg), 0);
    return course_advance(&task->course, leg->pace, leg->from, worked);
}

static void schedule(struct replay *replay, struct task *task, fsim_time time, enum event_kind kind,
                     int module)
{
    events_push(&replay->events, (struct event){time, 0, task, task_leg_number(task),
                                                (uint16_t)kind, (uint16_t)module});
}

static void schedule_end(struct replay *replay, struct task *task)
{
    fsim_time end = legs_time_at(task, (double)task->course.length);
    fsim_time deadline = fsim_after(task->work_start, task->deadline);
    schedule(replay, task, time_min(end, deadline), deadline < end ? EVENT_DEADLINE : EVENT_END, 0);
}

void legs_begin(struct replay *replay, struct task *task)
{
    task->leg = (struct leg){replay->now, task->saved, task->pace, task->job.held_gpus};
    task->past_legs.count = task->watches.count = 0;
    task->result.slowed |= task->pace.active > task->checkpointing * (1 + 1e-9);
    replay->fleet.allocated += task->leg.gpus;
    schedule_end(replay, task);
}

/* A span may have begun in an earlier leg: idle time goes at the same pace in all. */
static fsim_time idle_since(const struct task *task, const fsim_span *span)
{
    double from = fmax((double)span->from, task->saved);
    if (from >= task->leg.from)
        return legs_time_at(task, from);
    return work_start_of(task, &task->leg) - llround((task->leg.from - from) * task->pace.idle);
}

static void schedule_idle(struct replay *replay, struct task *task, struct idle_watch watch)
{
    const struct course *course = &task->course;
    for (size_t i = course_span_after(course, task->leg.from); i < course->idle.count; i++) {
        const fsim_span *span = &course->idle.spans[i];
        if (span->from >= course->length)
            return;
        fsim_time due = fsim_after(idle_since(task, span), watch.length);
        if (due >= replay->now &&
            due < legs_time_at(task, (double)time_min(span->to, course->length))) {
            schedule(replay, task, due, EVENT_IDLE, watch.module);
            return;
        }
    }
}

void legs_watch_idle(struct replay *replay, struct task *task, struct idle_watch watch)
{
    if (replay->modules.rate.count)
        PUSH(replay->arena, task->watches, watch);
    schedule_idle(replay, task, watch);
}

static void begin_next_leg(struct replay *replay, struct task *task, fsim_portion portion)
{
    struct leg next = {replay->now,
                       legs_position(replay, task),
                       {task->pace.idle, task->pace.active * portion.stretch},
                       portion.gpus};
    if (next.gpus == task->leg.gpus && next.pace.active == task->leg.pace.active)
        return;
    if (task->leg.start < replay->now)
        PUSH(replay->arena, task->past_legs, task->leg);
    replay->fleet.allocated += next.gpus - task->leg.gpus;
    task->leg = next;
    task->changes_of_leg++;
    task->result.slowed |= portion.stretch > 1 + 1e-9;
    schedule_end(replay, task);
    for (size_t i = 0; i < task->watches.count; i++)
        schedule_idle(replay, task, task->watches.items[i]);
}

static void gather_tenants(struct replay *replay, const struct piece *share)
{
    const resident_list *residents = &replay->residents[share->node];
    replay->portions.count = 0;
    for (size_t i = 0; i < residents->count; i++) {
        const struct resident *resident = &residents->items[i];
        const fsim_job *job = &resident->task->job;
        if (resident->task->state == TASK_RUNNING && resident->piece->part &&
            resident->piece->device == share->device)
            PUSH(replay->arena, replay->portions, (fsim_portion){job, job->held_gpus, 1});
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

void legs_divide_gpu(struct replay *replay, const struct task *task)
{
    const struct piece *share = task->pieces.items;
    if (!share->part || share->profile)
        return;
    gather_tenants(replay, share);
    fsim_portion *portions = replay->portions.items;
    size_t count = replay->portions.count;
    for (size_t i = 0; count && i < replay->modules.rate.count; i++) {
        const struct module *module = replay->modules.rate.each[i];
        module->hooks->rate(module->self, portions, count);
        if (!are_legal(portions, count))
            module_fault(module, "divided a GPU in an impossible way");
    }
    for (size_t i = 0; i < count; i++)
        begin_next_leg(replay, task_of(portions[i].job), portions[i]);
}

static void describe_leg(struct stretch *stretch, const struct task *task, const struct leg *leg,
                         struct leg next, double kept)
{
    stretch->start = leg->start;
    stretch->work_start = time_min(work_start_of(task, leg), next.start);
    stretch->end = next.start;
    stretch->gpus = leg->gpus;
    stretch->from = leg->from;
    stretch->to = next.from;
    stretch->kept = kept < leg->from ? leg->from : kept < next.from ? kept : next.from;
    stretch->pace = leg->pace;
}

void legs_report(struct replay *replay, const struct task *task, enum ending ending, double reached,
                 double kept)
{
    struct stretch stretch = {
        .job = &task->job,
        .ending = ending,
        .pieces = task->pieces.items,
        .piece_count = task->pieces.count,
        .devices = replay->devices.gpus ? task->devices.items : NULL,
        .course = task->course,
        .spread = task->spread * task->checkpointing,
        .kernel_scale = task->option ? task->option->kernel_scale : 1,
        .stall_saved = task->stall_saved,
    };
    const struct leg *legs = task->past_legs.items;
    stretch.continues = true;
    for (size_t i = 0; i < task->past_legs.count; i++) {
        describe_leg(&stretch, task, &legs[i],
                     i + 1 < task->past_legs.count ? legs[i + 1] : task->leg, kept);
        OBSERVE(replay, stretch, &stretch);
    }
    stretch.continues = false;
    describe_leg(&stretch, task, &task->leg, (struct leg){replay->now, reached}, kept);
    OBSERVE(replay, stretch, &stretch);
}
