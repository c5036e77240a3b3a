#include "policies/mig/suit.h"

#include <math.h>

bool suit_measure(const struct suiting *suiting, const fsim_job *job, struct appetite *appetite)
{
    if (!job->gpus || job->gpus > FSIM_GPU || job->nodes > 1 || job->names_slice)
        return false;
    const fsim_usage *usage = suiting->host->usage(suiting->host, job);
    appetite->memory_gb = usage->gpu_mem_gb * (1 + suiting->headroom);
    appetite->in_kernels = fsim_while_active(usage->gpu_util, usage->active, 1);
    appetite->width = fsim_while_active(usage->signal, usage->active, appetite->in_kernels);
    appetite->width *= (double)job->gpus / (double)FSIM_GPU;
    return !isnan(usage->gpu_mem_gb);
}

double suit_stretch(const struct suiting *suiting, const struct appetite *appetite,
                    const fsim_profile *profile)
{
    const double rounding = 1e-9;
    double fraction = (double)profile->fraction / (double)FSIM_GPU;
    double stretch = 1 + fmax(appetite->width / fraction - appetite->in_kernels, 0);
    bool suits = profile->fraction < FSIM_GPU &&
                 appetite->memory_gb <= profile->memory_gb + rounding &&
                 stretch <= suiting->max_slowdown + rounding;
    return suits ? stretch : 0;
}

unsigned suit_profiles(const struct suiting *suiting, const struct appetite *appetite,
                       const fsim_model *model)
{
    unsigned profiles = 0;
    for (int i = 0; i < model->profile_count; i++)
        if (suit_stretch(suiting, appetite, model->profiles[i]) > 0)
            profiles |= 1U << i;
    return profiles;
}
