#include "io/table/units.h"

#include <math.h>

#include "io/table/columns.h"

/* Units that differ by less than this differ by rounding. */
static const double SAME_SIZE = 1e-14;

static bool is_kind(Unit unit, UnitKind kind)
{
    return dimension_equal(unit.dimension, dimension_of_kind(kind));
}

void system_adopt(PartialUnits *system, Unit unit)
{
    if (is_kind(unit, UNIT_LENGTH) && system->length == 0)
        system->length = unit.cgs;
    if (is_kind(unit, UNIT_MASS) && system->mass == 0)
        system->mass = unit.cgs;
    if (is_kind(unit, UNIT_TIME) && system->time == 0)
        system->time = unit.cgs;
    if (is_kind(unit, UNIT_VELOCITY) && system->speed == 0)
        system->speed = unit.cgs;
    if (dimension_equal(unit.dimension, (Dimension){.length = 2, .time = -2}) && system->speed == 0)
        system->speed = sqrt(unit.cgs);
}

/* 0 if the system lacks a unit that is needed. */
static double system_size(const PartialUnits *system, Dimension of)
{
    bool by_speed = system->speed > 0;
    double size =
        unit_power(system->mass, of.mass) *
        unit_power(system->length, of.length + (by_speed ? of.time : 0)) *
        (by_speed ? unit_power(system->speed, -of.time) : unit_power(system->time, of.time));
    return isnormal(size) ? size : 0;
}

double system_factor(const PartialUnits *system, Unit unit)
{
    if (unit.cgs == 0)
        return 1;
    double size = system_size(system, unit.dimension);
    if (size == 0)
        return 0;
    return fabs(unit.cgs / size - 1) < SAME_SIZE ? 1 : unit.cgs / size;
}

Unit stated_unit(const StatedUnits *stated, Dimension dimension)
{
    const Unit *own = stated_find(stated, dimension);
    if (own)
        return *own;
    PartialUnits system = {0};
    for (int k = 0; k < stated->count; k++)
        system_adopt(&system, stated->units[k]);
    return (Unit){system_size(&system, dimension), .dimension = dimension};
}

static bool has_dimension(const TableColumn *column)
{
    Dimension of = column_dimension(column->known);
    return of.length != 0 || of.mass != 0 || of.time != 0;
}

static bool read_label(const TableHeader *header, int axes, TableColumn *column, Error *error)
{
    if (!column_read_unit(column->known, column->label, &column->unit)) {
        Unit unit;
        if (unit_read(column->label, &unit) || column->known->content == COLUMN_ENTROPY)
            return table_refuse(header, header->names_line, error,
                                "column '%s' is taken for %s, which cannot be in '%s'; correct the "
                                "unit, or rename the column",
                                column->name, column->known->names[0], column->label);
        return table_refuse(header, header->names_line, error,
                            "column '%s' has the unknown unit '%s'; write it like km/s, g/cm^3 or "
                            "1e10 Msun, or remove it if the values are in the run's units",
                            column->name, column->label);
    }
    int power = -column->unit.dimension.length;
    return column->known->content != QUANTITY_DENSITY || power == 3 || power == axes ||
           table_refuse(header, header->names_line, error,
                        "column '%s' is in '%s', which is no density in %d dimensions",
                        column->name, column->label, axes);
}

bool table_units_read(TableHeader *header, int axes, StatedUnits *stated, Error *error)
{
    if (!table_unit_lines_read(header, stated, error))
        return false;
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        if (!column->known ||
            (column->known->content >= QUANTITY_COUNT && column->known->content != COLUMN_ENTROPY))
            continue;
        if (!label_is_void(column->label)) {
            if (!read_label(header, axes, column, error))
                return false;
        } else if (has_dimension(column)) {
            Dimension dimension = column_dimension(column->known);
            if (column->known->content == QUANTITY_DENSITY && !stated_find(stated, dimension))
                dimension.length = -axes;
            column->unit = stated_unit(stated, dimension);
        }
    }
    return true;
}

void table_units_default(TableHeader *header, const char *label)
{
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        if (column->known && has_dimension(column) && !*column->label)
            snprintf(column->label, sizeof column->label, "%s", label);
    }
}

bool table_units_convert(TableHeader *header, const PartialUnits *system, const char *fallback,
                         Error *error)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    const TableColumn *unfit = NULL;
    bool any_unit = false;
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        if (!column->known)
            continue;
        column->factor = system_factor(system, column->unit);
        unfit = !unfit && !isnormal(column->factor) ? column : unfit;
        any_unit |= has_dimension(column) && column->unit.cgs > 0;
        if (has_dimension(column) && column->unit.cgs == 0)
            fprintf(out, "%s'%s'", ftell(out) ? ", " : "", column->name);
    }
    char *bare = memory_stream_finish(&text);
    if (unfit)
        table_refuse(header, header->names_line, error,
                     "the unit of column '%s' cannot be applied while others have none%s%s; state "
                     "the units of all columns, or of none",
                     unfit->name, *bare ? ": " : "", bare);
    else if (any_unit && *bare)
        table_keep_warning(header, memory_format("%s: columns without a unit are taken in %s: %s",
                                                 header->path, fallback, bare));
    free(bare);
    return !unfit;
}

bool table_units_like_x(const TableHeader *header, TableColumn *column, Error *error)
{
    const KnownColumn *known = particle_column(QUANTITY_POSITION, 0);
    const TableColumn *x = &header->names.columns[names_find(&header->names, known)];
    column->factor = x->factor;
    if (label_is_void(column->label))
        return true;
    if (x->unit.cgs == 0 || !column_read_unit(known, column->label, &column->unit))
        return table_refuse(
            header, header->names_line, error,
            "column '%s' cannot be in '%s'; give it a unit of length, and x one too, or neither",
            column->name, column->label);
    column->factor *= column->unit.cgs / x->unit.cgs;
    return true;
}
