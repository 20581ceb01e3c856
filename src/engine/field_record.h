/* The start of every record, and the record that follows from a list of fields. */
#ifndef ASPHODEL_ENGINE_FIELD_RECORD_H
#define ASPHODEL_ENGINE_FIELD_RECORD_H

#include "engine/pass.h"

enum {
    RECORD_CELL = 0, /* three integers: the upper halves of the position */
    RECORD_MASS = 3,
    RECORD_FRACTION = 4, /* three: where in its cell */
    RECORD_INVERSE_SUPPORT = 7,
    RECORD_VELOCITY = 8, /* three */
    RECORD_MOTION = 11   /* from here on, records differ */
};

/* A record of plan_record goes on with the length of the step that ends now, which is 0 for a
 * particle that is not active, and with the components of its fields as they are now. */
enum { RECORD_ENDING_STEP = RECORD_MOTION, RECORD_FIELDS, MOST_RECORD_FLOATS = 64 };

typedef struct {
    size_t floats;
    int count;
    Field fields[MOST_RECORD_FLOATS - RECORD_FIELDS];
} RecordFields;

DECLARE_KERNEL(PackKernel, pack_fields);
DECLARE_KERNEL(MirrorKernel, mirror_fields);

#endif
