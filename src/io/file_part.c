#include "io/file_part.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

bool looks_cosmological(double time, double redshift, double omega_matter, double box_size)
{
    if (redshift != 0)
        return fabs(time * (1 + redshift) - 1) < SCALE_FACTOR_TOLERANCE;
    return time == 1 && omega_matter > 0 && box_size > 0;
}

void note_skipped(char list[SKIPPED_BLOCKS_SIZE], const char *name)
{
    static const char more[] = ", ...";
    size_t length = strlen(list), room = SKIPPED_BLOCKS_SIZE - length;
    if (strstr(list, more))
        return;
    if (strlen(", ") + strlen(name) + sizeof more <= room)
        snprintf(list + length, room, "%s%s", length > 0 ? ", " : "", name);
    else
        snprintf(list + length, room, "%s", more);
    for (char *letter = list + length; *letter; letter++)
        *letter = isprint((unsigned char)*letter) ? *letter : '?';
}

ParticleBatch batch_slice(const ParticleBatch *batch, size_t first, size_t count)
{
    ParticleBatch slice = {count, batch->id + first, batch->type + first, batch->extras, {NULL}};
    for (int column = 0; column < column_count(batch->extras); column++)
        if (batch->values[column])
            slice.values[column] =
                batch->values[column] + first * (size_t)column_components(batch->extras, column);
    return slice;
}
