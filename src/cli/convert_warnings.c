#include "cli/convert_warnings.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "io/gadget_format.h"

void warn_of_losses(MPI_Comm comm, const char *path, const SetHeader *header, Target target)
{
    double gamma = header->adiabatic_index;
    if (target == TO_GADGET && partial_units_exist(&header->partial_units))
        log_warning(comm,
                    "%s: the units that the table states are not kept, because GADGET binary has "
                    "no place for them",
                    path);
    if (header->has_inflow[0] || header->has_inflow[1] || header->has_inflow[2])
        log_warning(comm, "%s: inflow and outflow boundaries are written as open ones", path);
    if (header->run.is_binding && target != TO_PHANTOM)
        log_warning(
            comm,
            "%s: a run from this file will not take its gas law, gravity and sinks from it, "
            "as one from the dump does",
            path);
    if (header->run.foreign_physics[0])
        log_warning(comm, "%s: the physics of %s is lost", path, header->run.foreign_physics);
    if (header->is_radial)
        log_warning(comm, "%s: spherical shells are written as particles on a line", path);
    if (target == TO_GADGET && gamma != 0 && gamma != USUAL_ADIABATIC_INDEX)
        log_warning(comm, "%s: GADGET binary has no place for the adiabatic index, %.6g", path,
                    gamma);
    if (target == TO_GADGET && header->cosmological && header->cosmology.radiation > 0)
        log_warning(comm, "%s: GADGET binary has no place for the radiation, Omega_r = %.4g", path,
                    header->cosmology.radiation);
    if (target == TO_GADGET_HDF5 && header->energy_is_entropy)
        log_warning(comm,
                    "%s: InternalEnergy holds entropy. GADGET-4 and AREPO ignore the flag for that "
                    "in HDF5 and take it for energy; compile GADGET-4 with "
                    "INITIAL_CONDITIONS_CONTAIN_ENTROPY, or convert the first snapshot of a run",
                    path);
}

void warn_of_gadget_header(MPI_Comm comm, const char *path, const SetHeader *header)
{
    const double *box = header->box_size;
    const bool *periodic = header->periodic;
    bool open = header->has_boundaries && !periodic[0] && !periodic[1] && !periodic[2];
    bool alike = box[0] == box[1] && box[1] == box[2] && periodic[0] == periodic[1] &&
                 periodic[1] == periodic[2];
    if (header->dimension != 3 || header_has_walls(header) || !(open || alike))
        log_warning(comm,
                    "%s: GADGET binary keeps only the longest side of the box, and neither "
                    "boundaries nor dimension",
                    path);
}

/* Counts the values that are not finite, and describes the first in `note`. */
static int64_t count_not_finite(const ParticleBatch *batch, Error *note)
{
    int64_t count = 0;
    for (size_t i = 0; i < batch->count; i++)
        for (int column = 0; column < column_count(batch->extras); column++) {
            const QuantityRow *row = column_row(batch->extras, column);
            size_t components = (size_t)row->components;
            for (size_t c = 0; batch->values[column] && c < components; c++) {
                double value = batch->values[column][i * components + c];
                if (!isfinite(value) && count++ == 0)
                    error_set(note, STATUS_BAD_INPUT, "particle %" PRIu64 " has %s = %g",
                              batch->id[i], row->name, isnan(value) ? NAN : value);
            }
        }
    return count;
}

bool warn_of_values(MPI_Comm comm, const ParticleFile *source, Error *error)
{
    Stream stream = particle_file_stream(source);
    StreamCursor cursor =
        stream_start(&stream, columns_with_extras(source->present, source->extras));
    Error first = {0};
    int64_t count = 0;
    while (stream_next(&cursor, error))
        count += count_not_finite(&cursor.batch, &first);
    stream_stop(&cursor);
    if (!error_agree(comm, error))
        return false;
    count = comm_sum(comm, count);
    if (!error_agree(comm, &first))
        log_warning(comm, "%s: %s; values that are not finite (%" PRId64 " in all) are copied",
                    source->path, first.message, count);
    return true;
}

void warn_of_field_unit(MPI_Comm comm, const ParticleFile *source, Target target)
{
    const Magnetism *field = &source->header.magnetism;
    bool needs_unit = target == TO_PHANTOM && field->is_present && !magnetism_has_unit(field);
    const char *doubt =
        field->is_in_doubt ? "has no unit, and is left out"
        : field->is_presumed
            ? "is taken to go with the true mu_0, which SWIFT's parameters may replace"
        : needs_unit ? "has no unit, and is taken to be in gauss"
                     : NULL;
    if (doubt && !field->is_unreadable)
        log_warning(comm, "%s: the magnetic field %s; 'asphodel ic' takes mhd.permeability for it",
                    source->path, doubt);
}
