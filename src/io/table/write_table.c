#include <ctype.h>
#include <inttypes.h>

#include "io/staged_file.h"
#include "io/table/columns.h"
#include "io/table/field_columns.h"
#include "io/table/format.h"
#include "io/table/settings.h"

bool table_allows_extra(const char *name)
{
    for (const char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            return false;
    Names names;
    names_split(name, ',', &particle_vocabulary, 1, &names);
    return isalpha((unsigned char)*name) && names_count_known(&names) == 0;
}

static void print_field_names(FILE *out, char separator, const SetHeader *header)
{
    for (int axis = 0; axis < 3; axis++) {
        fprintf(out, "%c%s", separator, field_column_names[axis]);
        if (header->magnetism.gauss != 0 && !header_states_permeability(header))
            fprintf(out, "[%.17gG]", header->magnetism.gauss);
    }
}

static void print_names(FILE *out, char separator, const SetHeader *header, QuantitySet available,
                        const Extras *extras)
{
    /* numpy.loadtxt wants the names in a comment, and readers of CSV do not. */
    fprintf(out, "%sid%ctype", separator == BLANKS ? "# " : "", separator);
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        bool entropy = q == QUANTITY_INTERNAL_ENERGY && header->energy_is_entropy;
        for (int c = 0; (available & QUANTITY_BIT(q)) && c < quantity_table[q].components; c++)
            fprintf(out, "%c%s", separator,
                    particle_column(entropy ? COLUMN_ENTROPY : (int)q, c)->names[0]);
    }
    for (int column = FIRST_EXTRA; column < column_count(extras); column++) {
        const QuantityRow *row = column_row(extras, column);
        if (is_magnetic_field(row)) {
            print_field_names(out, separator, header);
            continue;
        }
        for (int c = 0; c < row->components; c++) {
            fprintf(out, "%c%s", separator, row->name);
            if (row->components > 1)
                fprintf(out, "_%d", c);
        }
    }
    fputc('\n', out);
}

static void print_row(FILE *out, char separator, const ParticleBatch *batch, size_t i)
{
    fprintf(out, "%" PRIu64 "%c%d", batch->id[i], separator, batch->type[i]);
    for (int column = 0; column < column_count(batch->extras); column++) {
        size_t components = (size_t)column_components(batch->extras, column);
        for (size_t c = 0; batch->values[column] && c < components; c++)
            fprintf(out, "%c%.17g", separator, batch->values[column][i * components + c]);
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
    print_names(file.stream, separator, header, available, stream->extras);
    StreamCursor cursor = stream_start(stream, columns_with_extras(available, stream->extras));
    while (!ferror(file.stream) && stream_next(&cursor, error))
        for (size_t i = 0; i < cursor.batch.count; i++)
            print_row(file.stream, separator, &cursor.batch, i);
    if (ferror(file.stream))
        write_failed(path, error);
    stream_stop(&cursor);
    return staged_close(&file, error);
}
