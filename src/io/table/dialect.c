#include "io/table/dialect.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "io/file_part.h"
#include "io/table/columns.h"
#include "io/table/units.h"
#include "params/number.h"

/* Of a type's name in SPLASH's line "npart:". */
enum { SPLASH_TYPE_WIDTH = 13 };
enum { TYPE_SINK = 5 };
/* The types below it are fixed walls, moving walls and floating bodies. */
enum { DUALSPHYSICS_FLUID = 3 };

static bool is_count(double value)
{
    return value >= 0 && value <= (double)MOST_PARTICLES && value == floor(value);
}

/* How many cells the line has if all are numbers; else 0. */
static int read_numbers(const HeaderLine *line, double values[MOST_TABLE_COLUMNS])
{
    CopiedCells copy;
    split_copy(line ? line->text : "", BLANKS, &copy);
    DecimalMark mark;
    for (int c = 0; c < copy.cells.count; c++)
        if (c == MOST_TABLE_COLUMNS || !number_parse_cell(copy.cells.cells[c], &values[c], &mark))
            return 0;
    return copy.cells.count;
}

/* Names stand at the right of their fields, and may have blanks themselves. */
static void cut_type_name(const char *names, int index, int count, char name[NAME_SIZE])
{
    CopiedCells copy;
    split_copy(names, BLANKS, &copy);
    size_t start = MIN(strlen(names), (size_t)index * SPLASH_TYPE_WIDTH);
    int blanks = (int)MIN(strspn(names + start, " "), SPLASH_TYPE_WIDTH);
    if (copy.cells.count == count)
        snprintf(name, NAME_SIZE, "%s", copy.cells.cells[index]);
    else
        snprintf(name, NAME_SIZE, "%.*s", SPLASH_TYPE_WIDTH - blanks, names + start + blanks);
}

static bool read_splash_counts(TableHeader *header, Dialect *dialect, Error *error)
{
    HeaderLine *line = table_header_find(header, "npart:");
    double counts[MOST_TABLE_COLUMNS];
    int kinds = read_numbers(table_header_next(header, line), counts);
    if (kinds == 0 || kinds > MOST_KINDS)
        return true;
    dialect->name = DIALECT_SPLASH;
    dialect->counts_line = line->number;
    dialect->kind_count = kinds;
    dialect->types_by_order = !table_has_column(header, COLUMN_SPLASH_TYPE, 0) &&
                              !table_has_column(header, COLUMN_TYPE, 0);
    for (int k = 0; k < kinds; k++) {
        char name[NAME_SIZE];
        cut_type_name(strchr(line->text, ':') + 1, k, kinds, name);
        bool is_dead = same_name(name, "unknown/dead") && !dialect->types_by_order;
        int type = is_dead ? TYPE_LEFT_OUT : particle_type_named(name);
        if (!is_count(counts[k]))
            return table_refuse(header, line[1].number, error, "%g is no count", counts[k]);
        if (type == TYPE_FOREIGN && counts[k] > 0)
            return table_refuse(header, line->number, error,
                                "there are %.0f particles of the type '%s', and a run has only gas "
                                "and collisionless particles",
                                counts[k], name);
        dialect->kinds[k].type = type;
        dialect->kinds[k].count = (int64_t)counts[k];
    }
    return true;
}

static bool any_label(const Names *names)
{
    for (int c = 0; c < names->count; c++)
        if (*names->columns[c].label)
            return true;
    return false;
}

/* Below "units:" stand the size of each column's unit, and then its name, above the column's. */
static void read_splash_units(TableHeader *header)
{
    HeaderLine *sizes_line = table_header_next(header, table_header_find(header, "units:"));
    HeaderLine *labels = table_header_next(header, sizes_line);
    double sizes[MOST_TABLE_COLUMNS];
    int count = read_numbers(sizes_line, sizes);
    for (int c = 0; labels && c < MIN(count, header->names.count); c++) {
        TableColumn *column = &header->names.columns[c];
        const char *field = labels->text + MIN(column->place, strlen(labels->text));
        size_t blanks = strspn(field, " ");
        if (blanks <= 1 && field[blanks] == '[')
            snprintf(column->label, sizeof column->label, "%.17g %.*s", sizes[c],
                     (int)strcspn(field + blanks + 1, "]"), field + blanks + 1);
    }
}

/* Below "time:  time unit (Myr)" stand the time and the size of the code's unit. */
static bool read_splash_time(TableHeader *header, bool is_scaled, TableSettings *settings,
                             Error *error)
{
    HeaderLine *line = table_header_find(header, "time unit (");
    double values[MOST_TABLE_COLUMNS];
    if (read_numbers(table_header_next(header, line), values) != 2)
        return true;
    settings->header.time = values[0];
    char *label = strchr(line->text, '(') + 1;
    label += strspn(label, " [");
    label[strcspn(label, "])")] = '\0';
    Unit *unit = &settings->time_unit;
    if (!label_is_void(label) &&
        !(unit_read(label, unit) && dimension_equal(unit->dimension, dimension_of_kind(UNIT_TIME))))
        return table_refuse(header, line->number, error, "the time has the unknown unit '%s'",
                            label);
    unit->cgs *= is_scaled ? 1 : fabs(values[1]);
    line->text[0] = '\0';
    return true;
}

static void read_dualsphysics(TableHeader *header, Dialect *dialect, TableSettings *settings)
{
    dialect->name = DIALECT_DUALSPHYSICS;
    table_units_default(header, "SI");
    double fluid;
    const HeaderLine *line = table_header_find(header, "nfluid");
    if (!line || !table_header_value(header, "nfluid", &fluid) || !is_count(fluid))
        return;
    dialect->counts_line = line->number;
    dialect->kind_count = 1;
    dialect->kinds[0].type = TYPE_GAS;
    dialect->kinds[0].count = (int64_t)fluid;
    if (table_header_value(header, "timestep", &settings->header.time))
        settings->time_unit = (Unit){1, .dimension = dimension_of_kind(UNIT_TIME)};
}

bool dialect_read(TableHeader *header, Dialect *dialect, TableSettings *settings, Error *error)
{
    *dialect = (Dialect){.name = DIALECT_PLAIN};
    const Names *names = &header->names;
    double count;
    /* Its x, y and z are abundances. */
    if (table_header_value(header, "num_zones", &count))
        return table_refuse(header, header->names_line, error,
                            "this is a profile of MESA, not a table of particles; give it as "
                            "initial_conditions.profile to the problem sphere");
    if (table_header_value(header, "nfluid", &count) ||
        (names_include(names, "pos.x") &&
         (names_include(names, "idp") || names_include(names, "rhop")))) {
        read_dualsphysics(header, dialect, settings);
        return true;
    }
    /* SPLASH puts a unit beside each name once it has converted the values to it. */
    bool is_scaled = any_label(names);
    if (!is_scaled)
        read_splash_units(header);
    return read_splash_counts(header, dialect, error) &&
           read_splash_time(header, is_scaled, settings, error);
}

bool dialect_type(const Dialect *dialect, const KnownColumn *column, const char *cell, int *type)
{
    if (column->content == COLUMN_TYPE && dialect->name != DIALECT_DUALSPHYSICS)
        return particle_type_parse(cell, type);
    uint64_t number;
    DecimalMark mark;
    if (!number_parse_whole_cell(cell, &number, &mark))
        return false;
    if (column->content == COLUMN_TYPE) {
        *type = number == DUALSPHYSICS_FLUID ? TYPE_GAS : TYPE_LEFT_OUT;
        return number <= DUALSPHYSICS_FLUID;
    }
    if (dialect->name != DIALECT_SPLASH)
        *type = number == 1 ? TYPE_GAS : TYPE_FOREIGN;
    else if (number >= 1 && number <= (uint64_t)dialect->kind_count)
        *type = dialect->kinds[number - 1].type;
    else
        *type = TYPE_FOREIGN;
    return *type != TYPE_FOREIGN;
}

const char *dialect_expected_type(const Dialect *dialect, const KnownColumn *column)
{
    if (column->content == COLUMN_TYPE)
        return dialect->name == DIALECT_DUALSPHYSICS ? "a type of DualSPHysics, from 0 to 3"
                                                     : "a particle type from 0 to 5";
    if (dialect->name == DIALECT_SPLASH)
        return "one of the types that the line 'npart:' counts";
    return "1 for gas, and no line 'npart:' names the other types; give a column 'type' instead, "
           "with 0 for gas and 1 to 5 for collisionless particles";
}

int dialect_type_by_order(const Dialect *dialect, int64_t row)
{
    int k = 0;
    while (k + 1 < dialect->kind_count && row >= dialect->kinds[k].count)
        row -= dialect->kinds[k++].count;
    return dialect->kinds[k].type;
}

static void warn_of_types(TableHeader *header, const Dialect *dialect,
                          const int64_t counts[ROW_TYPES])
{
    if (counts[TYPE_LEFT_OUT] > 0)
        table_keep_warning(
            header,
            memory_format("%s: leaving out %" PRId64 " %s", header->path, counts[TYPE_LEFT_OUT],
                          dialect->name == DIALECT_SPLASH
                              ? "dead particles"
                              : "particles of walls and floating bodies (Type 0 to 2); "
                                "only the fluid is read, and box.boundaries makes walls"));
    if (dialect->name == DIALECT_SPLASH && counts[TYPE_SINK] > 0)
        table_keep_warning(header,
                           memory_format("%s: %" PRId64 " sinks are read as particles of "
                                         "type %d, which accrete only with a section 'sinks'",
                                         header->path, counts[TYPE_SINK], TYPE_SINK));
}

static bool refuse_count(const TableHeader *header, const Dialect *dialect, int type,
                         int64_t stated, int64_t found, Error *error)
{
    bool lacks_types = dialect->name == DIALECT_DUALSPHYSICS && found > stated &&
                       !table_has_column(header, COLUMN_TYPE, 0);
    char what[NAME_SIZE] = "";
    if (!dialect->types_by_order)
        snprintf(what, sizeof what, type == TYPE_GAS ? " of gas or liquid" : " of type %d", type);
    return table_refuse(header, dialect->counts_line, error,
                        "the header counts %" PRId64 " particles%s, and there are %" PRId64
                        " rows; %s",
                        stated, what, found,
                        lacks_types ? "without a column Type, walls cannot be told from the fluid"
                                    : "if the file is not cut short, correct the count");
}

bool dialect_settle_counts(TableHeader *header, const Dialect *dialect, int64_t counts[ROW_TYPES],
                           Error *error)
{
    int64_t stated[ROW_TYPES] = {0}, all_stated = 0, all_found = 0;
    for (int k = 0; k < dialect->kind_count; k++)
        if (dialect->kinds[k].type != TYPE_FOREIGN)
            stated[dialect->kinds[k].type] += dialect->kinds[k].count;
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        all_stated += stated[type];
        all_found += counts[type];
        if (dialect->counts_line > 0 && !dialect->types_by_order && stated[type] != counts[type])
            return refuse_count(header, dialect, type, stated[type], counts[type], error);
    }
    if (dialect->types_by_order && all_stated != all_found)
        return refuse_count(header, dialect, TYPE_GAS, all_stated, all_found, error);
    if (dialect->types_by_order)
        memcpy(counts, stated, sizeof stated);
    warn_of_types(header, dialect, counts);
    return true;
}
