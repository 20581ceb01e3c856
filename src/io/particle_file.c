#include "io/particle_file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "io/file_names.h"
#include "io/gadget_format.h"
#include "io/hdf5_references.h"
#include "io/read_hdf5.h"
#include "io/table_format.h"

struct FileSet {
    FileNames names;
    FilePart *parts;
    Table *table;
    Hdf5Reader *hdf5;
};

static FILE *open_stream(const char *path, Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, STATUS_BAD_INPUT, "%s: this is not a regular file", path);
        return NULL;
    }
    FILE *stream = fopen(path, "rb");
    if (!stream)
        error_set(error, STATUS_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno));
    return stream;
}

/* Only recognizes a table, which all ranks scan together. */
static void scan_part(const char *path, FilePart *part, Error *error)
{
    FILE *stream = open_stream(path, error);
    if (!stream)
        return;
    unsigned char start[GADGET_MARKER_BYTES];
    if (hdf5_recognizes(path))
        read_hdf5_scan(path, part, error);
    else if (fread(start, sizeof start, 1, stream) == 1 && read_gadget_recognizes(start))
        read_gadget_scan(stream, path, part, error);
    else
        part->format = SOURCE_TABLE;
    fclose(stream);
}

bool particle_file_is_input(const char *name, const char *path)
{
    if (access(path, F_OK) != 0)
        return false;
    FileNames names = file_names_find(name);
    FilePart named = {0};
    Error ignored = {0};
    scan_part(names.named, &named, &ignored);
    file_names_number(&names, &named, &ignored);
    bool found = hdf5_draws_on(names.named, path);
    for (int64_t p = 0; names.prefix && p < names.count && !found; p++) {
        char *member = file_names_path(&names, p);
        found = hdf5_draws_on(member, path);
        free(member);
    }
    file_names_free(&names);
    return found;
}

static bool scan_set(MPI_Comm comm, ParticleFile *file, const FilePart *named, Error *error)
{
    FileSet *set = file->set;
    Span share = comm_share(comm, file->file_count);
    for (int64_t p = share.first; p < share.first + share.count; p++) {
        char *path = file_names_path(&set->names, p);
        FilePart *part = &set->parts[p];
        if (error->status == STATUS_OK)
            scan_part(path, part, error);
        if (part->format != named->format || part->header.time != named->header.time)
            error_set(error, STATUS_BAD_INPUT,
                      "%s: its format or its time differs from that of %s, of the same set", path,
                      set->names.named);
        free(path);
    }
    MPI_Allreduce(MPI_IN_PLACE, set->parts, (int)((size_t)file->file_count * sizeof(FilePart)),
                  MPI_BYTE, MPI_BOR, comm);
    return error_agree(comm, error);
}

static bool scan_parts(MPI_Comm comm, ParticleFile *file, Error *error)
{
    FileSet *set = file->set;
    FilePart named = {0};
    if (comm_rank(comm) == 0)
        scan_part(set->names.named, &named, error);
    MPI_Bcast(&named, sizeof named, MPI_BYTE, 0, comm);
    if (!error_agree(comm, error) || !file_names_number(&set->names, &named, error))
        return false;
    file->file_count = set->names.count;
    set->parts = NEW_ZEROED(FilePart, (size_t)file->file_count);
    if (set->names.prefix)
        return scan_set(comm, file, &named, error);
    set->parts[0] = named;
    if (named.format == SOURCE_TABLE)
        set->table = table_open(comm, set->names.named, set->parts, error);
    return error->status == STATUS_OK;
}

static int64_t total_of(const int64_t counts[PARTICLE_TYPES])
{
    int64_t total = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        total += counts[type];
    return total;
}

/* A part without gas, or without any particle, cannot say all that a header needs. */
static const FilePart *fullest_part(const ParticleFile *file)
{
    const FilePart *best = file->set->parts;
    for (const FilePart *part = best; part < file->set->parts + file->file_count; part++)
        if (total_of(best->counts) == 0 || part->counts[TYPE_GAS] > best->counts[TYPE_GAS])
            best = part;
    return best;
}

static void merge_parts(ParticleFile *file)
{
    const FilePart *fullest = fullest_part(file);
    file->format = fullest->format;
    file->header = fullest->header;
    file->kernel_gamma = fullest->kernel_gamma;
    file->adiabatic_index = fullest->adiabatic_index;
    file->has_ids = true;
    file->present = QUANTITY_BIT(QUANTITY_COUNT) - 1;
    for (int64_t p = 0; p < file->file_count; p++) {
        const FilePart *part = &file->set->parts[p];
        for (int type = 0; type < PARTICLE_TYPES; type++) {
            file->counts[type] += part->counts[type];
            if (part->counts[type] > 0)
                file->present &= part->present | ~quantities_of_type(file->present, type);
        }
        file->has_ids &= part->has_ids;
    }
    QuantitySet energy = QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY);
    file->header.energy_is_temperature = file->counts[TYPE_GAS] > 0 && !(file->present & energy) &&
                                         (file->present & QUANTITY_BIT(QUANTITY_TEMPERATURE));
    file->available = file->present | QUANTITY_BIT(QUANTITY_VELOCITY) |
                      (file->header.energy_is_temperature ? 0 : energy);
    if (file->counts[TYPE_GAS] == 0) {
        file->present = quantities_of_type(file->present, TYPE_GAS + 1);
        file->available = quantities_of_type(file->available, TYPE_GAS + 1);
    }
    file->header.energy_is_entropy &= (file->present & energy) != 0;
}

static bool is_positive(double value)
{
    return value > 0 && isfinite(value);
}

static bool check_header(const ParticleFile *file, Error *error)
{
    const SetHeader *header = &file->header;
    const double *box = header->box_size;
    const Units *units = &header->units;
    if (total_of(file->counts) == 0)
        return error_set(error, STATUS_BAD_INPUT, "%s: the file holds no particles", file->path);
    if (!isfinite(header->time))
        return error_set(error, STATUS_BAD_INPUT, "%s: its time is %g", file->path, header->time);
    if (header->dimension < 1 || header->dimension > 3)
        return error_set(error, STATUS_BAD_INPUT, "%s: its dimension is %d, not 1, 2 or 3",
                         file->path, header->dimension);
    for (int axis = 0; axis < 3; axis++)
        if (box[axis] != 0 && !is_positive(box[axis]))
            return error_set(error, STATUS_BAD_INPUT, "%s: its box size is %g", file->path,
                             box[axis]);
    if (header->has_units &&
        !(is_positive(units->length) && is_positive(units->mass) && is_positive(units->time)))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: its units are incomplete or not positive: %g cm, %g g, %g s",
                         file->path, units->length, units->mass, units->time);
    return true;
}

bool particle_file_open(MPI_Comm comm, const char *path, ParticleFile *file, Error *error)
{
    *file = (ParticleFile){.path = path, .set = NEW_ZEROED(FileSet, 1)};
    file->set->names = file_names_find(path);
    if (!scan_parts(comm, file, error))
        return false;
    merge_parts(file);
    file->share = comm_share(comm, total_of(file->counts));
    return check_header(file, error);
}

void particle_file_close(ParticleFile *file)
{
    FileSet *set = file->set;
    read_hdf5_close(set->hdf5);
    table_close(set->table);
    free(set->parts);
    file_names_free(&set->names);
    free(set);
    file->set = NULL;
}

void particle_file_warn(MPI_Comm comm, const ParticleFile *file)
{
    if (file->set->table)
        table_warn(comm, file->set->table);
    if (!file->has_ids)
        log_warning(comm, "%s: IDs are missing, so the particles are numbered from 1", file->path);
    if (!(file->present & QUANTITY_BIT(QUANTITY_VELOCITY)))
        log_warning(comm, "%s: velocities are missing and are taken as zero", file->path);
}

static bool read_part(FileSet *set, int64_t index, int type, int64_t first,
                      const ParticleBatch *batch, Error *error)
{
    const FilePart *part = &set->parts[index];
    char *path = file_names_path(&set->names, index);
    memset(batch->type, type, batch->count);
    for (size_t i = 0; batch->values[QUANTITY_MASS] && i < batch->count; i++)
        batch->values[QUANTITY_MASS][i] = part->mass_table[type];
    if (part->format == SOURCE_GADGET_1 || part->format == SOURCE_GADGET_2) {
        FILE *stream = open_stream(path, error);
        if (stream) {
            read_gadget_rows(stream, path, part, type, first, batch, error);
            fclose(stream);
        }
    } else {
        read_hdf5_rows(&set->hdf5, path, part, type, first, batch, error);
    }
    free(path);
    return error->status == STATUS_OK;
}

static bool read_parts(const ParticleFile *file, int64_t first, const ParticleBatch *batch,
                       Error *error)
{
    int64_t end = first + (int64_t)batch->count;
    int64_t start = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        for (int64_t p = 0; p < file->file_count; p++) {
            int64_t count = file->set->parts[p].counts[type];
            int64_t from = MAX(first, start);
            int64_t to = MIN(end, start + count);
            if (from < to) {
                ParticleBatch slice =
                    batch_slice(batch, (size_t)(from - first), (size_t)(to - from));
                if (!read_part(file->set, p, type, from - start, &slice, error))
                    return false;
            }
            start += count;
        }
    return true;
}

static bool read_batch(const void *holder, size_t first, ParticleBatch *batch, Error *error)
{
    const ParticleFile *file = holder;
    int64_t start = file->share.first + (int64_t)first;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        if (batch->values[q])
            memset(batch->values[q], 0,
                   batch->count * (size_t)quantity_table[q].components * sizeof(double));
    bool read = file->set->table ? table_read(file->set->table, start, batch, error)
                                 : read_parts(file, start, batch, error);
    for (size_t i = 0; !file->has_ids && i < batch->count; i++)
        batch->id[i] = (uint64_t)start + i + 1;
    return read;
}

Stream particle_file_stream(const ParticleFile *file)
{
    return (Stream){&file->share, 1, read_batch, file};
}
