#include "support/kube_site.h"

static text_list items;

void add_object(const char *kind, const char *name, const char *metadata, const char *rest)
{
    PUSH(test_arena(), items,
         arena_format(test_arena(), "{'kind':'%s','metadata':{'name':'%s'%s},%s}", kind, name,
                      metadata, rest));
}

void add_node(const char *name, const char *labels, const char *resources)
{
    add_object("Node", name, arena_format(test_arena(), ",'labels':{%s}", labels),
               arena_format(test_arena(), "'status':{'allocatable':{%s}}", resources));
}

void add_local_queue(const char *space, const char *queue)
{
    add_object("LocalQueue", queue, arena_format(test_arena(), ",'namespace':'%s'", space),
               arena_format(test_arena(), "'spec':{'clusterQueue':'%s'}", queue));
}

const char *grant(const char *flavor, const char *amounts)
{
    return arena_format(test_arena(),
                        "{'name':'%s','resources':[{'name':'nvidia.com/gpu','nominalQuota':%s}]}",
                        flavor, amounts);
}

void add_quota(const char *kind, const char *name, const char *grants, const char *rest)
{
    add_object(
        kind, name, "",
        arena_format(test_arena(), "'spec':{'resourceGroups':[{'flavors':[%s]}]%s}", grants, rest));
}

void add_queue(const char *name, const char *amounts, const char *rest)
{
    add_quota("ClusterQueue", name, grant("default", amounts), rest);
}

void write_objects(const char *path)
{
    char *text = arena_format(test_arena(), "{'apiVersion':'v1','items':[\n%s],'kind':'List'}",
                              text_join(test_arena(), &items, ",\n"));
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    write_file(path, text);
    items = (text_list){0};
}

const struct cluster *import_site(void)
{
    fsim_error error;
    write_objects("site.json");
    run_ok("fleetsim import-kube site.json -o cluster.json 2>said || { cat said >&2; false; }");
    const struct cluster *cluster = cluster_load(test_arena(), "cluster.json", &error);
    ck_assert_msg(cluster, "%s", error.cause);
    return cluster;
}

void assert_site_refused(const char *part)
{
    write_objects("site.json");
    assert_refused("import-kube site.json", part);
}
