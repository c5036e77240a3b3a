/* Kubernetes' objects as kubectl prints them: JSON or YAML, alone or in Lists. */
#ifndef TRACES_FORMATS_KUBE_OBJECTS_H
#define TRACES_FORMATS_KUBE_OBJECTS_H

#include "base/json_reader.h"

/* It lasts as long as its visit. */
struct kube_object {
    const char *kind, *name, *space, *uid; /* the last may be "" */
    const cJSON *item;
    const cJSON *metadata, *labels, *spec, *status; /* the last three may be NULL */

    const struct json_stream *stream; /* where it stands: one of these is NULL */
    const struct json_reader *document;
};

typedef bool kube_visit(void *context, const struct kube_object *object, fsim_error *error);

/* Whether a text begins as objects do. */
bool kube_objects_detect(const char *head);

/* JSON may be of any size, since only one object is held at a time. A visit that fails need not
 * locate its error. */
bool kube_objects_read(struct arena *arena, struct input *input, kube_visit *visit, void *context,
                       fsim_error *error);

/* An item of a document that is read already. `kind` stands in if it states none. */
struct kube_object kube_object_in(const struct json_reader *document, const cJSON *item,
                                  const char *kind);

/* Gives an error that was begun the object's name, file and line. Returns false. */
bool kube_blame(const struct kube_object *object, fsim_error *error);

/* "" if it is absent. YAML that a person wrote may leave the quotes off a number or a truth. */
const char *kube_text(const cJSON *parent, const char *key);
const char *kube_text_of(const cJSON *item);

/* TIME_UNKNOWN if it is absent. */
bool kube_time(const cJSON *parent, const char *key, fsim_time *time, fsim_error *error);

/* Leaves `value` as it is if it is absent. */
bool kube_integer(const cJSON *parent, const char *key, int least, int *value, fsim_error *error);

struct kube_condition {
    bool is_true;
    fsim_time since; /* when it last became true or false; TIME_UNKNOWN if it is absent */
    const char *reason;
};

bool kube_condition(const cJSON *status, const char *type, struct kube_condition *condition,
                    fsim_error *error);

/* Each may be TIME_UNKNOWN. */
struct kube_pod_times {
    fsim_time created, scheduled;
    fsim_time started; /* of its last container to do so */
    fsim_time ended;   /* only once the pod has succeeded or failed */
};

bool kube_pod_times(const struct kube_object *pod, struct kube_pod_times *times, fsim_error *error);

#endif
