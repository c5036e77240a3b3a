/* Writing what kubectl would print. JSON is given here with single quotes. */
#ifndef TESTS_SUPPORT_KUBE_SITE_H
#define TESTS_SUPPORT_KUBE_SITE_H

#include "cluster/cluster.h"
#include "support/series.h"

#define A100 "'nvidia.com/gpu.product':'NVIDIA-A100-SXM4-80GB'"
#define H100 "'nvidia.com/gpu.product':'NVIDIA-H100-80GB-HBM3'"
#define EIGHT "'nvidia.com/gpu':'8'"

/* `metadata` follows the name, and begins with a comma. */
void add_object(const char *kind, const char *name, const char *metadata, const char *rest);
void add_node(const char *name, const char *labels, const char *resources);
void add_local_queue(const char *space, const char *queue);

/* A flavor's quota of GPUs. `amounts` is the nominal quota, and then any limits. */
const char *grant(const char *flavor, const char *amounts);

/* `rest` is more of the spec, and begins with a comma. */
void add_quota(const char *kind, const char *name, const char *grants, const char *rest);
void add_queue(const char *name, const char *amounts, const char *rest);

/* Writes the objects so far as one List, and forgets them. */
void write_objects(const char *path);

/* Each does that to site.json. The first leaves cluster.json, and the command's standard error in
 * `said`. */
const struct cluster *import_site(void);
void assert_site_refused(const char *part);

#define ASSERT_TODAY(cluster, stack)                                                               \
    ck_assert_str_eq(settings_text(&(cluster)->policies, "today"), stack)

#endif
