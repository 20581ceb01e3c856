/* The keys of sinks. */
#ifndef ASPHODEL_PHYSICS_SINKS_SETTINGS_H
#define ASPHODEL_PHYSICS_SINKS_SETTINGS_H

#include "engine/module.h"
#include "physics/sinks/datasets.h"

typedef struct {
    bool enabled;
    int64_t type;
    double accretion_radius, creation_density, merger_radius;
    double step_accuracy;
} SinkSettings;

extern const ParamTable sink_keys;

#define SINK_TABLE "sinks.csv"

static inline const SinkSettings *sink_settings(const Params *params)
{
    return params_settings(params, &sink_keys);
}

/* TYPE_NONE in a run without sinks. */
static inline int sink_type(const Params *params)
{
    return sink_settings(params)->enabled ? (int)sink_settings(params)->type : TYPE_NONE;
}

/* Module.resolve: the defaults that follow from other keys. */
bool sinks_resolve(const ResolveContext *run, Error *error);

#endif
