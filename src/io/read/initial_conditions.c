#include "io/read/initial_conditions.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "io/read/duplicate_ids.h"
#include "io/read/particle_file.h"

static bool open_file(MPI_Comm comm, const char *path, bool needs_energy, ParticleFile *file,
                      Error *error)
{
    return particle_file_open(comm, path, file, error) &&
           (!needs_energy || particle_file_check_energy(file, error));
}

bool initial_conditions_describe(MPI_Comm comm, const char *path, bool needs_energy,
                                 SetHeader *header, int64_t counts[PARTICLE_TYPES],
                                 Catalog *catalog, Error *error)
{
    ParticleFile file;
    bool opened = open_file(comm, path, needs_energy, &file, error);
    *header = file.header;
    memcpy(counts, file.counts, sizeof file.counts);
    if (catalog)
        *catalog = opened ? particle_file_catalog(comm, &file) : (Catalog){0};
    particle_file_close(&file);
    return opened;
}

typedef struct {
    const char *field; /* NULL if the particle is sound */
    double value;
    const char *rule;
} Flaw;

static Quantity thermal_quantity(const SetHeader *header)
{
    return header->energy_is_temperature ? QUANTITY_TEMPERATURE : QUANTITY_INTERNAL_ENERGY;
}

static const char *energy_name(const SetHeader *header)
{
    return header->energy_is_entropy ? "Entropy" : quantity_table[thermal_quantity(header)].name;
}

static Flaw flaw_of(const ParticleSet *set, size_t i)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(set->position[i][axis]))
            return (Flaw){quantity_table[QUANTITY_POSITION].name, set->position[i][axis], "finite"};
        if (!isfinite(set->velocity[i][axis]))
            return (Flaw){quantity_table[QUANTITY_VELOCITY].name, set->velocity[i][axis], "finite"};
    }
    if (!isfinite(set->mass[i]) || set->mass[i] <= 0)
        return (Flaw){quantity_table[QUANTITY_MASS].name, set->mass[i], "finite and positive"};
    if (!isfinite(set->internal_energy[i]) || set->internal_energy[i] < 0)
        return (Flaw){energy_name(&set->header), set->internal_energy[i],
                      "finite and not negative"};
    for (size_t extra = 0; extra < set->extras.count; extra++) {
        const QuantityRow *row = &set->extras.rows[extra];
        const double *values = set->extra_values[extra] + i * (size_t)row->components;
        for (int c = 0; c < row->components; c++)
            if (!isfinite(values[c]))
                return (Flaw){row->name, values[c], "finite"};
    }
    return (Flaw){0};
}

bool initial_conditions_check(MPI_Comm comm, const char *path, const ParticleSet *set, Error *error)
{
    int64_t flawed = 0;
    size_t first = 0;
    for (size_t i = 0; i < set->count; i++)
        if (flaw_of(set, i).field && flawed++ == 0)
            first = i;
    int64_t others = comm_sum(comm, flawed) - 1;
    if (flawed > 0) {
        Flaw flaw = flaw_of(set, first);
        char *more =
            others > 0 ? memory_format(" (%" PRId64 " more with bad values)", others) : NULL;
        error_set(error, STATUS_BAD_INPUT,
                  "%s: particle %" PRIu64 " has %s = %.4g; it must be %s%s", path, set->id[first],
                  flaw.field, isnan(flaw.value) ? NAN : flaw.value, flaw.rule, more ? more : "");
        free(more);
    }
    return error_agree(comm, error);
}

static bool read_share(MPI_Comm comm, const ParticleFile *file, bool needs_energy, ParticleSet *set,
                       Error *error)
{
    set->header = file->header;
    particle_set_allocate(set, (size_t)file->share.count);
    if (file->extras)
        particle_set_allocate_extras(set, file->extras);
    ParticleBatch batch = {
        .count = set->count, .id = set->id, .type = set->type, .extras = file->extras};
    for (size_t extra = 0; extra < set->extras.count; extra++)
        batch.values[FIRST_EXTRA + extra] = set->extra_values[extra];
    batch.values[QUANTITY_POSITION] = (double *)set->position;
    batch.values[QUANTITY_VELOCITY] = (double *)set->velocity;
    batch.values[QUANTITY_MASS] = set->mass;
    if (needs_energy)
        batch.values[thermal_quantity(&set->header)] = set->internal_energy;
    if (file->present & QUANTITY_BIT(QUANTITY_DENSITY))
        batch.values[QUANTITY_DENSITY] = set->density = NEW_ZEROED(double, set->count);
    Stream stream = particle_file_stream(file);
    if (batch.count > 0)
        stream.read(stream.holder, 0, &batch, error);
    return error_agree(comm, error);
}

static void warn_of_duplicates(MPI_Comm comm, const char *path, const ParticleSet *set)
{
    Duplicates duplicates = duplicate_ids_find(comm, set->id, set->count);
    if (duplicates.count > 0)
        log_warning(comm,
                    "%s: %" PRId64 " particles have duplicate IDs, such as %" PRIu64
                    "; they keep them",
                    path, duplicates.count, duplicates.smallest);
}

static void report_recomputed(MPI_Comm comm, const ParticleFile *file, bool needs_energy)
{
    QuantitySet read = QUANTITY_BIT(QUANTITY_POSITION) | QUANTITY_BIT(QUANTITY_VELOCITY) |
                       QUANTITY_BIT(QUANTITY_MASS) | QUANTITY_BIT(QUANTITY_DENSITY) |
                       (needs_energy ? QUANTITY_BIT(thermal_quantity(&file->header)) : 0);
    char *names = column_names(NULL, file->present & ~read);
    if (*names)
        log_info(comm, "%s: left unread, because a run finds its own: %s", file->path, names);
    free(names);
}

static bool read_file(MPI_Comm comm, const char *path, bool is_for_run, bool needs_energy,
                      const Extras *wanted, ParticleSet *set, Error *error)
{
    ParticleFile file;
    *set = (ParticleSet){0};
    bool read = open_file(comm, path, needs_energy, &file, error) &&
                (!wanted || particle_file_select(comm, &file, wanted, error)) &&
                read_share(comm, &file, needs_energy, set, error) &&
                initial_conditions_check(comm, path, set, error);
    if (read && is_for_run) {
        particle_file_warn(comm, &file);
        report_recomputed(comm, &file, needs_energy);
    }
    if (read)
        warn_of_duplicates(comm, path, set);
    else
        particle_set_free(set);
    particle_file_close(&file);
    return read;
}

bool initial_conditions_read(MPI_Comm comm, const char *path, bool needs_energy,
                             const Extras *wanted, ParticleSet *set, Error *error)
{
    return read_file(comm, path, true, needs_energy, wanted, set, error);
}

bool initial_conditions_read_matter(MPI_Comm comm, const char *path, ParticleSet *set, Error *error)
{
    return read_file(comm, path, false, false, NULL, set, error);
}
