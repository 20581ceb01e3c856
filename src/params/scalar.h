/* One value of any type but a record, from its YAML node. */
#ifndef ASPHODEL_PARAMS_SCALAR_H
#define ASPHODEL_PARAMS_SCALAR_H

#include "params/document.h"
#include "params/table.h"

/* Checks the value against its row and stores it in `item`, whose old text it frees. */
bool scalar_read(const Document *document, const ParamRow *row, const yaml_node_t *node,
                 void *item);

#endif
