/* The user's own boxes and spheres of liquid, from initial_conditions.regions. */
#include "problems/liquid.h"

#include "physics/liquid/settings.h"

/* Regions may overlap by this many lattice spacings, so that rounding refuses none that touch. */
static const double SLACK = 1e-3;

static const char KEY[] = "initial_conditions.regions";

/* All points within `radius` of the box from `low` to `high`. */
typedef struct {
    double low[3], high[3], radius;
} Solid;

static const Region *region_at(const Params *params, size_t index)
{
    return (const Region *)params->initial_conditions.regions.items + index;
}

static Solid solid_of(const Region *region)
{
    bool sphere = region->shape == REGION_SPHERE;
    Solid solid = {.radius = sphere ? region->radius : 0};
    for (int axis = 0; axis < 3; axis++) {
        solid.low[axis] = sphere ? region->center[axis] : region->low[axis];
        solid.high[axis] = sphere ? region->center[axis] : region->high[axis];
    }
    return solid;
}

/* The same as the lattice fills it: the sides are whole numbers of spacings. */
static Solid filled_solid(const Params *params, const Region *region)
{
    Solid solid = solid_of(region);
    double resolution = (double)params->initial_conditions.resolution;
    for (int axis = 0; axis < params->dimension; axis++) {
        double cells = floor((solid.high[axis] - solid.low[axis]) * resolution + SLACK);
        solid.high[axis] = solid.low[axis] + cells / resolution;
    }
    solid.radius = floor(2 * solid.radius * resolution + SLACK) / resolution / 2;
    return solid;
}

/* NULL if nothing is wrong. */
static const char *flaw_of(const Params *params, const Region *region)
{
    bool sphere = region->shape == REGION_SPHERE;
    if (sphere ? !isnan(region->low[0]) || !isnan(region->high[0])
               : !isnan(region->center[0]) || !isnan(region->radius))
        return "mixes the keys of a box (low, high) and of a sphere (center, radius)";
    Solid solid = filled_solid(params, region);
    for (int axis = 0; axis < params->dimension; axis++) {
        double width = solid.high[axis] - solid.low[axis] + solid.radius;
        if (isnan(width))
            return sphere ? "needs a radius, and a center with a value for each axis"
                          : "needs low and high, with a value for each axis";
        if (width <= 0)
            return "is thinner than one particle; check its size and initial_conditions.resolution";
    }
    return NULL;
}

static bool overlap(const Params *params, const Region *first, const Region *second)
{
    Solid a = solid_of(first), b = solid_of(second);
    double widest_gap = -INFINITY, squared = 0;
    for (int axis = 0; axis < params->dimension; axis++) {
        double gap = fmax(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]);
        widest_gap = fmax(widest_gap, gap);
        squared += gap > 0 ? gap * gap : 0;
    }
    double distance = widest_gap > 0 ? sqrt(squared) : widest_gap;
    return distance < a.radius + b.radius - SLACK / (double)params->initial_conditions.resolution;
}

static bool configure(Params *params, Error *error)
{
    size_t count = params->initial_conditions.regions.count;
    if (count == 0 || count > LAYOUT_BLOCKS)
        return params_refuse(params, count ? KEY : "initial_conditions.problem", error,
                             "%s must list from 1 to %d boxes and spheres", KEY, LAYOUT_BLOCKS);
    for (size_t k = 0; k < count; k++) {
        const char *flaw = flaw_of(params, region_at(params, k));
        if (flaw)
            return params_refuse(params, KEY, error, "entry %zu of %s %s", k + 1, KEY, flaw);
        for (size_t earlier = 0; earlier < k; earlier++)
            if (overlap(params, region_at(params, earlier), region_at(params, k)))
                return params_refuse(params, KEY, error, "entries %zu and %zu of %s overlap",
                                     earlier + 1, k + 1, KEY);
    }
    return liquid_suggest_scheme(params, error);
}

static Layout layout(const Params *params)
{
    Layout layout = {.block_count = (int)params->initial_conditions.regions.count};
    for (int b = 0; b < layout.block_count; b++) {
        Solid solid = filled_solid(params, region_at(params, (size_t)b));
        double size[3];
        for (int axis = 0; axis < 3; axis++)
            size[axis] = solid.high[axis] - solid.low[axis] + 2 * solid.radius;
        Block *block = &layout.blocks[b];
        *block = liquid_block(params, size);
        block->ball = solid.radius > 0;
        for (int axis = 0; axis < block->dimension; axis++)
            block->corner[axis] = solid.low[axis] - solid.radius;
    }
    return layout;
}

/* Puts a site under the weight of its block in the uniform fields. */
static void make_hydrostatic(const Params *params, const Block *block, ProblemParticle *particle)
{
    double head = 0;
    for (int axis = 0; axis < block->dimension; axis++) {
        double g = liquid_gravity(params, axis);
        double length = (double)block->cells[axis] * block->spacing;
        double top = block->corner[axis] + (g < 0) * length;
        double depth = fabs(particle->position[axis] - top);
        head += fabs(g) * depth;
        if (g != 0)
            particle->position[axis] +=
                copysign(liquid_sinking(params, fabs(g), length - depth, depth), g);
    }
    particle->density = liquid_density_at_head(params, head);
}

static void shape(const ProblemScene *scene, ProblemParticle *particle)
{
    const Params *params = scene->params;
    size_t b = 0;
    while ((int64_t)particle->id > scene->block_ends[b])
        b++;
    const Region *region = region_at(params, b);
    for (int axis = 0; axis < 3; axis++)
        particle->velocity[axis] = region->velocity[axis];
    if (region->hydrostatic)
        make_hydrostatic(params, &scene->layout.blocks[b], particle);
}

const Problem problem_regions = {
    .name = "regions",
    .dimension = 3,
    .resolution = {20, 20, 20},
    .own_box = true,
    .configure = configure,
    .layout = layout,
    .shape = shape,
};
