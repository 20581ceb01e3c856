#include "physics/gravity/softening.h"

#include "base/exact_sum.h"
#include "base/log.h"
#include "base/portable_math.h"
#include "params/read.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/settings.h"

static const double SOFTENINGS_PER_SPACING = 25;

/* Collective. How far apart each type would be if it alone made up the dark matter, or without any,
 * the gas. A type of several masses counts with their geometric mean, which in a zoom is near the
 * lightest. NAN for a type without particles. */
static void find_spacings(MPI_Comm comm, const ParticleSet *set, double spacings[PARTICLE_TYPES])
{
    enum { COUNT, MASS, LOG_OF_MASS, SUMS };
    ExactSum sums[PARTICLE_TYPES][SUMS] = {0};
    for (size_t i = 0; i < set->count; i++) {
        exact_sum_add(&sums[set->type[i]][COUNT], 1);
        exact_sum_add(&sums[set->type[i]][MASS], set->mass[i]);
        exact_sum_add(&sums[set->type[i]][LOG_OF_MASS], portable_log(set->mass[i]));
    }
    double mass = 0;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        exact_sum_reduce(comm, sums[type], SUMS);
        mass += type == TYPE_GAS ? 0 : exact_sum_value(&sums[type][MASS]);
    }
    mass = mass > 0 ? mass : exact_sum_value(&sums[TYPE_GAS][MASS]);
    const double *side = set->header.box_size;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        double count = exact_sum_value(&sums[type][COUNT]);
        spacings[type] = NAN;
        if (count > 0)
            spacings[type] =
                portable_cbrt(portable_exp(exact_sum_value(&sums[type][LOG_OF_MASS]) / count) /
                              mass * side[0] * side[1] * side[2]);
    }
    if (!isnan(spacings[TYPE_DARK_MATTER]))
        spacings[TYPE_GAS] = spacings[TYPE_DARK_MATTER];
}

bool softening_suggest(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    if (!run_is_cosmological(params) || !gravity_settings(params)->self ||
        params_has(params, "gravity.softening"))
        return true;
    double spacings[PARTICLE_TYPES];
    find_spacings(comm, set, spacings);
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        fputs(type > 0 ? ", " : "", out);
        fprintf(out, isnan(spacings[type]) ? "null" : "%.4g",
                spacings[type] / SOFTENINGS_PER_SPACING);
    }
    char *list = memory_stream_finish(&text);
    params_suggest(params, "gravity.softening", "[%s]", list);
    log_info(comm, "The comoving softening of each type is [%s], unless gravity.softening is set",
             list);
    free(list);
    return gravity_check(params, error);
}
