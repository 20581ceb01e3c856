#include "problems/lattice.h"

#include <math.h>

#include "base/memory.h"
#include "base/portable_math.h"

/* With fewer cells, a kernel would reach around the box. */
enum { LEAST_CELLS = 4 };

/* A line of sites along x, in units of cells from the block's corner. */
typedef struct {
    double start[3];
    int64_t count;
} LatticeRow;

static int sites_per_cell(const Block *block)
{
    return block->centered ? 2 : 1;
}

/* A cavity parts each line in two rows. */
static int rows_per_line(const Block *block)
{
    return block->cavity > 0 ? 2 : 1;
}

static int64_t row_count(const Block *block)
{
    return rows_per_line(block) * sites_per_cell(block) * block->cells[1] * block->cells[2];
}

/* The sites of a whole line that lie within `radius` cells of the middle of a cube. */
static Span chord(const Block *block, const double start[3], double radius)
{
    double middle = (double)block->cells[0] / 2;
    double dy = block->dimension > 1 ? start[1] - middle : 0;
    double dz = block->dimension > 2 ? start[2] - middle : 0;
    double half = sqrt(fmax(radius * radius - dy * dy - dz * dz, 0));
    int64_t first = (int64_t)ceil(middle - half - start[0]);
    return (Span){.first = first, .count = (int64_t)ceil(middle + half - start[0]) - first};
}

static LatticeRow block_row(const Block *block, int64_t index)
{
    int sites = sites_per_cell(block);
    int64_t line = index / rows_per_line(block);
    double offset = (0.5 + (double)(line % sites)) / sites;
    int64_t y = line / sites % block->cells[1], z = line / sites / block->cells[1];
    const double start[3] = {offset, (double)y + offset, (double)z + offset};
    Span kept = {.count = block->cells[0]};
    if (block->ball) {
        kept = chord(block, start, (double)block->cells[0] / 2);
    } else if (block->cavity > 0) {
        Span gap = chord(block, start, block->cavity);
        kept.first = index % 2 ? gap.first + gap.count : 0;
        kept.count = index % 2 ? block->cells[0] - kept.first : gap.first;
    }
    return (LatticeRow){{start[0] + (double)kept.first, start[1], start[2]}, kept.count};
}

Block block_unit(int dimension, int64_t cells, bool centered)
{
    return (Block){.dimension = dimension,
                   .spacing = 1 / (double)cells,
                   .cells = {cells, dimension > 1 ? cells : 1, dimension > 2 ? cells : 1},
                   .centered = centered,
                   .density = 1};
}

static Block nearest_block(int dimension, double sites_per_side, int64_t multiple)
{
    bool centered = dimension > 1;
    double cells = sites_per_side / (centered ? portable_pow(2, 1.0 / dimension) : 1);
    int64_t multiples = llround(fmax(cells, LEAST_CELLS) / (double)multiple);
    return block_unit(dimension, multiple * MAX(multiples, 1), centered);
}

Block block_at_resolution(const Params *params, int64_t multiple)
{
    return nearest_block((int)params->dimension, (double)params->initial_conditions.resolution,
                         multiple);
}

Block block_ball(const Params *params)
{
    double cube_per_ball = 6 / M_PI;
    Block block = nearest_block(
        3, (double)params->initial_conditions.resolution * portable_cbrt(cube_per_ball), 1);
    block.ball = true;
    block.spacing *= 2;
    block.corner[0] = block.corner[1] = block.corner[2] = -1;
    return block;
}

Block block_of(int64_t count, int type)
{
    return (Block){
        .dimension = 1, .spacing = 1, .cells = {count, 1, 1}, .density = 1, .type = (uint8_t)type};
}

void block_make_slab(Block *block, int first_axis, int64_t cells)
{
    for (int axis = first_axis; axis < block->dimension; axis++)
        block->cells[axis] = cells;
}

double block_capacity(const Block *block)
{
    return (double)block->cells[0] * (double)block->cells[1] * (double)block->cells[2] *
           sites_per_cell(block);
}

int64_t block_count(const Block *block)
{
    if (!block->ball && block->cavity == 0)
        return row_count(block) * block->cells[0];
    int64_t count = 0;
    for (int64_t row = 0; row < row_count(block); row++)
        count += block_row(block, row).count;
    return count;
}

double block_site_mass(const Block *block)
{
    double mass = block->density / sites_per_cell(block);
    for (int axis = 0; axis < block->dimension; axis++)
        mass *= block->spacing;
    return mass;
}

static void site_in_row(const Block *block, LatticeRow row, int64_t index, double position[3])
{
    double site[3] = {row.start[0] + (double)index, row.start[1], row.start[2]};
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            axis < block->dimension ? block->corner[axis] + block->spacing * site[axis] : 0;
}

void block_site(const Block *block, int64_t index, double position[3])
{
    site_in_row(block, block_row(block, index / block->cells[0]), index % block->cells[0],
                position);
}

Layout layout_periodic(Block block)
{
    Layout layout = layout_open(block);
    for (int axis = 0; axis < 3; axis++)
        layout.box_size[axis] =
            axis < block.dimension ? (double)block.cells[axis] / (double)block.cells[0] : 1;
    return layout;
}

Layout layout_oblong(const Params *params, double length)
{
    double across = length / 2 * (double)params->initial_conditions.resolution;
    Block block = nearest_block((int)params->dimension, across, 1);
    block.cells[0] *= 2;
    Layout layout = layout_periodic(block);
    layout.blocks[0].spacing = length / (double)block.cells[0];
    for (int axis = 0; axis < block.dimension; axis++)
        layout.box_size[axis] *= length;
    return layout;
}

Layout layout_open(Block block)
{
    return (Layout){.block_count = 1, .blocks = {block}};
}

/* `first` is the global index of the row's first site. */
static void place_row(const Block *block, LatticeRow row, int64_t first, Span share,
                      ParticleSet *set)
{
    int64_t end = MIN(first + row.count, share.first + share.count);
    for (int64_t index = MAX(first, share.first); index < end; index++) {
        int64_t i = index - share.first;
        site_in_row(block, row, index - first, set->position[i]);
        set->mass[i] = block_site_mass(block);
        set->type[i] = block->type;
        set->id[i] = (uint64_t)index + 1;
    }
}

void layout_place(const Layout *layout, Span share, ParticleSet *set)
{
    particle_set_allocate(set, (size_t)share.count);
    int64_t first = 0;
    for (int b = 0; b < layout->block_count; b++) {
        const Block *block = &layout->blocks[b];
        for (int64_t r = 0; r < row_count(block) && first < share.first + share.count; r++) {
            LatticeRow row = block_row(block, r);
            place_row(block, row, first, share, set);
            first += row.count;
        }
    }
}
