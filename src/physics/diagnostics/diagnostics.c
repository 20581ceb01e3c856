#include "physics/diagnostics/diagnostics.h"

static void run_pass(DiagnosticSweep *sweep, const IndexList *gas, GroupWork *work)
{
    hydro_sweep(&sweep->hydro, gas, 1, false, work);
    neighborhood_invalidate_all(sweep->hydro.neighborhood);
}

static void run_passes(DiagnosticSweep *sweep, const IndexList *gas)
{
    const DiagnosticPasses *passes = ISA_PICK(sweep->hydro.isa, diagnostic_passes);
    Neighborhood *neighborhood = sweep->hydro.neighborhood;
    const Neighborhood before = *neighborhood;
    neighborhood->describe = passes->describe;
    neighborhood->describe_context = sweep;
    /* The tree does not yet know the steps that have just ended. */
    neighborhood_rebuild(neighborhood);
    run_pass(sweep, gas, passes->sum);
    for (size_t k = 0; k < gas->count; k++)
        sweep->lopsided[gas->items[k]] = sweep->found.region[gas->items[k]] == REGION_SURFACE;
    run_pass(sweep, gas, passes->find_surface);

    neighborhood->describe = before.describe;
    neighborhood->describe_context = before.describe_context;
    neighborhood->pairs = before.pairs;
    neighborhood->halo_particles = before.halo_particles;
    neighborhood->halo_seconds = before.halo_seconds;
}

Diagnostics diagnostics_measure(const Hydro *hydro)
{
    const Particles *particles = &hydro->state->particles;
    size_t room = leaves_for(particles->count) * LEAF_SIZE;
    DiagnosticSweep sweep = {*hydro,
                             {NEW_ZEROED(float, room), NEW_ZEROED(float, room),
                              NEW_ZEROED(float, room), NEW_ZEROED(float, room),
                              NEW_ZEROED(float, room)},
                             NEW_ZEROED(float, room)};
    IndexList gas = {0};
    for (uint32_t i = 0; i < particles->count; i++)
        if (particles->type[i] == TYPE_GAS)
            LIST_APPEND(&gas, i);
    if (particles->groups & FIELDS_GAS)
        run_passes(&sweep, &gas);
    LIST_FREE(&gas);
    free(sweep.lopsided);
    return sweep.found;
}

void diagnostics_free(Diagnostics *diagnostics)
{
    free(diagnostics->partition);
    free(diagnostics->gradient);
    free(diagnostics->neighbors);
    free(diagnostics->expected);
    free(diagnostics->region);
    *diagnostics = (Diagnostics){0};
}
