#include "io/table/settings.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "io/table/columns.h"
#include "params/number.h"

typedef enum {
    SETTING_TIME,
    SETTING_DIMENSION,
    SETTING_BOX_SIZE,
    SETTING_PERIODIC,
    SETTING_LOW_WALLS,
    SETTING_HIGH_WALLS,
    SETTING_COSMOLOGICAL,
    SETTING_REDSHIFT,
    SETTING_SCALE_FACTOR,
    SETTING_OMEGA_MATTER,
    SETTING_OMEGA_LAMBDA,
    SETTING_OMEGA_BARYON,
    SETTING_OMEGA_RADIATION,
    SETTING_HUBBLE,
    SETTING_GAMMA,
    SETTING_GAS_LAW,
    SETTING_GRAVITY,
    SETTING_PERMEABILITY,
    SETTING_TYPE,
    SETTING_NONE
} Setting;

static const char *const setting_names[SETTING_NONE][MOST_SPELLINGS] = {
    [SETTING_TIME] = {"time"},
    [SETTING_DIMENSION] = {"dimension", "dimensions", "ndim", "dim"},
    [SETTING_BOX_SIZE] = {"box_size"},
    [SETTING_PERIODIC] = {"periodic"},
    [SETTING_LOW_WALLS] = {"low_walls"},
    [SETTING_HIGH_WALLS] = {"high_walls"},
    [SETTING_COSMOLOGICAL] = {"cosmological"},
    [SETTING_REDSHIFT] = {"redshift"},
    [SETTING_SCALE_FACTOR] = {"scale_factor"},
    [SETTING_OMEGA_MATTER] = {"omega_matter", "Omega_m", "Omega0"},
    [SETTING_OMEGA_LAMBDA] = {"omega_lambda"},
    [SETTING_OMEGA_BARYON] = {"omega_baryon", "Omega_b"},
    [SETTING_OMEGA_RADIATION] = {"omega_radiation", "Omega_r"},
    [SETTING_HUBBLE] = {"hubble", "HubbleParam"},
    [SETTING_GAMMA] = {"gamma", "adiabatic_index", "eos.gamma"},
    [SETTING_GAS_LAW] = {"eos", "eos.type", "equation_of_state"},
    [SETTING_GRAVITY] = {"G", "gravitational_constant", "gravity.constant"},
    [SETTING_PERMEABILITY] = {"permeability", "mhd.permeability", "mu_0"},
    [SETTING_TYPE] = {"type", "particle_type", "part_type"}};

static void print_unit(FILE *stream, const char *kind, double size)
{
    if (size > 0)
        fprintf(stream, "# %s_unit = %.17g\n", kind, size);
}

static double *universe_member(Cosmology *universe, Setting setting)
{
    double *const members[] = {&universe->matter, &universe->lambda, &universe->baryon,
                               &universe->radiation, &universe->hubble};
    return setting >= SETTING_OMEGA_MATTER && setting <= SETTING_HUBBLE
               ? members[setting - SETTING_OMEGA_MATTER]
               : NULL;
}

static void print_universe(FILE *stream, Cosmology universe)
{
    fputs("# cosmological = 1\n", stream);
    for (Setting setting = SETTING_OMEGA_MATTER; setting <= SETTING_HUBBLE; setting++)
        if (*universe_member(&universe, setting) != 0 ||
            (setting == SETTING_OMEGA_LAMBDA && universe.matter != 0))
            fprintf(stream, "# %s = %.17g\n", setting_names[setting][0],
                    *universe_member(&universe, setting));
}

void table_settings_print(FILE *stream, const SetHeader *header)
{
    const double *box = header->box_size;
    fprintf(stream, "# time = %.17g\n# dimension = %d\n", header->time, header->dimension);
    if (box[0] > 0 || box[1] > 0 || box[2] > 0)
        fprintf(stream, "# box_size = %.17g %.17g %.17g\n", box[0], box[1], box[2]);
    if (header->has_boundaries)
        fprintf(stream, "# periodic = %d %d %d\n", header->periodic[0], header->periodic[1],
                header->periodic[2]);
    for (int side = 0; side < WALL_SIDES && header_has_walls(header); side++)
        fprintf(stream, "# %s = %d %d %d\n", setting_names[SETTING_LOW_WALLS + side][0],
                header->walls[0][side], header->walls[1][side], header->walls[2][side]);
    if (header->has_units)
        fprintf(stream, "# units_cm_g_s = %.17g %.17g %.17g\n", header->units.length,
                header->units.mass, header->units.time);
    print_unit(stream, "length", header->partial_units.length);
    print_unit(stream, "mass", header->partial_units.mass);
    print_unit(stream, "velocity", header->partial_units.speed);
    print_unit(stream, "time", header->partial_units.time);
    if (header->adiabatic_index > 0)
        fprintf(stream, "# gamma = %.17g\n", header->adiabatic_index);
    if (header->gas_law[0])
        fprintf(stream, "# eos = %s\n", header->gas_law);
    if (header->gravitational_constant > 0)
        fprintf(stream, "# G = %.17g\n", header->gravitational_constant);
    if (header->magnetism.is_present && header_states_permeability(header))
        fprintf(stream, "# permeability = %.17g\n", header_permeability(header));
    if (header->cosmological)
        print_universe(stream, header->cosmology);
}

static Setting setting_named(const char *name)
{
    name += strspn(name, " \t");
    /* As among columns, T is a temperature. */
    if (*name == 't' && same_name(name, "t"))
        return SETTING_TIME;
    if (strncmp(name, "γ", strlen("γ")) == 0 && same_name(name, ""))
        return SETTING_GAMMA;
    Setting setting = 0;
    while (setting < SETTING_NONE && !is_among(name, setting_names[setting]))
        setting++;
    return setting;
}

static void blank_brackets(char *text)
{
    for (char *c = text; (c = strpbrk(c, "[]()"));)
        *c = ' ';
}

/* One number for all axes, or a list such as "2 1" or "[2, 1, 1]". Axes that it leaves out get 0.
 * Returns what follows the numbers, or NULL if there are none. */
static const char *parse_axes(char *text, bool commas_separate, double values[3])
{
    blank_brackets(text);
    commas_separate |= strchr(text, '.') || strchr(text, ',') != strrchr(text, ',');
    bool has_blanks = strchr(text + strspn(text, " "), ' ');
    for (char *c = text; (c = strpbrk(c, ",;")); c++)
        if (*c == ';' || c[1] == ' ' || (commas_separate && !has_blanks))
            *c = ' ';
    CopiedCells copy;
    const Cells *cells = &copy.cells;
    split_copy(text, BLANKS, &copy);
    int count = 0;
    for (DecimalMark mark = MARK_NONE; count < MIN(cells->count, 3); count++) {
        const char *cell = cells->cells[count];
        if (!number_parse_real(cell, &values[count]) &&
            (!number_parse_cell(cell, &values[count], &mark) || mark == MARK_COMMA_OR_THOUSANDS))
            break;
    }
    for (int axis = count; axis < 3 && count > 0; axis++)
        values[axis] = count == 1 ? values[0] : 0;
    return count == 0              ? NULL
           : count == cells->count ? ""
                                   : text + (cells->cells[count] - copy.text);
}

static bool set_walls(SetHeader *header, int side, const double values[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (!(values[axis] >= WALL_NONE && values[axis] <= WALL_OUTFLOW))
            return false;
    for (int axis = 0; axis < 3; axis++)
        header->walls[axis][side] = (WallKind)values[axis];
    return true;
}

static bool set_scale_factor(TableSettings *settings, double scale_factor)
{
    if (scale_factor > 0 && scale_factor < 1)
        settings->scale_factor = scale_factor;
    return scale_factor > 0 && scale_factor <= 1;
}

static bool apply_numbers(TableSettings *settings, Setting setting, const double values[3])
{
    SetHeader *header = &settings->header;
    double *member = universe_member(&header->cosmology, setting);
    if (member) {
        *member = values[0];
        settings->has_lambda |= setting == SETTING_OMEGA_LAMBDA;
        return true;
    }
    switch (setting) {
    case SETTING_TIME:
        header->time = values[0];
        return true;
    case SETTING_DIMENSION:
        header->has_dimension = true;
        header->dimension = values[0] >= 1 && values[0] <= INT_MAX ? (int)values[0] : -1;
        return true;
    case SETTING_BOX_SIZE:
        memcpy(header->box_size, values, sizeof header->box_size);
        return true;
    case SETTING_PERIODIC:
        header->has_boundaries = true;
        for (int axis = 0; axis < 3; axis++)
            header->periodic[axis] = values[axis] != 0;
        return true;
    case SETTING_COSMOLOGICAL:
        header->cosmological = values[0] != 0;
        return true;
    case SETTING_REDSHIFT:
        return set_scale_factor(settings, 1 / (1 + values[0]));
    case SETTING_SCALE_FACTOR:
        return set_scale_factor(settings, values[0]);
    case SETTING_GAMMA:
        header->adiabatic_index = values[0] >= 1 && isfinite(values[0]) ? values[0] : 0;
        return header->adiabatic_index > 0;
    case SETTING_GRAVITY:
        header->gravitational_constant = values[0];
        return values[0] > 0 && isfinite(values[0]);
    case SETTING_PERMEABILITY:
        header->magnetism = (Magnetism){.was_evolved = true, .permeability = values[0]};
        return values[0] > 0 && isnormal(values[0]);
    default:
        return set_walls(header, setting == SETTING_LOW_WALLS ? WALL_LOW : WALL_HIGH, values);
    }
}

static bool apply_label(TableSettings *settings, Setting setting, const char *label)
{
    if (label_is_void(label))
        return true;
    Unit unit;
    UnitKind kind = setting == SETTING_TIME ? UNIT_TIME : UNIT_LENGTH;
    if ((setting != SETTING_TIME && setting != SETTING_BOX_SIZE) || !unit_read(label, &unit) ||
        !dimension_equal(unit.dimension, dimension_of_kind(kind)))
        return false;
    *(setting == SETTING_TIME ? &settings->time_unit : &settings->box_unit) = unit;
    return true;
}

static bool has_several_numbers(const char *text)
{
    text += strspn(text, " \t[(");
    return strpbrk(text + strspn(text, "0123456789."), "0123456789") != NULL;
}

static bool apply(const TableHeader *table, Setting setting, char *name, char *text,
                  TableSettings *settings)
{
    TableSettings changed = *settings;
    char *label = name + strcspn(name, "[(");
    blank_brackets(label);
    double values[3];
    if (setting == SETTING_GAS_LAW) {
        static const char *const ideal[] = {"ideal", "ideal gas", "adiabatic", NULL};
        snprintf(changed.header.gas_law, sizeof changed.header.gas_law, "%s",
                 is_among(text, ideal) ? "" : text + strspn(text, " \t"));
    } else if (setting == SETTING_TYPE) {
        if (!particle_type_parse(text, &changed.type))
            return false;
    } else if (setting == SETTING_DIMENSION && has_several_numbers(text)) {
        return false; /* "dimensions: 2 1 1" gives sizes */
    } else {
        const char *rest = parse_axes(text, table->separator == ',', values);
        if (!rest || !apply_label(&changed, setting, label) ||
            !apply_label(&changed, setting, rest) || !apply_numbers(&changed, setting, values))
            return false;
    }
    *settings = changed;
    return true;
}

/* Ends the values where the next setting starts, as in "time = 1, gamma = 1.4". */
static char *cut_values(char *text)
{
    char *sign = strpbrk(text, "=:"), *end = NULL;
    for (char *c = text; sign && c < sign; c++)
        end = *c == ',' || *c == ';' ? c : end;
    char *next = end ? end + 1 : NULL;
    /* A spreadsheet pads every line to the width of the table. */
    for (end = end ? end : strchr(text, '\0'); end > text && strchr(",;|\" \t", end[-1]);)
        end--;
    *end = '\0';
    return next;
}

static const char *advice_on(Setting setting)
{
    if (setting >= SETTING_OMEGA_MATTER && setting <= SETTING_HUBBLE)
        return "one number, as in '# omega_matter = 0.3' or '# hubble = 0.7'";
    switch (setting) {
    case SETTING_TIME:
        return "a number and perhaps a unit, as in '# time = 0.5 Myr'";
    case SETTING_BOX_SIZE:
        return "one number or one for each axis, and perhaps a known unit, as in '# box_size = 2 1 "
               "1 pc'";
    case SETTING_DIMENSION:
        return "one number, as in '# dimension = 2', or the sides as in '# box_size = 2 1'";
    case SETTING_GAMMA:
        return "a number from 1, as in '# gamma = 5/3'";
    case SETTING_GRAVITY:
        return "a number in the table's units, as in '# G = 1'";
    case SETTING_PERMEABILITY:
        return "a number in the table's units, as in '# permeability = 1'";
    case SETTING_TYPE:
        return "a type from 0 to 5, as in '# type = 1'";
    default:
        return "one number or one for each axis, as in '# periodic = 1 1 0'";
    }
}

/* Takes "name = values" or "name: values". With any other name, a comment is only a comment. */
static void read_line(TableHeader *table, const HeaderLine *line, bool only_gamma,
                      TableSettings *settings)
{
    char *copy = memory_format("%s", line->text), *sign;
    for (char *name = copy, *next; name && (sign = strpbrk(name, "=:")); name = next) {
        *sign = '\0';
        next = cut_values(sign + 1);
        Setting setting = setting_named(name);
        if (setting != SETTING_NONE && (!only_gamma || setting == SETTING_GAMMA) &&
            !apply(table, setting, name, sign + 1, settings))
            table_keep_warning(table,
                               memory_format("%s:%" PRId64 ": this comment sets nothing; write %s",
                                             table->path, line->number, advice_on(setting)));
    }
    free(copy);
}

void table_settings_read(TableHeader *table, TableSettings *settings)
{
    for (size_t k = 0; k < table->lines.count; k++)
        read_line(table, &table->lines.items[k], false, settings);
    Cosmology *universe = &settings->header.cosmology;
    if (universe->matter != 0 && !settings->has_lambda)
        universe->lambda = 1 - universe->matter - universe->radiation;
    if (settings->scale_factor > 0) {
        settings->header.cosmological = true;
        settings->header.time = settings->scale_factor;
        settings->time_unit = (Unit){0};
    }
}

double table_settings_gamma(TableHeader *table)
{
    TableSettings settings = {0};
    for (size_t k = 0; k < table->lines.count; k++)
        read_line(table, &table->lines.items[k], true, &settings);
    return settings.header.adiabatic_index;
}
