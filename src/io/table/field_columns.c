#include "io/table/field_columns.h"

#include <string.h>
#include <strings.h>

#include "io/table/columns.h"
#include "physics/mhd/units.h"

const char *const field_column_names[3] = {"Bx", "By", "Bz"};

/* -1 if it names none. */
static int axis_named(const char *name)
{
    static const char *const stems[] = {"b",
                                        "b\\d",
                                        "bfield",
                                        "bfld",
                                        "magneticfield",
                                        "magneticfluxdensity",
                                        "magneticfluxdensities"};
    for (size_t k = 0; k < COUNT_OF(stems); k++)
        for (int axis = 0; axis < 3; axis++) {
            char by_letter[NAME_SIZE], by_number[NAME_SIZE];
            snprintf(by_letter, sizeof by_letter, "%s%c", stems[k], "xyz"[axis]);
            snprintf(by_number, sizeof by_number, "%s%d", stems[k], axis);
            /* B0 and B1 are rather something else. */
            if (same_name(name, by_letter) || (stems[k][0] == 'm' && same_name(name, by_number)))
                return axis;
        }
    return -1;
}

/* Also for "Bx_uG", "Bx/T" and "Bx in G". */
static int identify(const TableColumn *column, char label[NAME_SIZE])
{
    char name[EXTRA_NAME_SIZE];
    if (!table_extra_name(column, name))
        return -1;
    snprintf(label, NAME_SIZE, "%s", column->label);
    char *cut = strchr(name, '\0');
    while (cut > name && !strchr("_/ ", cut[-1]))
        cut--;
    if (axis_named(name) >= 0 || cut == name)
        return axis_named(name);
    double gauss;
    if (!field_unit_parse(cut, &gauss))
        return -1;
    snprintf(label, NAME_SIZE, "%s", cut);
    cut[-1] = '\0';
    char *in = strcasestr(name, " in");
    if (in)
        *in = '\0';
    return axis_named(name);
}

bool is_field_column(const TableColumn *column)
{
    char label[NAME_SIZE];
    return identify(column, label) >= 0;
}

static bool read_unit(const char *label, double *gauss)
{
    if (strcasecmp(label, "si") == 0 || strcasecmp(label, "cgs") == 0)
        label = strcasecmp(label, "si") == 0 ? "T" : "G";
    return label_is_void(label) || field_unit_parse(label, gauss);
}

static bool check_whole(const TableHeader *header, int dimension, const FieldColumns *columns,
                        Error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!columns->of[axis] && axis < MAX(dimension, 2))
            return table_refuse(header, header->names_line, error, "there is no column %s",
                                field_column_names[axis]);
        if (columns->of[axis] && (columns->gauss[axis] == 0) != (columns->gauss[0] == 0))
            return table_refuse(header, header->names_line, error,
                                "only one of the columns '%s' and '%s' has a unit",
                                columns->of[0]->name, columns->of[axis]->name);
    }
    return true;
}

bool field_columns_find(TableHeader *header, int dimension, FieldColumns *columns, Error *error)
{
    *columns = (FieldColumns){0};
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        char label[NAME_SIZE];
        int axis = identify(column, label);
        if (axis < 0)
            continue;
        if (columns->of[axis])
            return table_refuse(header, header->names_line, error,
                                "two columns hold %s: '%s' and '%s'", field_column_names[axis],
                                columns->of[axis]->name, column->name);
        columns->of[axis] = column;
        if (!read_unit(label, &columns->gauss[axis]))
            return table_refuse(header, header->names_line, error,
                                "column '%s' is taken for %s, which cannot be in '%s'; write a "
                                "unit such as " FIELD_UNIT_EXAMPLES,
                                column->name, field_column_names[axis], label);
        columns->say_code_units |= *label && columns->gauss[axis] == 0;
    }
    return check_whole(header, dimension, columns, error);
}

void field_columns_describe(TableHeader *header, const Dialect *dialect, const StatedUnits *stated,
                            SetHeader *set)
{
    Magnetism *field = &set->magnetism;
    FieldColumns columns;
    Error ignored = {0};
    field->is_unreadable = !field_columns_find(header, set->dimension, &columns, &ignored);
    field->is_present = columns.of[0] || columns.of[1] || columns.of[2];
    if (!field->is_present) {
        *field = (Magnetism){0};
    } else if (columns.gauss[0] != 0 || (stated->gauss != 0 && !columns.say_code_units)) {
        field->gauss = columns.gauss[0] != 0 ? columns.gauss[0] : stated->gauss;
        field->permeability = 0;
    } else if (field->permeability == 0) {
        field->is_in_doubt = columns.say_code_units || dialect->name == DIALECT_SPLASH;
        if (stated->is_si && !field->is_in_doubt)
            read_unit("SI", &field->gauss);
    }
}
