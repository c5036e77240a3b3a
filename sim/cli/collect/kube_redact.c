/* Secrets lie in a pod's environment, commands, images and volumes, in annotations that repeat the
 * whole manifest, and in messages that quote a log. So only the fields below are kept. They go by
 * name and not by path, since every kind nests its pods in another way. Each is between spaces. */
#include "cli/collect/kube.h"

#include <string.h>

/* Of these, what is listed here is kept in turn. */
static const char OPENED[] =
    " metadata spec status ownerReferences conditions template podSets containers initContainers"
    " affinity resourceClaims containerStatuses state running terminated ";

/* Numbers, times, and names that Kubernetes has checked. */
static const char VALUES[] =
    " apiVersion kind name namespace uid controller creationTimestamp deletionTimestamp type status"
    " reason lastTransitionTime"
    /* Pods */
    " nodeName priority priorityClassName restartPolicy activeDeadlineSeconds"
    " terminationGracePeriodSeconds phase startTime startedAt finishedAt"
    /* Jobs */
    " parallelism completions suspend ttlSecondsAfterFinished completionTime"
    /* Workloads */
    " queueName active count maximumExecutionTimeSeconds accumulatedPastExecutionTimeSeconds"
    /* Nodes and priority classes */
    " unschedulable value globalDefault preemptionPolicy ";

/* These hold only amounts, labels and settings. */
static const char WHOLE[] =
    " labels resources overhead nodeSelector nodeAffinity tolerations admission schedulingStats"
    " topologyRequest priorityClassRef taints allocatable capacity fairSharing"
    /* Kueue's Configuration */
    " admissionFairSharing waitForPodsReady objectRetentionPolicies ";

/* Kinds whose spec is all settings. An import lists those of them that it does not know. */
static const char QUEUE_KINDS[] = " ClusterQueue Cohort LocalQueue ResourceFlavor Topology ";

static const char ANNOTATIONS[] = " kueue.x-k8s.io/workload kueue.x-k8s.io/pod-group-name ";

/* In Kueue's own words, which name the preemptor and the rule. */
static bool tells_of_preemption(const char *message)
{
    static const char EARLIER[] = "Previously: ";
    while (text_starts_with(message, EARLIER))
        message += strlen(EARLIER);
    return text_starts_with(message, "Preempted to accommodate a workload (UID: ");
}

static bool prune(cJSON *parent, const cJSON *spared);

static bool is_kept(const cJSON *parent, cJSON *field)
{
    bool is_value = !cJSON_IsObject(field) && !cJSON_IsArray(field);
    if (!field->string)
        return !is_value && prune(field, NULL);
    if (parent->string && !strcmp(parent->string, "annotations"))
        return text_is_among(field->string, ANNOTATIONS);
    if (cJSON_IsString(field) && !strcmp(field->string, "message"))
        return tells_of_preemption(field->valuestring);
    if (is_value)
        return text_is_among(field->string, VALUES);
    if (!strcmp(field->string, "annotations"))
        return prune(field, NULL) && field->child;
    return text_is_among(field->string, WHOLE) ||
           (text_is_among(field->string, OPENED) && prune(field, NULL));
}

static bool prune(cJSON *parent, const cJSON *spared)
{
    for (cJSON *field = parent->child, *next; field; field = next) {
        next = field->next;
        if (!(spared && field == spared) && !is_kept(parent, field))
            cJSON_Delete(cJSON_DetachItemViaPointer(parent, field));
    }
    return true;
}

void kube_redact(cJSON *object)
{
    prune(object,
          text_is_among(json_text(object, "kind"), QUEUE_KINDS) ? json_get(object, "spec") : NULL);
}

void kube_redact_to_metadata(cJSON *object)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, "spec");
    cJSON_DeleteItemFromObjectCaseSensitive(object, "status");
    prune(object, NULL);
}
