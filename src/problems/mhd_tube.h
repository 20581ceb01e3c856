/* What the magnetized shock tubes share. */
#ifndef ASPHODEL_PROBLEMS_MHD_TUBE_H
#define ASPHODEL_PROBLEMS_MHD_TUBE_H

#include "problems/magnetized.h"

/* One state for x < 1, and another up to x = 2. They have the same field along x. The
 * box is periodic, so they meet at its ends too, where two rarefactions lead the waves. */
typedef struct {
    MhdState left, right;
    double scored_from, scored_to;
} MhdTube;

/* A problem's `report` and `objection`. */
bool mhd_tube_report(const Report *report, const MhdTube *tube, Error *error);
const char *mhd_tube_objection(const Params *params, const MhdTube *tube, double age);

#endif
