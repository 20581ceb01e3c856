#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/command.h"
#include "cli/convert_warnings.h"
#include "cli/info.h"
#include "cli/output_guard.h"
#include "io/gadget_format.h"
#include "io/phantom/dump.h"
#include "io/read/particle_file.h"
#include "io/read/usual_units.h"
#include "io/table/format.h"
#include "io/write/snapshot_file.h"
#include "io/write/translation.h"
#include "io/write/xdmf.h"
#include "job/checkpoint_export.h"
#include "physics/sph/kernel.h"

static const struct {
    const char *name, *extensions[2];
    SourceFormat format;
} targets[TARGET_COUNT] = {
    [TO_ASPHODEL] = {"asphodel", {".hdf5", ".h5"}, SOURCE_ASPHODEL},
    [TO_GADGET_HDF5] = {"gadget_hdf5", {NULL}, SOURCE_GADGET_HDF5},
    [TO_GADGET] = {"gadget", {".gadget", ".dat"}, SOURCE_GADGET_1},
    [TO_PHANTOM] = {"phantom", {NULL}, SOURCE_PHANTOM},
    [TO_TEXT] = {"text", {".txt"}, SOURCE_TABLE},
    [TO_CSV] = {"csv", {".csv"}, SOURCE_TABLE},
};

static bool selects(Target target, const char *format, const char *path)
{
    if (format)
        return strcasecmp(format, targets[target].name) == 0;
    const char *dot = strrchr(path, '.');
    for (size_t e = 0; dot && e < 2 && targets[target].extensions[e]; e++)
        if (strcasecmp(dot, targets[target].extensions[e]) == 0)
            return true;
    return false;
}

static bool choose_target(const char *format, const char *path, Target *target, Error *error)
{
    for (*target = 0; *target < TARGET_COUNT; ++*target)
        if (selects(*target, format, path))
            return true;
    /* Phantom numbers its dumps, and gives them no extension. */
    *target = TO_PHANTOM;
    if (!format && fnmatch("*_[0-9][0-9][0-9][0-9][0-9]", path, 0) == 0)
        return true;
    return error_set(error, STATUS_BAD_INPUT,
                     "%s: %s; give --format asphodel, gadget_hdf5, gadget, phantom, text or csv",
                     format ? format : path,
                     format ? "there is no such format" : "the name does not tell the format");
}

static bool check_room(const char *path, Target target, Error *error)
{
    char *side = xdmf_path(path);
    bool is_free = output_check_absent(path, error) &&
                   (target != TO_ASPHODEL || output_check_absent(side, error));
    free(side);
    return is_free;
}

static bool write_hdf5(MPI_Comm comm, const char *path, const ParticleFile *source,
                       const Translation *translation, Target target, Error *error)
{
    char *parameters =
        translation->changes_units ? NULL : info_recorded_parameters(source->found_path);
    /* For a source that does not say. */
    Kernel cubic_spline = kernel_of_family(KERNEL_CUBIC_SPLINE, source->header.dimension, NAN);
    SnapshotLayout layout = {
        .parameters = parameters,
        .header = translation->header,
        .exponents = translation->exponents,
        .columns = columns_with_extras(source->available, source->extras),
        .lossless = true,
        .plain_gadget = target == TO_GADGET_HDF5,
        .kernel_gamma = source->kernel_gamma > 0 ? source->kernel_gamma : cubic_spline.swift_gamma,
        .adiabatic_index = source->header.adiabatic_index,
    };
    Stream stream = rescaling_stream(&translation->rescaling);
    bool written = snapshot_file_write(comm, path, &layout, &stream, error);
    free(parameters);
    return written;
}

static bool write_phantom(MPI_Comm comm, const char *path, const ParticleFile *source, Error *error)
{
    Stream stream = particle_file_stream(source);
    if (!write_dump(path, &source->header, source->present, &stream, error))
        return false;
    particle_file_warn(comm, source);
    return warn_of_values(comm, source, error);
}

static bool write_target(MPI_Comm comm, const char *path, const ParticleFile *source, Target target,
                         Error *error)
{
    const SetHeader *header = &source->header;
    if (header->energy_is_temperature && (target == TO_GADGET || target == TO_GADGET_HDF5))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s holds temperatures, and GADGET needs internal energies; make them "
                         "with 'asphodel ic', which knows the molecular weight",
                         source->path);
    if (!header->cosmological)
        report_unapplied_hubble(comm, source->path, header);
    if (target == TO_PHANTOM)
        return write_phantom(comm, path, source, error);
    Translation translation;
    if (!warn_of_values(comm, source, error) ||
        !translation_create(comm, path, source, targets[target].format, &translation, error))
        return false;
    particle_file_warn(comm, source);
    warn_of_losses(comm, path, header, target);
    if (target == TO_ASPHODEL || target == TO_GADGET_HDF5)
        return write_hdf5(comm, path, source, &translation, target, error);
    Stream stream = rescaling_stream(&translation.rescaling);
    if (target != TO_GADGET)
        return write_table(path, target == TO_CSV ? ',' : ' ', &translation.header,
                           source->available, &stream, error);
    warn_of_gadget_header(comm, path, header);
    return write_gadget(path, &translation.header, source->available, &stream, error);
}

static void convert_particles(MPI_Comm comm, const char *from, const char *to, Target target,
                              Error *error)
{
    ParticleFile source;
    if (particle_file_open(comm, from, &source, error) &&
        particle_file_check_energy(&source, error)) {
        bool is_binary = target == TO_GADGET || target == TO_PHANTOM;
        Catalog catalog = is_binary ? (Catalog){0} : particle_file_catalog(comm, &source);
        bool is_table = target == TO_TEXT || target == TO_CSV;
        Extras extras = catalog_unitless(&catalog, is_table ? table_allows_extra : NULL);
        if (target == TO_ASPHODEL || target == TO_GADGET_HDF5 || target == TO_PHANTOM)
            particle_file_add_sink_datasets(comm, &source, &extras);
        if (target != TO_GADGET)
            particle_file_add_field(&source, &extras);
        if (particle_file_select(comm, &source, &extras, error) &&
            write_target(comm, to, &source, target, error) && target != TO_GADGET)
            warn_of_field_unit(comm, &source, target);
        LIST_FREE(&catalog);
    }
    particle_file_close(&source);
}

/* By way of a snapshot, in a directory of its own beside the target. */
static void convert_checkpoint(MPI_Comm comm, const char *from, const char *to, Target target,
                               Error *error)
{
    bool is_first = comm_rank(comm) == 0;
    char *scratch = memory_format("%s.XXXXXX", to);
    if (is_first && !mkdtemp(scratch))
        write_failed(to, error);
    scratch = comm_share_text(comm, scratch);
    char *snapshot = memory_format("%s/snapshot.hdf5", scratch), *side = xdmf_path(snapshot);
    bool has_scratch = error_agree(comm, error);
    if (has_scratch && checkpoint_export(comm, from, snapshot, error))
        convert_particles(comm, snapshot, to, target, error);
    error_agree(comm, error);
    if (has_scratch && is_first) {
        unlink(snapshot);
        unlink(side);
        rmdir(scratch);
    }
    free(side);
    free(snapshot);
    free(scratch);
}

static void convert(MPI_Comm comm, const char *from, const char *to, Target target, Error *error)
{
    if (!info_is_checkpoint(comm, from))
        convert_particles(comm, from, to, target, error);
    else if (target == TO_ASPHODEL)
        checkpoint_export(comm, from, to, error);
    else
        convert_checkpoint(comm, from, to, target, error);
}

bool name_implies_other_format(const char *path)
{
    for (Target target = 0; target < TARGET_COUNT; target++)
        if (target != TO_ASPHODEL && selects(target, NULL, path))
            return true;
    return false;
}

bool command_convert(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    const char *from = arguments->operands[0];
    const char *to = arguments->operands[1];
    Target target;
    InputNames inputs = {.particles = from};
    if (choose_target(arguments->format, to, &target, error) &&
        output_guard(comm, to, target == TO_ASPHODEL, &inputs, error) && !arguments->overwrite)
        check_room(to, target, error);
    if (!error_agree(comm, error))
        return false;
    if (target == TO_ASPHODEL || target == TO_GADGET_HDF5)
        convert(comm, from, to, target, error);
    else if (comm_rank(comm) == 0)
        convert(MPI_COMM_SELF, from, to, target, error);
    return error_agree(comm, error);
}
