/* The approximate Riemann solver of Miyoshi & Kusano (2005), for a face across x. */
#ifndef ASPHODEL_PROBLEMS_HLLD_H
#define ASPHODEL_PROBLEMS_HLLD_H

#include "problems/mhd_state.h"

/* Amounts per volume, or their fluxes. */
typedef union {
    struct {
        double mass, energy, momentum[3], field[3], cleaning;
    };
    double values[MHD_VALUES];
} Conserved;

Conserved mhd_conserved(const MhdState *state, double gamma);
MhdState mhd_primitive(const Conserved *amounts, double gamma);

/* Along x, relative to the gas. */
double mhd_fast_speed(const MhdState *state, double gamma);

/* The two states have the same field along x. Its flux, and that of the cleaning, are left zero. */
Conserved hlld_flux(const MhdState *left, const MhdState *right, double gamma);

#endif
