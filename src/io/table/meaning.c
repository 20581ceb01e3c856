#include "io/table/meaning.h"

#include "io/table/columns.h"
#include "io/table/field_columns.h"
#include "io/table/units.h"

static void prefer(TableHeader *header, int content, int other)
{
    int loser = names_find(&header->names, particle_column(other, 0));
    if (loser >= 0 && table_has_column(header, content, 0))
        header->names.columns[loser].known = NULL;
}

/* The first axis below `axes` for which a vector has no column; `axes` if there is none. */
static int missing_axis(const TableHeader *header, Quantity vector, int axes)
{
    int axis = 0;
    while (axis < axes && table_has_column(header, (int)vector, axis))
        axis++;
    return axis;
}

/* A lone "az" is no acceleration. */
static void drop_partial_acceleration(TableHeader *header, int axes)
{
    if (missing_axis(header, QUANTITY_ACCELERATION, axes) == axes)
        return;
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        if (column->known && column->known->content == QUANTITY_ACCELERATION) {
            column->known = NULL;
            column->has_known_name = false;
        }
    }
}

static bool describe_columns(TableHeader *header, SetHeader *set, FilePart *part, Error *error)
{
    int axes = table_has_column(header, QUANTITY_POSITION, 2)
                   ? 3
                   : 1 + table_has_column(header, QUANTITY_POSITION, 1);
    if (set->dimension == 0)
        set->dimension = axes;
    axes = MIN(MAX(axes, set->dimension), 3);
    drop_partial_acceleration(header, axes);
    for (int c = 0; c < header->names.count; c++) {
        const KnownColumn *known = header->names.columns[c].known;
        if (known && known->content < QUANTITY_COUNT)
            part->present |= QUANTITY_BIT(known->content);
    }
    part->has_ids = table_has_column(header, COLUMN_ID, 0);
    set->energy_is_entropy = table_has_column(header, COLUMN_ENTROPY, 0);
    part->present |= set->energy_is_entropy ? QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY) : 0;
    /* A vector that lacks a component is more likely a misspelled name than meant. */
    for (Quantity q = QUANTITY_POSITION; q <= QUANTITY_VELOCITY; q++) {
        int axis = missing_axis(header, q, axes);
        if ((part->present & QUANTITY_BIT(q)) && axis < axes)
            return table_refuse(header, header->names_line, error, "there is no column %s",
                                particle_column((int)q, axis)->names[0]);
    }
    return true;
}

static bool involves_time(const TableHeader *header, const SetHeader *set)
{
    bool found = set->energy_is_entropy || (set->time != 0 && !set->cosmological);
    for (int c = 0; c < header->names.count; c++) {
        const KnownColumn *known = header->names.columns[c].known;
        found |= known && column_dimension(known).time != 0;
    }
    return found;
}

/* The units of the positions, masses and velocities, so that those keep their numbers. */
static PartialUnits choose_system(const TableHeader *header, const StatedUnits *stated,
                                  const TableSettings *settings)
{
    PartialUnits system = {0};
    for (int k = 0; k < stated->count; k++)
        system_adopt(&system, stated->units[k]);
    if (system.length > 0 && system.time > 0 && system.speed == 0)
        system.speed = system.length / system.time;
    for (size_t k = 0; k < particle_vocabulary.count; k++) {
        int c = names_find(&header->names, &particle_vocabulary.columns[k]);
        if (c >= 0)
            system_adopt(&system, header->names.columns[c].unit);
    }
    system_adopt(&system, settings->box_unit);
    system_adopt(&system, settings->time_unit);
    if (system.length > 0 && system.time > 0 && system.speed == 0)
        system.speed = system.length / system.time;
    return system;
}

static bool convert_settings(const TableHeader *header, const StatedUnits *stated,
                             const PartialUnits *system, TableSettings *settings, Error *error)
{
    SetHeader *set = &settings->header;
    Unit time = settings->time_unit, box = settings->box_unit;
    time = time.cgs > 0 ? time : stated_unit(stated, dimension_of_kind(UNIT_TIME));
    box = box.cgs > 0 ? box : stated_unit(stated, dimension_of_kind(UNIT_LENGTH));
    double factor = set->cosmological || set->time == 0 ? 1 : system_factor(system, time);
    if (factor == 0)
        return table_refuse(header, header->names_line, error,
                            "the time and the velocities have units, so the positions need one");
    set->time *= factor;
    for (int axis = 0; axis < 3; axis++)
        set->box_size[axis] *= system_factor(system, box);
    return true;
}

static bool settle_units(TableHeader *header, TableSettings *settings, const StatedUnits *stated,
                         Error *error)
{
    SetHeader *set = &settings->header;
    PartialUnits system = choose_system(header, stated, settings);
    bool is_whole = system.length > 0 && system.mass > 0;
    /* No value depends on the unit of speed, so take the default of a run. */
    if (is_whole && system.speed == 0 && !involves_time(header, set))
        system.speed = 1;
    set->has_units = is_whole && system.speed > 0;
    if (!table_units_convert(header, &system,
                             set->has_units ? "the units that the others imply" : "the run's units",
                             error) ||
        !convert_settings(header, stated, &system, settings, error))
        return false;
    if (system_factor(&system, (Unit){system.time, .dimension = dimension_of_kind(UNIT_TIME)}) !=
            1 ||
        system.time == 0)
        system.time = system.speed > 0 ? system.length / system.speed : 0;
    if (set->has_units)
        set->units = (Units){system.length, system.mass, system.time};
    else
        set->partial_units = system;
    if (partial_units_exist(&set->partial_units))
        table_keep_warning(header, memory_format("%s: it states too few units to be converted, so "
                                                 "its numbers stay in those that it states",
                                                 header->path));
    return true;
}

bool table_meaning_read(TableHeader *header, Dialect *dialect, int *type, FilePart *part,
                        Error *error)
{
    prefer(header, QUANTITY_INTERNAL_ENERGY, COLUMN_ENTROPY);
    prefer(header, COLUMN_TYPE, COLUMN_SPLASH_TYPE);
    TableSettings settings = {.header = part->header, .type = TYPE_GAS};
    if (!dialect_read(header, dialect, &settings, error))
        return false;
    table_settings_read(header, &settings);
    *type = settings.type;
    /* "type: star" may also describe a ball of gas. */
    if (*type != TYPE_GAS && !table_has_column(header, COLUMN_TYPE, 0))
        table_keep_warning(header,
                           memory_format("%s: its header makes the particles collisionless, "
                                         "of type %d",
                                         header->path, *type));
    StatedUnits stated;
    bool understood = describe_columns(header, &settings.header, part, error) &&
                      table_units_read(header, settings.header.dimension, &stated, error) &&
                      settle_units(header, &settings, &stated, error);
    if (understood)
        field_columns_describe(header, dialect, &stated, &settings.header);
    part->header = settings.header;
    return understood;
}
