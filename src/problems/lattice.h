/* Where a problem's particles start: a few blocks of lattice sites, numbered one after another. */
#ifndef ASPHODEL_PROBLEMS_LATTICE_H
#define ASPHODEL_PROBLEMS_LATTICE_H

#include "base/comm.h"
#include "particles/particle_set.h"

enum { LAYOUT_BLOCKS = 64 };

typedef struct {
    int dimension;
    double corner[3], spacing;
    int64_t cells[3]; /* 1 along the axes beyond `dimension` */
    bool centered;    /* two sites in a cell, at 1/4 and 3/4 of its diagonal; else one, at 1/2 */
    bool ball;        /* only the sites in the inscribed sphere of a cube */
    double cavity;    /* or only those beyond this radius from the middle of a cube, in cells */
    double density;   /* sets the mass of a site */
    uint8_t type;
} Block;

typedef struct {
    double box_size[3]; /* of a periodic box; zeros for open space */
    int block_count;
    Block blocks[LAYOUT_BLOCKS];
} Layout;

/* The unit cube at unit density. */
Block block_unit(int dimension, int64_t cells, bool centered);
/* The unit cube with about resolution^dimension sites, centered where there is more than one
 * dimension, and a number of cells per side that is a multiple of `multiple`. */
Block block_at_resolution(const Params *params, int64_t multiple);
/* About resolution^3 sites in the unit sphere around the origin. */
Block block_ball(const Params *params);
/* Sites that only count particles, which the problem places itself. */
Block block_of(int64_t count, int type);
/* Leaves a block `cells` thick along `first_axis` and the axes after it. */
void block_make_slab(Block *block, int first_axis, int64_t cells);

/* Sites before the cut to a ball or a cavity. Quick, and safe from overflow. */
double block_capacity(const Block *block);
int64_t block_count(const Block *block);
double block_site_mass(const Block *block);
/* Of a block that is not cut: where its site number `index`, counted from 0, lies. */
void block_site(const Block *block, int64_t index, double position[3]);

/* One block that fills a periodic box. */
Layout layout_periodic(Block block);
/* A periodic box of unit density, `length` long and half as wide, at the resolution. */
Layout layout_oblong(const Params *params, double length);
/* One block in open space. */
Layout layout_open(Block block);

/* Allocates `set` and gives it the position, mass, type and ID of the sites in `share`. */
void layout_place(const Layout *layout, Span share, ParticleSet *set);

#endif
