/* What the writer of snapshots shares with the reader. */
#ifndef ASPHODEL_IO_SNAPSHOT_FORMAT_H
#define ASPHODEL_IO_SNAPSHOT_FORMAT_H

enum { SNAPSHOT_FORMAT_VERSION = 1 };

/* The names of the units in SWIFT's `Units` group, and in GADGET's `Parameters`. */
#define SWIFT_UNIT_LENGTH "Unit length in cgs (U_L)"
#define SWIFT_UNIT_MASS "Unit mass in cgs (U_M)"
#define SWIFT_UNIT_TIME "Unit time in cgs (U_t)"
#define SWIFT_UNIT_CURRENT "Unit current in cgs (U_I)"
#define SWIFT_UNIT_TEMPERATURE "Unit temperature in cgs (U_T)"
#define GADGET_UNIT_LENGTH "UnitLength_in_cm"
#define GADGET_UNIT_MASS "UnitMass_in_g"
#define GADGET_UNIT_VELOCITY "UnitVelocity_in_cm_per_s"

#define SWIFT_MAGNETIC_FIELD "MagneticFluxDensities"

/* Of the magnetic field: mu in the file's units, and the size of its unit in gauss, under AREPO's
 * name. */
#define PERMEABILITY_ATTRIBUTE "Permeability"
#define TO_CGS_ATTRIBUTE "to_cgs"

/* In our own group of a cosmological file: whether its units are the stated ones over h. */
#define OVER_H_ATTRIBUTE "UnitsAreOverH"

#endif
