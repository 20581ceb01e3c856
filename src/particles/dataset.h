/* What describes a dataset of particles, be it one of the usual quantities or a further one. */
#ifndef ASPHODEL_PARTICLES_DATASET_H
#define ASPHODEL_PARTICLES_DATASET_H

#include <math.h>
#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    const char *name; /* of its dataset */
    int components;
    int length, mass, time, temperature; /* the exponents of its unit */
    bool per_volume; /* in fewer than three dimensions, per area or per length */
    bool gas_only;
    int only_type; /* unless 0: no other type has it, and an input may lack it; see VALUE_ABSENT */
    bool usual;    /* written unless output.fields says otherwise */
} QuantityRow;

/* What is read where an input lacks a dataset of one type. It counts as zero, and files keep it,
 * but it can be told from a zero that the user wrote. */
#define VALUE_ABSENT (-0.0)

static inline bool value_is_absent(double value)
{
    return value == 0 && signbit(value);
}

static inline bool type_has_dataset(int type, const QuantityRow *row)
{
    return row->gas_only || row->only_type ? type == row->only_type : true;
}

/* The exponent of length in its unit, in a run of that dimension. */
static inline int length_exponent(const QuantityRow *row, int dimension)
{
    return row->length + (row->per_volume ? 3 - dimension : 0);
}

/* In a cosmological run and its snapshots, the physical value is the stated one times the scale
 * factor to this power: what has no time in its unit is comoving, and all else is physical. */
static inline int comoving_power(const QuantityRow *row)
{
    return row->time == 0 ? row->length : 0;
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
