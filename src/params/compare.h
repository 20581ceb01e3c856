/* Whether two sets of parameters say the same. */
#ifndef ASPHODEL_PARAMS_COMPARE_H
#define ASPHODEL_PARAMS_COMPARE_H

#include "params/table.h"

bool params_agree_on(const Params *first, const Params *second, const ParamRow *row);

/* On every key that `matters`. */
bool params_agree(const Params *first, const Params *second, bool (*matters)(const ParamRow *));

#endif
