/* A dense square at rest in pressure balance (Saitoh & Makino 2013). A scheme with a spurious
 * surface tension rounds it off. */
#include "base/memory.h"
#include "physics/sph/settings.h"
#include "problems/definition.h"

static const GasState INSIDE = {4, 0, 2.5}, OUTSIDE = {1, 0, 2.5};
static const double HALF_SIDE = 0.25, CROSSINGS = 5;
enum { QUARTERS = 4 };

/* Sound takes as long to cross the square as to cross the box outside it. */
static bool configure(Params *params, Error *error)
{
    (void)error;
    double sound_speed = sqrt(eos_settings(params)->gamma * OUTSIDE.pressure / OUTSIDE.density);
    problem_suggest(params, "time.end", CROSSINGS / sound_speed);
    return true;
}

/* The square comes first, with half the spacing. Four strips of 3 by 1 quarters wind around it. */
static Layout layout(const Params *params)
{
    static const struct {
        int corner[2], size[2], refinement;
    } pieces[] = {{{1, 1}, {2, 2}, 2},
                  {{0, 0}, {3, 1}, 1},
                  {{3, 0}, {1, 3}, 1},
                  {{1, 3}, {3, 1}, 1},
                  {{0, 1}, {1, 3}, 1}};
    Layout box = layout_periodic(block_at_resolution(params, QUARTERS));
    int64_t cells = box.blocks[0].cells[0];
    box.block_count = COUNT_OF(pieces);
    for (int b = 0; b < box.block_count; b++) {
        Block *block = &box.blocks[b];
        *block = block_unit(2, cells * pieces[b].refinement, true);
        block->density = b == 0 ? INSIDE.density : OUTSIDE.density;
        for (int axis = 0; axis < 2; axis++) {
            block->corner[axis] = (double)pieces[b].corner[axis] / QUARTERS;
            block->cells[axis] = block->cells[axis] / QUARTERS * pieces[b].size[axis];
        }
    }
    return box;
}

static bool within_outline(const double position[3])
{
    return fmax(fabs(position[0] - 0.5), fabs(position[1] - 0.5)) < HALF_SIDE;
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    particle->internal_energy = gas_internal_energy(
        within_outline(particle->position) ? INSIDE : OUTSIDE, eos_settings(scene->params)->gamma);
}

static void stray_term(const ProblemParticle *particle, const void *last_id,
                       double terms[REPORT_TERMS])
{
    terms[0] = particle->id <= *(const uint64_t *)last_id && !within_outline(particle->position);
}

static bool measure(const Report *report, Error *error)
{
    (void)error;
    Layout box = layout(report->params);
    uint64_t members = (uint64_t)block_count(&box.blocks[0]);
    double strays[REPORT_TERMS];
    report_sum(report, stray_term, &members, strays);
    report_score(report, "fraction outside", strays[0] / (double)members);
    return true;
}

const Problem problem_square = {
    .name = "square",
    .dimension = 2,
    .resolution = {0, 96, 0},
    .configure = configure,
    .layout = layout,
    .shape = shape,
    .report = measure,
    .follows = "eos.gamma",
};
