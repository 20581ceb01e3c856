#include <inttypes.h>

#include "io/staged_file.h"
#include "io/table_columns.h"
#include "io/table_format.h"
#include "io/table_settings.h"

static void print_names(FILE *out, char separator, const SetHeader *header, QuantitySet available)
{
    /* numpy.loadtxt wants the names in a comment, and readers of CSV do not. */
    fprintf(out, "%sid%ctype", separator == BLANKS ? "# " : "", separator);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        bool entropy = q == QUANTITY_INTERNAL_ENERGY && header->energy_is_entropy;
        for (int c = 0; (available & QUANTITY_BIT(q)) && c < quantity_table[q].components; c++)
            fprintf(out, "%c%s", separator,
                    particle_column(entropy ? COLUMN_ENTROPY : (int)q, c)->names[0]);
    }
    fputc('\n', out);
}

static void print_row(FILE *out, char separator, const ParticleBatch *batch, size_t i)
{
    fprintf(out, "%" PRIu64 "%c%d", batch->id[i], separator, batch->type[i]);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        size_t components = (size_t)quantity_table[q].components;
        for (size_t c = 0; batch->values[q] && c < components; c++)
            fprintf(out, "%c%.17g", separator, batch->values[q][i * components + c]);
    }
    fputc('\n', out);
}

bool write_table(const char *path, char separator, const SetHeader *header, QuantitySet available,
                 const Stream *stream, Error *error)
{
    StagedFile file;
    if (!staged_open(&file, path, error))
        return false;
    table_settings_print(file.stream, header);
    print_names(file.stream, separator, header, available);
    StreamCursor cursor = stream_start(stream, available);
    while (!ferror(file.stream) && stream_next(&cursor, error))
        for (size_t i = 0; i < cursor.batch.count; i++)
            print_row(file.stream, separator, &cursor.batch, i);
    if (ferror(file.stream))
        write_failed(path, error);
    stream_stop(&cursor);
    return staged_close(&file, error);
}
