#include "io/snapshot.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/snapshot_file.h"
#include "io/xdmf.h"
#include "params/read.h"
#include "params/write.h"

static const QuantitySet ALL_QUANTITIES = QUANTITY_BIT(QUANTITY_COUNT) - 1;

/* Empty for an unknown name. IDs, like positions, are always written. */
static QuantitySet quantities_named(const char *name)
{
    if (strcasecmp(name, "all") == 0)
        return ALL_QUANTITIES;
    if (strcasecmp(name, "ParticleIDs") == 0)
        return QUANTITY_BIT(QUANTITY_POSITION);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (strcasecmp(name, quantity_table[q].name) == 0 ||
            (quantity_plural(q) && strcasecmp(name, quantity_plural(q)) == 0))
            return QUANTITY_BIT(q);
    return 0;
}

static QuantitySet chosen_quantities(const Params *params, QuantitySet available)
{
    char *const *names = params->output.fields.items;
    QuantitySet chosen = QUANTITY_BIT(QUANTITY_POSITION);
    for (size_t i = 0; i < params->output.fields.count; i++)
        chosen |= quantities_named(names[i]);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (params->output.fields.count == 0 && quantity_table[q].usual)
            chosen |= QUANTITY_BIT(q);
    return chosen & available;
}

static QuantitySet quantities_in_double(const Params *params)
{
    if (params->output.precision == PRECISION_MIXED)
        return QUANTITY_BIT(QUANTITY_POSITION) | QUANTITY_BIT(QUANTITY_VELOCITY);
    return params->output.precision == PRECISION_DOUBLE ? ALL_QUANTITIES : 0;
}

bool snapshot_check_absent(MPI_Comm comm, const char *path, const char *advice, Error *error)
{
    char *side_file = xdmf_path(path);
    const char *written[] = {path, side_file};
    for (size_t i = 0; i < COUNT_OF(written); i++)
        if (comm_rank(comm) == 0 && access(written[i], F_OK) == 0)
            error_set(error, STATUS_BAD_INPUT, "%s exists; %s", written[i], advice);
    free(side_file);
    return error_agree(comm, error);
}

bool snapshot_check_params(const Params *params, Error *error)
{
    char *const *names = params->output.fields.items;
    for (size_t i = 0; i < params->output.fields.count; i++) {
        QuantitySet named = quantities_named(names[i]);
        if (named && !(named & ~DIAGNOSTIC_QUANTITIES) && !params->output.kernel_diagnostics)
            return params_refuse(params, "output.fields", error,
                                 "the field %s needs output.kernel_diagnostics: true", names[i]);
        if (named)
            continue;
        char *known = quantity_names(ALL_QUANTITIES);
        params_refuse(params, "output.fields", error,
                      "output.fields has the unknown name '%s'; choose from %s, or all", names[i],
                      known);
        free(known);
        return false;
    }
    return true;
}

double snapshot_bytes(const Params *params, QuantitySet available,
                      const int64_t counts[PARTICLE_TYPES])
{
    double bytes = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        QuantitySet present = quantities_of_type(chosen_quantities(params, available), type);
        size_t each = sizeof(uint64_t);
        for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
            size_t width =
                quantities_in_double(params) & QUANTITY_BIT(q) ? sizeof(double) : sizeof(float);
            size_t copies = q == QUANTITY_SUPPORT_RADIUS ? 2 : 1;
            if (present & QUANTITY_BIT(q))
                each += copies * (size_t)quantity_table[q].components * width;
        }
        bytes += (double)each * (double)counts[type];
    }
    return bytes;
}

bool snapshot_write(MPI_Comm comm, const char *path, const SnapshotInfo *info,
                    const ParticleView *view, Error *error)
{
    const Params *params = info->params;
    if (!params_check_paths(comm, params, error))
        return false;
    char *parameters = params_share_yaml(comm, params);
    SnapshotLayout layout = {
        .header = info->header,
        .quantities = chosen_quantities(params, view->available),
        .in_double = quantities_in_double(params),
        .compression = (int)params->output.compression,
        .kernel_gamma = info->kernel_gamma,
        .adiabatic_index = params->eos.gamma,
        .parameters = parameters,
        .place = info->place,
    };
    Stream stream = stream_of_view(view);
    bool written = snapshot_file_write(comm, path, &layout, &stream, error);
    free(parameters);
    return written;
}
