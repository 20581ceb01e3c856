/* Units by name. */
#ifndef ASPHODEL_PARAMS_UNIT_H
#define ASPHODEL_PARAMS_UNIT_H

#include "params/table.h"

/* Reads a number in cgs, a name, or both ("1e10 Msun"). A speed is a length over a time. */
bool unit_parse(const char *text, UnitKind kind, double *cgs);

/* The names of a kind, for messages. The caller frees the text. */
char *unit_names(UnitKind kind);

#endif
