#include "io/write/snapshot.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/write/snapshot_file.h"
#include "io/write/xdmf.h"
#include "params/read.h"
#include "params/write.h"
#include "physics/diagnostics/module.h"
#include "physics/sph/settings.h"

static const QuantitySet ALL_QUANTITIES = QUANTITY_BIT(QUANTITY_COUNT) - 1;

/* Empty for an unknown name. IDs, like positions, are always written. */
static ColumnSet columns_named(const Extras *extras, const char *name)
{
    if (strcasecmp(name, "all") == 0)
        return columns_with_extras(ALL_QUANTITIES, extras);
    for (int column = 0; column < column_count(extras); column++)
        if (strcasecmp(name, column_row(extras, column)->name) == 0 ||
            (column_plural(column) && strcasecmp(name, column_plural(column)) == 0))
            return COLUMN_BIT(column);
    return 0;
}

static ColumnSet chosen_columns(const Params *params, QuantitySet available, const Extras *extras)
{
    char *const *names = params->output.fields.items;
    ColumnSet chosen = COLUMN_BIT(QUANTITY_POSITION);
    for (size_t i = 0; i < params->output.fields.count; i++)
        chosen |= columns_named(extras, names[i]);
    for (int column = 0; column < column_count(extras); column++)
        if (params->output.fields.count == 0 && column_row(extras, column)->usual)
            chosen |= COLUMN_BIT(column);
    return chosen & columns_with_extras(available, extras);
}

static ColumnSet columns_in_double(const Params *params)
{
    if (params->output.precision == PRECISION_MIXED)
        return COLUMN_BIT(QUANTITY_POSITION) | COLUMN_BIT(QUANTITY_VELOCITY);
    return params->output.precision == PRECISION_DOUBLE ? ~(ColumnSet)0 : 0;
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

bool snapshot_check_params(const Params *params, const Extras *extras, Error *error)
{
    char *const *names = params->output.fields.items;
    for (size_t i = 0; i < params->output.fields.count; i++) {
        ColumnSet named = columns_named(extras, names[i]);
        if (named && !(named & ~(ColumnSet)DIAGNOSTIC_QUANTITIES) &&
            !diagnostics_are_enabled(params))
            return params_refuse(params, "output.fields", error,
                                 "the field %s needs output.kernel_diagnostics: true", names[i]);
        if (named)
            continue;
        char *known = column_names(extras, columns_with_extras(ALL_QUANTITIES, extras));
        params_refuse(params, "output.fields", error,
                      "output.fields has the unknown name '%s'; choose from %s, or all", names[i],
                      known);
        free(known);
        return false;
    }
    return true;
}

double snapshot_bytes(const Params *params, QuantitySet available, const Extras *extras,
                      const int64_t counts[PARTICLE_TYPES])
{
    double bytes = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        ColumnSet present =
            columns_of_type(extras, chosen_columns(params, available, extras), type);
        size_t each = sizeof(uint64_t);
        for (int column = 0; column < column_count(extras); column++) {
            size_t width =
                columns_in_double(params) & COLUMN_BIT(column) ? sizeof(double) : sizeof(float);
            size_t copies = column == QUANTITY_SUPPORT_RADIUS ? 2 : 1;
            if (present & COLUMN_BIT(column))
                each += copies * (size_t)column_components(extras, column) * width;
        }
        bytes += (double)each * (double)counts[type];
    }
    return bytes;
}

bool snapshot_write(MPI_Comm comm, const char *path, const SnapshotInfo *info,
                    const ParticleView *view, Error *error)
{
    const Params *params = info->params;
    char *parameters = params_share_yaml(comm, params);
    SnapshotLayout layout = {
        .header = info->header,
        .columns = chosen_columns(params, view->available, view->extras),
        .in_double = columns_in_double(params),
        .compression = (int)params->output.compression,
        .kernel_gamma = info->kernel_gamma,
        .adiabatic_index = eos_settings(params)->gamma,
        .exponents = info->header.cosmological ? comoving_run_exponents() : (ScaleExponents){{0}},
        .parameters = parameters,
        .place = info->place,
    };
    Stream stream = stream_of_view(view);
    bool written = snapshot_file_write(comm, path, &layout, &stream, error);
    free(parameters);
    return written;
}
