/* A study file: what a sweep varies, and what it looks at. docs/sweep.md has the format. */
#ifndef STUDY_SWEEP_SPEC_H
#define STUDY_SWEEP_SPEC_H

#include "base/json_reader.h"
#include "base/settings.h"
#include "study/results/target.h"

enum { DESIGN_FORMAT = 1, MAX_PARAMETERS = 16 };

/* A trace or a cluster. Paths are as seen from the working folder. */
struct source {
    const char *label;
    text_list paths;  /* none for a cluster that is inferred */
    settings options; /* a trace's own */
};

typedef VECTOR(struct source) source_list;

struct design_parameter {
    const char *name;
    text_list values;
};

struct objective {
    const char *path;
    enum direction direction; /* NEITHER_IS_BETTER for a figure that is only watched */
    bool stated;              /* by the user, so some cell must have it */
    bool as_described; /* its direction is a module's to give, and so known only from the cells */
};

struct design {
    struct json_reader reader; /* to blame the file later */
    const char *description;   /* or NULL */
    source_list traces, clusters;
    VECTOR(const cJSON *) policies; /* each is "[LABEL=]STACK", with {NAME} for a parameter */
    VECTOR(struct design_parameter) parameters;
    VECTOR(text_list) loads; /* each as the values of --load */
    VECTOR(int64_t) seeds;
    settings options;
    VECTOR(struct objective) watched; /* the objectives, then the other figures */
    target_list requirements;         /* the file's, then those of --require */
};

/* Of `given` it reads --require. */
const struct design *design_load(struct arena *arena, const char *path, const settings *given,
                                 fsim_error *error);

/* Whether the option's value is the path of a file or a folder. */
bool design_option_is_path(const char *name);

#endif
