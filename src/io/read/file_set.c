#include "io/read/file_set.h"

#include <math.h>

/* A part without gas, or without any particle, cannot say all that a header needs. */
static const FilePart *fullest_part(const ParticleFile *file)
{
    const FilePart *best = file->set->parts;
    for (const FilePart *part = best; part < file->set->parts + file->file_count; part++)
        if (total_count(best->counts) == 0 || part->counts[TYPE_GAS] > best->counts[TYPE_GAS])
            best = part;
    return best;
}

static void merge_parts(ParticleFile *file)
{
    const FilePart *fullest = fullest_part(file);
    file->format = fullest->format;
    file->header = fullest->header;
    file->kernel_gamma = fullest->kernel_gamma;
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
    if (total_count(file->counts) == 0)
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

static QuantitySet lacked_by(const FilePart *part, int type)
{
    return format_is_gadget_binary(part->format) ? quantities_of_type(~part->present, type)
                                                 : part->lacking[type];
}

/* What a whole set lacks has a default. What one member lacks has been lost. */
static bool check_members(const ParticleFile *file, int type, Quantity quantity, Error *error)
{
    int64_t having = -1, lacking = -1;
    for (int64_t p = file->file_count; p-- > 0;) {
        const FilePart *part = &file->set->parts[p];
        if (part->counts[type] == 0)
            continue;
        if (lacked_by(part, type) & QUANTITY_BIT(quantity))
            lacking = p;
        else
            having = p;
    }
    if (having < 0 || lacking < 0)
        return true;
    char *with = file_names_path(&file->set->names, having);
    char *without = file_names_path(&file->set->names, lacking);
    error_set(error, STATUS_BAD_INPUT, "%s: type %d has no %s, which it has in %s, of the same set",
              without, type, quantity_table[quantity].name, with);
    free(with);
    free(without);
    return false;
}

/* Only HDF5 files state their own. */
static void merge_exponents(ParticleFile *file)
{
    file->exponents = comoving_gadget_exponents();
    if (!format_is_hdf5(file->format))
        return;
    QuantitySet seen = 0;
    for (int64_t p = 0; p < file->file_count; p++) {
        const FilePart *part = &file->set->parts[p];
        QuantitySet stored = 0;
        for (int type = 0; type < PARTICLE_TYPES; type++)
            if (part->counts[type] > 0)
                stored |= quantities_of_type(~part->lacking[type], type);
        for (Quantity q = 0; q < QUANTITY_COUNT; q++)
            if (stored & QUANTITY_BIT(q))
                scale_exponents_join(&file->exponents, &seen, q, part->exponents.of[q]);
    }
}

/* An entropy, P / rho^gamma, is the same in comoving and in physical terms in all these codes. */
static void settle_convention(ParticleFile *file)
{
    SetHeader *header = &file->header;
    double *of = file->exponents.of;
    if (header->energy_is_entropy)
        of[QUANTITY_INTERNAL_ENERGY] = 0;
    header->convention.powers = (ComovingPowers){
        of[QUANTITY_POSITION], of[QUANTITY_VELOCITY],
        of[header->energy_is_temperature ? QUANTITY_TEMPERATURE : QUANTITY_INTERNAL_ENERGY]};
    if (file->format != SOURCE_TABLE)
        return;
    header->convention.code = CONVENTION_GADGET;
    header->convention.is_over_h = !header->has_units;
}

bool file_set_merge(ParticleFile *file, Error *error)
{
    merge_parts(file);
    if (file->header.cosmological) {
        merge_exponents(file);
        settle_convention(file);
    }
    /* Codes differ in the powers of a and h in a comoving field, and no run has one. */
    if (file->header.cosmological || file->counts[TYPE_GAS] == 0)
        file->header.magnetism = (Magnetism){0};
    for (int type = 0; type < PARTICLE_TYPES; type++)
        check_members(file, type, QUANTITY_VELOCITY, error);
    check_members(file, TYPE_GAS, QUANTITY_INTERNAL_ENERGY, error);
    if (!(file->present & QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY)))
        check_members(file, TYPE_GAS, QUANTITY_TEMPERATURE, error);
    return error->status == STATUS_OK && check_header(file, error);
}
