/* What describes a dataset of particles, be it one of the usual quantities or a further one. */
#ifndef ASPHODEL_PARTICLES_DATASET_H
#define ASPHODEL_PARTICLES_DATASET_H

#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    const char *name; /* of its dataset */
    int components;
    int length, mass, time, temperature; /* the exponents of its unit */
    bool per_volume; /* in fewer than three dimensions, per area or per length */
    bool gas_only;
    bool usual; /* written unless output.fields says otherwise */
} QuantityRow;

/* The exponent of length in its unit, in a run of that dimension. */
static inline int length_exponent(const QuantityRow *row, int dimension)
{
    return row->length + (row->per_volume ? 3 - dimension : 0);
}

/* Extras are the datasets that only some runs have, and that no file format has a place for. */
enum { MOST_EXTRAS = 32, MOST_EXTRA_COMPONENTS = 32, EXTRA_NAME_SIZE = 64 };

typedef struct {
    QuantityRow rows[MOST_EXTRAS];
    size_t count;
} Extras;

typedef struct {
    char name[EXTRA_NAME_SIZE];
    int components;
    bool is_unitless; /* the file says so, and the numbers are reals, which doubles hold */
} CatalogEntry;

/* The datasets of numbers that a file has for its gas, beyond the usual quantities. */
typedef LIST_OF(CatalogEntry) Catalog;

#endif
