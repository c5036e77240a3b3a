/* The parsers of what describes a site. */
#include "base/guard.h"
#include "cluster/cluster.h"
#include "fuzz/targets.h"
#include "traces/cluster/kube/import.h"
#include "traces/cluster/slurm/import.h"

#include <stdio.h>
#include <string.h>

static void check_rebuilt(struct arena *arena, const struct cluster *cluster)
{
    fsim_error error;
    const struct cluster *again = cluster_build(arena, cluster->document, &error);
    ENSURE(again && again->nodes.count == cluster->nodes.count);
    ENSURE(cluster_gpu_count(again) == cluster_gpu_count(cluster));
}

void fuzz_cluster(const struct fuzz_input *input)
{
    fsim_error error = {0};
    const struct cluster *cluster =
        cluster_load(input->arena, fuzz_file(input, 0, "cluster.json"), &error);
    if (cluster)
        check_rebuilt(input->arena, cluster);
    else
        fuzz_check_refusal(&error);
}

void fuzz_kueue(const struct fuzz_input *input)
{
    fsim_error error = {0};
    text_list paths = text_split(input->arena, fuzz_file(input, 0, "kube.json"), ',');
    const struct cluster *cluster = kube_import(input->arena, &paths, &(settings){0}, &error);
    if (cluster)
        check_rebuilt(input->arena, cluster);
    else
        fuzz_check_refusal(&error);
}

/* An Include with a path would read this machine's files, and the result would not repeat. */
static bool includes_a_path(const char *text)
{
    for (const char *at = text; (at = strcasestr(at, "include")); at++)
        if (memchr(at, '/', strcspn(at, "\n")))
            return true;
    return false;
}

/* slurm.conf, gres.conf, two dumps, topology.conf and topology.yaml. */
void fuzz_slurm(const struct fuzz_input *input)
{
    static const char *const NAMES[] = {"slurm.conf", "gres.conf",     "dump.txt",
                                        "more.txt",   "topology.conf", "topology.yaml"};
    fsim_error error = {0};
    text_list paths = {0};
    text_list read = {0};
    for (int i = 0; i < (int)COUNT_OF(NAMES); i++) {
        if (includes_a_path(fuzz_part(input, i)))
            return;
        remove(NAMES[i]); /* an earlier input's, which could be included */
        if (!i || *fuzz_part(input, i))
            PUSH(input->arena, paths, fuzz_file(input, i, NAMES[i]));
    }
    const struct cluster *cluster =
        slurm_import(input->arena, &paths, &(settings){0}, &read, &error);
    if (cluster)
        check_rebuilt(input->arena, cluster);
    else
        fuzz_check_refusal(&error);
}
