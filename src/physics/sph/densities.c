/* The tasks around the pass that solves for the supports and densities. */
#include <inttypes.h>

#include "base/log.h"
#include "base/portable_math.h"
#include "engine/fetch.h"
#include "engine/view.h"
#include "params/read.h"
#include "physics/sph/guess.h"
#include "physics/sph/sph.h"

/* To within what a search can tell apart. */
static bool is_on_solid_wall(const State *state, size_t i)
{
    const int64_t one_cell = INT64_C(1) << 32;
    const Faces *walls = &state->mirrors;
    for (const Face *wall = walls->items; wall < walls->items + walls->count; wall++)
        if (face_clearance(wall, state->particles.position[wall->axis][i]) < one_cell)
            return true;
    return false;
}

static void refuse_coincident(const Simulation *sim, size_t i, Error *error)
{
    const State *state = &sim->state;
    const Particles *particles = &state->particles;
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = box_decode(&state->box, axis, particles->position[axis][i], state->box.start);
    double given = supports_are_fixed(state) ? kernel_settings(sim->params)->h
                                             : kernel_settings(sim->params)->max_h;
    if (given < box_cell(&state->box, 0) * state->box.scales.length)
        params_refuse(sim->params, supports_are_fixed(state) ? "kernel.h" : "kernel.max_h", error,
                      "h = %.4g is too small to resolve in a setup about %.4g across; check its "
                      "units",
                      given, box_extent(&state->box) * state->box.scales.length);
    else if (is_on_solid_wall(state, i))
        error_set(error, STATUS_FAILED,
                  "particle %" PRIu64 " lies on a solid wall at (%.4g, %.4g, %.4g) and coincides "
                  "with its mirror images, so that no h gives its neighbor number; start "
                  "particles half a spacing from the walls",
                  particles->id[i], at[0], at[1], at[2]);
    else
        error_set(error, STATUS_FAILED,
                  "particle %" PRIu64 " coincides with so many others near (%.4g, %.4g, %.4g) that "
                  "no h gives its neighbor number, in a setup about %.4g across; move them apart",
                  particles->id[i], at[0], at[1], at[2],
                  box_extent(&state->box) * state->box.scales.length);
}

bool sph_find_densities(void *self, Simulation *sim, Error *error)
{
    Sph *sph = self;
    sph->capped = 0;
    if (!sph->density.record)
        return true;
    const Hydro *hydro = sph->scheme.hydro;
    const Pass adopt = {.runs = KERNEL(adopt_density), .constants = CONSTANTS(*hydro)};
    unsigned flags = launch_until_done(
        sim, &sph->density, hydro->summed_density.column != hydro->density.column ? &adopt : NULL);
    if (!(flags & (SUPPORT_CAPPED | SUPPORT_NONE)))
        return true;
    IndexList capped = select_flagged(sim, active_gas(&sim->active), SUPPORT_CAPPED);
    sph->capped = (int64_t)capped.count;
    LIST_FREE(&capped);
    IndexList coincident = select_flagged(sim, active_gas(&sim->active), SUPPORT_NONE);
    fetch_particles(sim, &coincident, TO_READ);
    if (coincident.count > 0)
        refuse_coincident(sim, coincident.items[0], error);
    LIST_FREE(&coincident);
    return !(flags & SUPPORT_NONE) || error_agree(sim->comm, error);
}

/* Says for how many h is at its cap, whenever their number has more than doubled. */
bool sph_warn_of_caps(void *self, Simulation *sim, Error *error)
{
    (void)error;
    Sph *sph = self;
    const Hydro *hydro = sph->scheme.hydro;
    int64_t capped = comm_sum(sim->comm, sph->capped);
    if (capped <= 2 * sph->capped_at_last_warning)
        return true;
    sph->capped_at_last_warning = capped;
    log_warning(sim->comm,
                "h is capped at %.4g for %" PRId64
                " particle%s with fewer than %.4g neighbors, at time %.4g",
                sim->state.support_law.largest * sim->state.box.scales.length / hydro->kernel.kappa,
                capped, capped == 1 ? "" : "s", hydro->neighbors, simulation_time(sim));
    return true;
}

/* A few lonely particles may reach the cap on their support. If many reach that of a periodic box,
 * the box is too small for the neighbor number. */
static bool check_capped(Sph *sph, Simulation *sim, Error *error)
{
    const Box *box = &sim->state.box;
    int64_t capped = comm_sum(sim->comm, sph->capped), gas = sim->counts[TYPE_GAS];
    float largest = sim->state.support_law.largest;
    if (largest == (float)box_periodic_limit(box) && capped > gas / 100 &&
        (double)gas > sph->scheme.hydro->neighbors)
        return params_refuse(
            sim->params, "box.size", error,
            "the periodic box (%.4g at its narrowest) is narrower than two support "
            "radii of %" PRId64 " particles; use more particles, fewer "
            "kernel.neighbors or a wider box",
            2 * largest * box->scales.length, capped);
    return sph_warn_of_caps(sph, sim, error);
}

static void turn_entropy_into_energy(const Hydro *hydro, Simulation *sim)
{
    double gamma = eos_settings(sim->params)->gamma;
    double density_unit = simulation_unit(sim, &quantity_table[QUANTITY_DENSITY]);
    /* An entropy is physical, and so is the density that it goes with. */
    double scale = sim->state.frame.scale;
    density_unit /= scale * scale * scale;
    fetch_all(sim, TO_CHANGE);
    const float *density = float_column(&sim->state, hydro->density, 0);
    double *energy = double_column(&sim->state, hydro->energy, 0);
    for (size_t i = 0; i < sim->state.particles.count; i++)
        energy[i] *= portable_pow(density[i] * density_unit, gamma - 1) / (gamma - 1);
}

bool sph_find_first_densities(void *self, Simulation *sim, Error *error)
{
    Sph *sph = self;
    if (sph->density.record) {
        fetch_all(sim, TO_CHANGE);
        guess_supports(&sim->state, sph->scheme.hydro->neighbors, sim->domain.total);
        rebuild_tree(sim);
    }
    if (!sph_find_densities(sph, sim, error)) {
        error->status = STATUS_BAD_INPUT;
        return false;
    }
    if (sim->first_header->energy_is_entropy)
        turn_entropy_into_energy(sph->scheme.hydro, sim);
    rebuild_tree(sim);
    return check_capped(sph, sim, error);
}
