/* The values of a row within the struct at `base` that its table describes: one value, an array,
 * or a list, of scalars or of records. */
#ifndef ASPHODEL_PARAMS_VALUE_H
#define ASPHODEL_PARAMS_VALUE_H

#include "params/document.h"
#include "params/table.h"

/* The row's values as a list, whatever their shape. */
ParamList value_items(const ParamRow *row, const void *base);
void *value_item(const ParamRow *row, ParamList list, size_t index);
/* How many values `node` gives to the row. */
size_t value_length(const ParamRow *row, const yaml_node_t *node);

/* Frees what the value holds and leaves it unset. Memory that is all zero is a valid value. */
void value_clear(const ParamRow *row, void *base);
/* Sets the default. A path is taken to lie beside the file `beside`, unless that is NULL. */
void value_reset(const ParamRow *row, void *base, const char *beside);
/* Replaces the value; null stands for the default. After a failure it is still safe to clear. */
bool value_read(Document *document, const ParamRow *row, const yaml_node_t *node, void *base);

/* The row that takes `node` when it is given for `row`. */
const ParamRow *value_destination(const ParamTable *table, const ParamRow *row,
                                  const yaml_node_t *node);

#endif
