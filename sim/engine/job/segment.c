#include "engine/job/segment.h"

static fsim_time work_start_of(const struct job_record *job, const struct segment *segment)
{
    return time_max(job->work_start, segment->start);
}

fsim_time segments_time_at(const struct job_record *job, double position)
{
    const struct segment *segment = &job->segment;
    double wall_time = recording_wall_time(&job->recording, segment->pace, segment->from, position);
    if (!((double)work_start_of(job, segment) + wall_time < (double)SOMEDAY / 2))
        guard_refuse("the replay runs past the end of its clock",
                     "check the unit of the durations, and the cluster's speeds and slowdowns");
    return work_start_of(job, segment) + (fsim_time)(wall_time + 0.5);
}

double segments_position(const struct jobs *jobs, const struct job_record *job)
{
    const struct segment *segment = &job->segment;
    double worked = (double)time_max(jobs->clock->now - work_start_of(job, segment), 0);
    return recording_advance(&job->recording, segment->pace, segment->from, worked);
}

static void schedule(struct jobs *jobs, struct job_record *job, fsim_time time,
                     enum event_kind kind, int module)
{
    clock_push(jobs->clock, (struct event){time, 0, job, job_segment_number(job), (uint16_t)kind,
                                           (uint16_t)module});
}

static void schedule_end(struct jobs *jobs, struct job_record *job)
{
    fsim_time end = segments_time_at(job, (double)job->recording.length);
    fsim_time deadline = fsim_after(job->work_start, job->deadline);
    schedule(jobs, job, time_min(end, deadline), deadline < end ? EVENT_DEADLINE : EVENT_END, 0);
}

void segments_begin(struct jobs *jobs, struct job_record *job)
{
    job->segment = (struct segment){jobs->clock->now, job->saved, job->pace, job->info.held_gpus};
    job->past_segments.count = job->watches.count = 0;
    job->result.slowed |= job->pace.active > job->checkpointing * (1 + 1e-9);
    jobs->fleet.allocated += job->segment.gpus;
    schedule_end(jobs, job);
}

/* A span may have begun in an earlier segment: idle time goes at the same pace in all. */
static fsim_time idle_since(const struct job_record *job, const fsim_span *span)
{
    double from = fmax((double)span->from, job->saved);
    if (from >= job->segment.from)
        return segments_time_at(job, from);
    return work_start_of(job, &job->segment) - llround((job->segment.from - from) * job->pace.idle);
}

static void schedule_idle(struct jobs *jobs, struct job_record *job, struct idle_watch watch)
{
    const struct recorded_run *recording = &job->recording;
    for (size_t i = recording_span_after(recording, job->segment.from); i < recording->idle.count;
         i++) {
        const fsim_span *span = &recording->idle.spans[i];
        if (span->from >= recording->length)
            return;
        fsim_time due = fsim_after(idle_since(job, span), watch.length);
        if (due >= jobs->clock->now &&
            due < segments_time_at(job, (double)time_min(span->to, recording->length))) {
            schedule(jobs, job, due, EVENT_IDLE, watch.module);
            return;
        }
    }
}

void segments_watch_idle(struct jobs *jobs, struct job_record *job, struct idle_watch watch)
{
    if (jobs->modules->rate.count)
        PUSH(jobs->arena, job->watches, watch);
    schedule_idle(jobs, job, watch);
}

static void begin_next_segment(struct jobs *jobs, struct job_record *job, fsim_portion portion)
{
    struct segment next = {jobs->clock->now,
                           segments_position(jobs, job),
                           {job->pace.idle, job->pace.active * portion.stretch},
                           portion.gpus};
    if (next.gpus == job->segment.gpus && next.pace.active == job->segment.pace.active)
        return;
    if (job->segment.start < jobs->clock->now)
        PUSH(jobs->arena, job->past_segments, job->segment);
    jobs->fleet.allocated += next.gpus - job->segment.gpus;
    job->segment = next;
    job->changes_of_segment++;
    job->result.slowed |= portion.stretch > 1 + 1e-9;
    schedule_end(jobs, job);
    for (size_t i = 0; i < job->watches.count; i++)
        schedule_idle(jobs, job, job->watches.items[i]);
}

static void gather_tenants(struct jobs *jobs, const struct piece *share)
{
    const node_job_list *node_jobs = &jobs->plan->node_jobs[share->node];
    jobs->portions.count = 0;
    for (size_t i = 0; i < node_jobs->count; i++) {
        const struct node_job *node_job = &node_jobs->items[i];
        const fsim_job *job = &node_job->job->info;
        if (node_job->job->state == JOB_RUNNING && node_job->piece->part &&
            node_job->piece->device == share->device)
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

void segments_divide_gpu(struct jobs *jobs, const struct job_record *job)
{
    const struct piece *share = job->pieces.items;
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
        begin_next_segment(jobs, record_of(portions[i].job), portions[i]);
}

static void describe_segment(struct stretch *stretch, const struct job_record *job,
                             const struct segment *segment, struct segment next, double kept)
{
    stretch->start = segment->start;
    stretch->work_start = time_min(work_start_of(job, segment), next.start);
    stretch->end = next.start;
    stretch->gpus = segment->gpus;
    stretch->from = segment->from;
    stretch->to = next.from;
    stretch->kept = kept < segment->from ? segment->from : kept < next.from ? kept : next.from;
    stretch->pace = segment->pace;
}

void segments_report(struct jobs *jobs, const struct job_record *job, enum ending ending,
                     double reached, double kept)
{
    struct stretch stretch = {
        .job = &job->info,
        .ending = ending,
        .pieces = job->pieces.items,
        .piece_count = job->pieces.count,
        .devices = jobs->resources->devices.gpus ? job->grant.devices.items : NULL,
        .recording = job->recording,
        .spread = job->spread * job->checkpointing,
        .checkpointing = job->checkpointing,
        .kernel_scale = job->option ? job->option->kernel_scale : 1,
        .stall_saved = job->stall_saved,
    };
    const struct segment *segments = job->past_segments.items;
    stretch.continues = true;
    for (size_t i = 0; i < job->past_segments.count; i++) {
        describe_segment(&stretch, job, &segments[i],
                         i + 1 < job->past_segments.count ? segments[i + 1] : job->segment, kept);
        OBSERVE(jobs, stretch, &stretch);
    }
    stretch.continues = false;
    describe_segment(&stretch, job, &job->segment, (struct segment){jobs->clock->now, reached},
                     kept);
    OBSERVE(jobs, stretch, &stretch);
}
