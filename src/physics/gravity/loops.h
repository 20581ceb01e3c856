/* The vector loops of self-gravity. Their lanes are sources, so they stay full however few
 * particles are active. Source k of a list adds to the partial sum k mod LEAF_SIZE, and these are
 * folded in a fixed order, so the number of lanes changes no bit. */
#ifndef ASPHODEL_PHYSICS_GRAVITY_LOOPS_H
#define ASPHODEL_PHYSICS_GRAVITY_LOOPS_H

#include "physics/gravity/ewald.h"
#include "physics/gravity/points.h"

/* What one thread's loops see of the MassTree. */
typedef struct {
    const Multipole *multipoles;
    PointSupply points;
    const Box *box;
    bool adaptive; /* as in Softening */
    float reach;   /* beyond which a mesh does all; 0 without one */
    int target;    /* on a GPU, the one of its group that the thread serves */
} TreeArrays;

/* The active particles of one leaf, which walk the tree together. */
typedef struct {
    MassPoints points; /* the first `count` */
    int count;
    uint32_t index[LEAF_SIZE];
    float least_softening, most_softening;
    float heaviest_in_series;
    float allowed_error;      /* of one node's acceleration, per G */
    float allowed_mass_error; /* the same, times the square of the node's distance */
    /* 1 / the ambient pull of each target, the largest of those, and the largest mass. */
    float per_ambient[LEAF_SIZE], most_per_ambient, most_mass;
    float partner_above[LEAF_SIZE]; /* no source up to this mass is a partner of the target */
    /* Whether single precision, counted from the first target, resolves the softening. */
    bool compact;
    bool needs_depth; /* otherwise that sum may lack some terms */
    float horizon;
    float offset[3][LEAF_SIZE];             /* from the first target; zero after the last */
    float middle[3], half_width[3], radius; /* of a box and a sphere around the offsets */
    bool expands; /* whether distant nodes go into a series; see expansion.h */
} TargetGroup;

/* Lists of nodes. */
typedef struct {
    IndexList accepted, close, opened; /* the second are accepted, but softened or partners */
    IndexList distant;                 /* accepted into the group's series */
    /* In a periodic box, what the further images of a node add is summed once on the way down. */
    IndexList imaged; /* summed at these nodes */
    IndexList opened_for_images;
} Verdicts;

/* The lists of nodes are padded. */
typedef struct {
    IndexList nodes, close_nodes, leaves;  /* the leaves are numbered as in PointSupply */
    IndexList distant_nodes;               /* for the series */
    IndexList imaged_nodes, imaged_leaves; /* for the Ewald correction */
} Sources;

/* Per G. The depth is minus the potential, and the slope the potential's derivative by the pairs'
 * softening. The target is left out, but not its images. The last is no sum, but the largest
 * partner_frequency_squared. */
enum { SUM_ACCELERATION = 0, SUM_DEPTH = 3, SUM_SLOPE, SUM_FREQUENCY, SUM_COUNT };

typedef struct {
    /* Appends each candidate to `accepted`, `close`, `distant` or `opened`. If their images are
     * `pending`, each also goes to `imaged`, or else to `opened_for_images` in place of `opened`.
     * The candidates are padded, and each list has room for them all and a vector more. */
    void (*judge)(const TreeArrays *tree, const TargetGroup *group, const IndexList *candidates,
                  bool pending, Verdicts *verdicts);
    LeafPlacer *place;
} Opening;

/* On a GPU, it leaves out the series. */
typedef void Attraction(const TreeArrays *tree, const Ewald *ewald, const TargetGroup *group,
                        const Sources *sources, float sums[LEAF_SIZE][SUM_COUNT]);

typedef struct {
    Attraction *sum;
} AttractionLoop;

ISA_DECLARE(Opening, opening);
ISA_DECLARE(AttractionLoop, attraction_loop);

#endif
