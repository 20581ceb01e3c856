/* What one file says about itself. A set of files has one part for each. */
#ifndef ASPHODEL_IO_FILE_PART_H
#define ASPHODEL_IO_FILE_PART_H

#include "io/comoving.h"

/* Above this no count of particles can be meant, and sums of counts cannot overflow. */
#define MOST_PARTICLES ((int64_t)1 << 44)

#define PHANTOM_ADVICE "make a table of it with 'splash to ascii'"

typedef enum {
    SOURCE_ASPHODEL,
    SOURCE_SWIFT,
    SOURCE_GADGET_HDF5,
    SOURCE_GADGET_1,
    SOURCE_GADGET_2,
    SOURCE_TABLE,
    SOURCE_PHANTOM
} SourceFormat;

/* Where a GADGET binary file keeps a quantity. */
typedef struct {
    int64_t offset;
    int width; /* bytes per value; 0 if there is no such block */
} GadgetBlock;

enum { SKIPPED_BLOCKS_SIZE = 128 };

/* Holds no pointers, so that ranks can exchange it. */
typedef struct {
    SourceFormat format;
    SetHeader header;
    int64_t file_count;
    int64_t counts[PARTICLE_TYPES];
    bool is_whole; /* its counts equal the totals that its header gives */
    double mass_table[PARTICLE_TYPES];
    /* What every particle has that can have it. Entropy counts as internal energy. */
    QuantitySet present;
    bool has_ids;
    /* For HDF5, what each type lacks of that, with COLUMN_ID for its IDs. */
    QuantitySet lacking[PARTICLE_TYPES];
    double kernel_gamma; /* 0 if unknown */
    double kelvins_per_unit;
    /* For cosmological HDF5. An exponent is NaN if the types differ in it. */
    ComovingConvention comoving;
    ScaleExponents exponents;
    /* For GADGET binary: */
    bool big_endian;
    GadgetBlock ids, field, blocks[QUANTITY_COUNT];
    char skipped_blocks[SKIPPED_BLOCKS_SIZE]; /* a list for the user */
} FilePart;

/* Makers of initial conditions round the scale factor or the redshift. */
#define SCALE_FACTOR_TOLERANCE 1e-2

/* GADGET marks no file as cosmological, but then the time is the scale factor 1 / (1 + z). */
bool looks_cosmological(double time, double redshift, double omega_matter, double box_size);

/* Adds a name from a file to a list for the user, as far as there is room. */
void note_skipped(char list[SKIPPED_BLOCKS_SIZE], const char *name);

/* The particles [first, first + count) of a batch, in the same memory. */
ParticleBatch batch_slice(const ParticleBatch *batch, size_t first, size_t count);

#endif
