#include "particles/particle_view.h"

#include <string.h>

static void read_set(const void *holder, Quantity quantity, size_t first, size_t count,
                     double *values)
{
    const double *column = particle_set_dataset(holder, quantity_table[quantity].name);
    size_t components = (size_t)quantity_table[quantity].components;
    if (count > 0)
        memcpy(values, column + first * components, count * components * sizeof *values);
}

static void read_set_extra(const void *holder, size_t extra, size_t first, size_t count,
                           double *values)
{
    const ParticleSet *set = holder;
    size_t components = (size_t)set->extras.rows[extra].components;
    memcpy(values, set->extra_values[extra] + first * components,
           count * components * sizeof *values);
}

ParticleView particle_set_view(MPI_Comm comm, const ParticleSet *set, Span *span)
{
    *span = (Span){comm_sum_before(comm, (int64_t)set->count), (int64_t)set->count};
    return (ParticleView){
        .count = set->count,
        .id = set->id,
        .type = set->type,
        .spans = span,
        .span_count = 1,
        .available = 1U << QUANTITY_POSITION | 1U << QUANTITY_VELOCITY | 1U << QUANTITY_MASS |
                     1U << QUANTITY_INTERNAL_ENERGY | (set->density ? 1U << QUANTITY_DENSITY : 0),
        .read = read_set,
        .extras = &set->extras,
        .read_extra = read_set_extra,
        .holder = set,
    };
}
