/* Matches the keys of a YAML mapping to the rows of a table. */
#ifndef ASPHODEL_PARAMS_MAPPING_H
#define ASPHODEL_PARAMS_MAPPING_H

#include "params/document.h"
#include "params/table.h"

/* What a document says about one row. */
typedef struct {
    const yaml_node_t *key;     /* NULL if it is not mentioned */
    const yaml_node_t *value;   /* NULL also if it is null */
    const yaml_node_t *section; /* the key of the section that starts with this row */
    bool is_null_section;
} Entry;

/* Reads keys, or sections of keys, into the struct at `base`. `given` has one zeroed entry per row.
 * Refuses keys that are unknown, repeated or exclude each other. */
bool mapping_read(Document *document, const ParamTable *table, const yaml_node_t *mapping,
                  void *base, Entry *given);

#endif
