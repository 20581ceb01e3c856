/* A pass runs one kernel over a list of particles, its targets.
 *
 * A kernel stands in a *.lanes.c file, which is compiled for every back end. It sees the State and
 * its own constants, and nothing of the host: no MPI, no allocation, no parameters. It writes only
 * to its own targets, and their neighbors see the change in the next pass. */
#ifndef ASPHODEL_ENGINE_PASS_H
#define ASPHODEL_ENGINE_PASS_H

#include "particles/motion.h"
#include "tree/group.h"

/* Particles.flags, by which a kernel asks for what it cannot do itself. The three lowest bits mean
 * what each pass likes. The kick clears all flags, and uses the next five bits. */
enum {
    FLAG_REPEAT = 1 << 8,     /* see launch_until_done */
    FLAG_OUTGROWN = 1 << 9,   /* the range of the open axes has to double */
    FLAG_REMOVE = 1 << 10,    /* set after the kick: the particle leaves the run */
    FLAG_SPAWN = 1 << 11,     /* set after the kick: a copy of it joins the run, with a new ID */
    FLAG_OFFSPRING = 1 << 12, /* it is such a copy */
    FLAG_ACCRETED = 1 << 13,  /* with FLAG_REMOVE: what it held is booked as accreted */
    FLAG_JOINED = 1 << 14,    /* with both: a body has taken over its mass and its motion */
    FLAG_FINISH = 1 << 15     /* set after the kick: the next step is the last of the run */
};

typedef void ParticleKernel(const State *state, const void *constants, size_t i);

/* The same for `count` consecutive particles, at most LONGEST_RUN, in loops that vectorize. */
typedef void RunKernel(const State *state, const void *constants, size_t first, size_t count);

enum { LONGEST_RUN = 64 };

/* engine/pairs.h has the tools to write one. */
typedef void PairKernel(const State *state, const void *constants, const Group *group);

/* Writes what neighbors need to know now of the particles of the `index`-th leaf: the Leaf, and
 * LEAF_SIZE records. */
typedef void PackKernel(const State *state, const void *constants, size_t index, Leaf *leaf,
                        float *records);

/* Writes a few numbers about the `index`-th leaf, and changes no particle. */
typedef void LeafKernel(const State *state, const void *constants, size_t index, double *values);

/* How an image differs from its original. */
typedef struct {
    float sign[3];      /* -1 along each mirrored axis, otherwise 1 */
    float slip_sign[3]; /* the same, without the no-slip mirrors */
    float shift[3];     /* from the original to the image */
} Mirror;

/* Completes the record of an image, whose position and velocity are already mirrored. */
typedef void MirrorKernel(const void *constants, const Mirror *mirror, float *record);

/* Declares the copies of a kernel that a *.lanes.c file defines as LANES_NAME(name). The build
 * finds the kernels for the GPU by this macro, at the start of a line in a header. */
#define DECLARE_KERNEL(type, name) type name##_avx512, name##_avx2, name##_portable, name##_device

/* Likewise for one that only a GPU has, which a *.device.c file defines as name_device. */
#define DECLARE_DEVICE_KERNEL(type, name) type name##_device

/* All of them, for a member of a Record or a Pass. */
#define KERNEL(name)                                                                               \
    {                                                                                              \
        ISA_COPIES(name), name##_device                                                            \
    }

/* An array whose address stands among the constants, which may be NULL. */
typedef struct {
    const void *member; /* where it stands */
    size_t bytes;
} ConstantArray;

enum { MOST_CONSTANT_ARRAYS = 4 };

/* Fills in the first few. */
typedef void ArrayLister(const void *constants, ConstantArray arrays[MOST_CONSTANT_ARRAYS]);

/* A struct that a kernel reads. A GPU gets a copy at each launch, so the struct may hold no address
 * of the host but those of the arrays that it lists. */
typedef struct {
    const void *data;
    size_t size;
    ArrayLister *list_arrays; /* or NULL */
} Constants;

#define CONSTANTS_WITH_ARRAYS(object, lister) ((Constants){&(object), sizeof(object), lister})
#define CONSTANTS(object) CONSTANTS_WITH_ARRAYS(object, NULL)

/* What a particle tells its neighbors, on this rank and in the halos of the others. plan_record
 * makes one from a list of fields. */
typedef struct {
    size_t floats; /* a multiple of 8, and at least 16 */
    PackKernel *pack[ISA_COUNT];
    MirrorKernel *mirror[ISA_COUNT]; /* NULL if a mirror changes nothing else */
    Constants constants;
} Record;

/* Which gas is among the candidates of a target. */
typedef enum {
    REACH_OWN,    /* that within its support */
    REACH_EITHER, /* also that within whose support it is */
    REACH_MARGIN  /* that within SUPPORT_MARGIN times its support, unless supports are fixed */
} Reach;

/* Passes of one step over the same targets and the same record can share a search. */
typedef enum {
    LISTS_OWN,
    LISTS_LEAVE, /* it makes no support longer than its reach allows, or else runs again */
    LISTS_TAKE   /* it is content with those that were left, if they still hold */
} ListUse;

/* It has one of `each`, `runs` and `pairs`. The targets of the last are gas. */
typedef struct {
    ParticleKernel *each[ISA_COUNT];
    RunKernel *runs[ISA_COUNT];
    PairKernel *pairs[ISA_COUNT];
    Constants constants;
    bool only_gas; /* for the first two */

    const Record *record; /* this and the rest are for `pairs` */
    Reach reach;
    bool skips_images;
    /* It changes nothing that it reads from a neighbor's record. So that may be packed again after
     * the neighbor was a target, and not all records have to be kept at once. */
    bool spares_record;
    ListUse lists;
} Pass;

#endif
