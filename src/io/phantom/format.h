/* The tagged binary dumps of Phantom (Price et al. 2018), as its version 2026.0.1 has them. A dump
 * is a series of Fortran records:
 *
 * - numbers that show the byte order and the width of a real, and then a line of text;
 * - the header: for each kind of number a count, and unless that is 0, the tags and the values;
 * - the number of blocks in all, and for each MPI process its blocks of particles, of sinks and
 *   maybe of magnetic fields. First each block states its rows and its arrays of each kind, and
 * then each array follows as a tag and its values. Every process repeats all sinks. */
#ifndef ASPHODEL_IO_PHANTOM_FORMAT_H
#define ASPHODEL_IO_PHANTOM_FORMAT_H

#include "io/file_part.h"

enum { DUMP_FIRST_MAGIC = 60769, DUMP_SECOND_MAGIC = 60878, DUMP_LAST_MAGIC = 690706 };
enum { DUMP_VERSION = 1, DUMP_TITLE_BYTES = 100, DUMP_TAG_BYTES = 16 };

/* What the title of our own dumps holds. */
#define DUMP_OWN_MARK "Asphodel"
#define DUMP_GRAVITY_MARK "+grav"

typedef enum {
    KIND_INT,
    KIND_INT8,
    KIND_INT16,
    KIND_INT32,
    KIND_INT64,
    KIND_REAL,
    KIND_FLOAT,
    KIND_DOUBLE,
    KIND_COUNT
} NumberKind;

static inline int kind_width(NumberKind kind, int real_width)
{
    return (const int[KIND_COUNT]){4, 1, 2, 4, 8, real_width, 4, 8}[kind];
}

/* The rows as 8 bytes, and the arrays of each kind as 4. */
enum { BLOCK_HEAD_BYTES = 8 + 4 * KIND_COUNT };

/* The values of itype. All from ITYPE_DUST on are dust. */
enum {
    ITYPE_GAS = 1,
    ITYPE_BOUNDARY = 3,
    ITYPE_STAR,
    ITYPE_DARK_MATTER,
    ITYPE_BULGE,
    ITYPE_DUST,
    MOST_ITYPES = 127
};

/* The rest of ours, which follow GADGET's disk, bulge and black holes. */
enum { TYPE_DUST_OR_BOUNDARY = 2, TYPE_BULGE = 3, TYPE_SINK = 5 };

/* The values of ieos that a run can follow. */
enum {
    IEOS_ISOTHERMAL = 1,
    IEOS_ADIABATIC = 2,
    IEOS_AROUND_ORIGIN = 3,
    IEOS_AROUND_SINK = 6,
    IEOS_BAROTROPIC = 8,
    IEOS_AROUND_ALL_SINKS = 13,
    IEOS_AROUND_BINARY = 14
};

/* The iexternalforce of a point mass at the origin. */
enum { IEXTERNAL_POINT_MASS = 1 };

/* The header has this multiple of polyk, which is P / rho^gamma, as RK2. */
#define RK2_PER_POLYK 1.5

/* The support radius of Phantom's usual kernel, the cubic spline, in units of h. */
#define SUPPORT_PER_H 2.0

#endif
