/* The transfer function of cold dark matter and baryons, with their acoustic oscillations, as
 * fitted by Eisenstein & Hu (1998). */
#ifndef ASPHODEL_PROBLEMS_EISENSTEIN_HU_H
#define ASPHODEL_PROBLEMS_EISENSTEIN_HU_H

#include "particles/cosmology.h"

typedef struct {
    double baryon_share;
    double equality, silk; /* wavenumbers, in h/Mpc */
    double sound_horizon;  /* in Mpc/h */
    double alpha_cold, beta_cold, alpha_baryon, beta_baryon, beta_node;
} TransferFit;

TransferFit transfer_fit(const Cosmology *universe);

/* `k` is in h/Mpc. It tends to 1 for long waves. */
double transfer_at(const TransferFit *fit, double k);

#endif
