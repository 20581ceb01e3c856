/* What the classic scheme adds to a record, in Flow.own. */
#ifndef ASPHODEL_SPH_CLASSIC_H
#define ASPHODEL_SPH_CLASSIC_H

#include "sph/record.h"

enum { PRESSURE_TERM, BALSARA, CLASSIC_FLOATS = RECORD_COMMON + 2 };

#endif
