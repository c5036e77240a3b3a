#include "support/fake_kubectl.h"

#include <string.h>

void fake_kubectl_list(const char *resource, const char *items)
{
    write_file(arena_format(test_arena(), "bin/%s.json", resource),
               arena_format(test_arena(),
                            "{\"apiVersion\": \"v1\", \"items\": [%s], \"kind\": \"List\"}",
                            items));
}

void fake_kubectl_serve(const char *recording)
{
    static const char *const KINDS[][2] = {{"Node", "nodes"},
                                           {"ClusterQueue", "clusterqueues"},
                                           {"LocalQueue", "localqueues"},
                                           {"Cohort", "cohorts"},
                                           {"ResourceFlavor", "resourceflavors"}};
    static const char *const EMPTY[] = {"workloads",       "jobs",       "pods",
                                        "priorityclasses", "configmaps", "namespaces"};
    run_ok("mkdir -p bin && ln -s '%s' bin/kubectl", source_path("tests/support/fake-kubectl"));
    const cJSON *site =
        parse_json(read_file(arena_format(test_arena(), "%s/site.json", recording)));
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        text_list items = {0};
        for (const cJSON *item = json_get(site, "items")->child; item; item = item->next)
            if (!strcmp(json_text(item, "kind"), KINDS[i][0]))
                PUSH(test_arena(), items, json_print(test_arena(), item));
        fake_kubectl_list(KINDS[i][1], text_join(test_arena(), &items, ","));
    }
    for (size_t i = 0; i < COUNT_OF(EMPTY); i++)
        fake_kubectl_list(EMPTY[i], "");
}
