#include <float.h>
#include <inttypes.h>

#include "base/log.h"
#include "base/memory.h"
#include "cli/command.h"
#include "cli/info.h"
#include "io/hdf5/attribute.h"
#include "io/read/usual_units.h"
#include "physics/mhd/units.h"

static void print_counts(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES], int sink_type)
{
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (counts[type] > 0)
            log_info(comm, "type %d:      %" PRId64 " %s particles", type, counts[type],
                     type == TYPE_GAS    ? "gas"
                     : type == sink_type ? "sink"
                                         : "collisionless");
}

void info_print_counts(MPI_Comm comm, const int64_t counts[PARTICLE_TYPES])
{
    print_counts(comm, counts, TYPE_NONE);
}

static void print_particles(MPI_Comm comm, const ParticleFile *file)
{
    const SetHeader *header = &file->header;
    print_counts(comm, file->counts, header->run.is_binding ? header->run.sink_type : TYPE_NONE);
    char *names = column_names(file->extras, columns_with_extras(file->present, file->extras));
    log_info(comm, "fields:      %s%s%s", file->has_ids ? "ParticleIDs, " : "", names,
             header->energy_is_entropy ? " (InternalEnergy holds entropy)" : "");
    free(names);
}

static const char *stated_boundary(const SetHeader *header, int axis)
{
    return header->has_inflow[axis] ? "inflow" : boundary_name(header_boundary(header, axis));
}

static void print_cosmology(MPI_Comm comm, const SetHeader *header)
{
    const Cosmology *universe = &header->cosmology;
    const FileConvention *convention = &header->convention;
    double redshift = 1 / header->time - 1;
    log_info(comm, "redshift:    %.4g", fabs(redshift) < FLT_EPSILON ? 0 : redshift);
    if (universe->matter != 0)
        log_info(comm, "cosmology:   Omega_m %.6g, Omega_lambda %.6g, Omega_b %.6g, Omega_r %.6g",
                 universe->matter, universe->lambda, universe->baryon, universe->radiation);
    else
        log_info(comm, "cosmology:   not given");
    if (convention->obstacle[0])
        log_info(comm, "universe:    %s, which a run cannot have", convention->obstacle);
    if (universe->hubble != 0)
        log_info(comm, "h:           %.6g", universe->hubble);
    else
        log_info(comm, "h:           not given");
    if (convention->code == CONVENTION_UNKNOWN)
        log_info(comm, "convention:  in doubt; a run needs initial_conditions.convention");
    else
        log_info(comm, "convention:  %s; peculiar velocities are the stored ones times a^%g",
                 convention->is_over_h ? "units over h" : "no h", convention->powers.velocity);
}

static void print_magnetism(MPI_Comm comm, const SetHeader *header)
{
    const Magnetism *field = &header->magnetism;
    char words[CONVENTION_SIZE];
    field_convention(header_permeability(header), header_units(header),
                     field->gauss != 0 || (header->has_units && !header->units_are_assumed), words);
    if (!field->is_present || field->is_unreadable)
        log_info(comm, "magnetism:   a field that %s",
                 field->is_present ? "cannot be read" : "the run had, and the file lacks");
    else if (!magnetism_has_unit(field))
        log_info(comm, "magnetism:   a field without a unit; %s",
                 field->is_in_doubt ? "a run needs mhd.unit or mhd.permeability"
                                    : "by default, a run takes it to be in gauss");
    else
        log_info(comm, "magnetism:   a field in %s%s", words,
                 field->is_presumed ? ", unless mhd.permeability is set" : "");
}

static void print_header(MPI_Comm comm, const SetHeader *header)
{
    const double *box = header->box_size;
    log_info(comm, "time:        %.4g%s", header->time,
             header->cosmological ? " (a scale factor: the file is cosmological)" : "");
    if (header->cosmological)
        print_cosmology(comm, header);
    log_info(comm, "dimension:   %d", header->dimension);
    if (box[0] > 0 || box[1] > 0 || box[2] > 0)
        log_info(comm, "box size:    %.4g, %.4g, %.4g", box[0], box[1], box[2]);
    else
        log_info(comm, "box size:    not given");
    if (header->has_boundaries)
        log_info(comm, "boundaries:  %s, %s, %s", stated_boundary(header, 0),
                 stated_boundary(header, 1), stated_boundary(header, 2));
    else
        log_info(comm, "boundaries:  not given");
    if (header->adiabatic_index != 0)
        log_info(comm, "gamma:       %.6g", header->adiabatic_index);
    if (header->gas_law[0])
        log_info(comm, "eos:         %s", header->gas_law);
    if (header->run.is_binding && header->run.self_gravity)
        log_info(comm, "gravity:     self-gravity");
    if (header->run.foreign_physics[0])
        log_info(comm, "physics:     %s, which a run cannot have", header->run.foreign_physics);
    if (header->has_units)
        log_info(comm, "units:       %.4g cm, %.4g g, %.4g s", header->units.length,
                 header->units.mass, header->units.time);
    else
        log_info(comm, "units:       not given");
    if (header_has_field(header))
        print_magnetism(comm, header);
}

char *info_recorded_parameters(const char *path)
{
    Hdf5File file;
    Error ignored = {0};
    if (!hdf5_open(path, &file, &ignored))
        return NULL;
    char *parameters = hdf5_get_text(&file, "Asphodel", "Parameters");
    hdf5_close(&file);
    return parameters;
}

bool command_info(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    if (info_is_checkpoint(comm, arguments->operands[0]))
        return info_print_checkpoint(comm, arguments->operands[0], error);
    static const char *const format_names[] = {
        [SOURCE_ASPHODEL] = "Asphodel snapshot",
        [SOURCE_SWIFT] = "SWIFT snapshot",
        [SOURCE_GADGET_HDF5] = "GADGET HDF5",
        [SOURCE_GADGET_1] = "GADGET binary format 1",
        [SOURCE_GADGET_2] = "GADGET binary format 2",
        [SOURCE_TABLE] = "text table",
        [SOURCE_PHANTOM] = "Phantom dump",
    };
    ParticleFile file;
    bool opened = particle_file_open(comm, arguments->operands[0], &file, error) &&
                  particle_file_check_energy(&file, error);
    Catalog catalog = opened ? particle_file_catalog(comm, &file) : (Catalog){0};
    Extras extras = catalog_unitless(&catalog, NULL);
    if (opened) {
        particle_file_add_sink_datasets(comm, &file, &extras);
        particle_file_add_field(&file, &extras);
    }
    opened = opened && particle_file_select(comm, &file, &extras, error);
    if (opened) {
        log_info(comm, "format:      %s", format_names[file.format]);
        if (file.file_count > 1)
            log_info(comm, "files:       %" PRId64, file.file_count);
        print_header(comm, &file.header);
        print_particles(comm, &file);
        particle_file_warn(comm, &file);
        if (!file.header.cosmological)
            report_unapplied_hubble(comm, file.path, &file.header);
    }
    particle_file_close(&file);
    LIST_FREE(&catalog);
    return opened;
}
