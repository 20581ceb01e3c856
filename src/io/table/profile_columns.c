#include "io/table/profile_columns.h"

#include "base/constants.h"
#include "io/table/settings.h"
#include "io/table/units.h"

/* The heats stand in the order in which they count. The energy of a stellar code holds radiation
 * and ionization, so in an ideal gas it is the pressure that keeps the star in balance. */
enum { RADIUS, DENSITY, MASS, ENERGY, PRESSURE, STELLAR_ENERGY, TEMPERATURE, KNOWN };

static const KnownColumn known[KNOWN] = {
    [RADIUS] = {QUANTITY_POSITION, 0, {"radius", "r", "radii", "cell outer radius"}},
    [DENSITY] = {QUANTITY_DENSITY, 0, {"density", "rho", "densities", "dens", "cell density"}},
    [MASS] = {QUANTITY_MASS,
              0,
              {"mass", "m", "enclosed mass", "mass enclosed", "m_enc", "m_r", "mass coordinate",
               "cell outer total mass"}},
    [ENERGY] = {QUANTITY_INTERNAL_ENERGY,
                0,
                {"internal energy", "u", "internal energies", "utherm",
                 "specific internal energy"}},
    [PRESSURE] = {QUANTITY_PRESSURE, 0, {"pressure", "p", "press", "pres", "cell pressure"}},
    [STELLAR_ENERGY] = {QUANTITY_INTERNAL_ENERGY,
                        0,
                        {"energy", "E", "e_int", "e_internal", "cell spec. int. energy"}},
    [TEMPERATURE] = {QUANTITY_TEMPERATURE, 0, {"temperature", "temp", "T", "cell temperature"}},
};

const Vocabulary profile_vocabulary = {
    .columns = known,
    .count = KNOWN,
    .required = {&known[RADIUS], &known[DENSITY]},
    .may_be_unnamed = true,
    .may_repeat = true,
    .no_text = "this is no ASCII or UTF-8 text",
    .no_names = "a profile needs rows of radius and density for at least two radii",
};

static TableColumn *column_of(TableHeader *header, int which)
{
    int index = names_find(&header->names, &known[which]);
    return index < 0 ? NULL : &header->names.columns[index];
}

/* MESA's own Sun, which older versions do not state. */
static void label_solar(TableHeader *header, int which, const char *name, double size,
                        const char *cgs)
{
    TableColumn *column = column_of(header, which);
    double stated;
    if (column && !*column->label)
        snprintf(column->label, sizeof column->label, "%.17g %s",
                 table_header_value(header, name, &stated) ? stated : size, cgs);
}

/* MESA has radii and masses in those of the Sun, and all else in cgs. */
static void recognize_mesa(TableHeader *header, ProfileColumns *columns)
{
    if (!table_header_value(header, "num_zones", &columns->zones))
        columns->zones = 0;
    if (columns->zones == 0 &&
        !(names_include(&header->names, "zone") && names_include(&header->names, "logrho")))
        return;
    /* Its u is a velocity. */
    TableColumn *energy = column_of(header, ENERGY);
    if (energy && same_name(energy->name, "u")) {
        energy->known = NULL;
        energy->has_known_name = false;
    }
    label_solar(header, RADIUS, "rsun", CGS_SOLAR_RADIUS, "cm");
    label_solar(header, MASS, "msun", CGS_SOLAR_MASS, "g");
    table_units_default(header, "cgs");
}

static bool is_phantom_profile(TableHeader *header)
{
    return header->names.are_bracketed && column_of(header, MASS) && column_of(header, PRESSURE) &&
           column_of(header, TEMPERATURE) && column_of(header, STELLAR_ENERGY);
}

static HeatKind choose_heat(TableHeader *header, ProfileColumns *columns)
{
    static const HeatKind kinds[KNOWN] = {[ENERGY] = HEAT_ENERGY,
                                          [PRESSURE] = HEAT_PRESSURE,
                                          [STELLAR_ENERGY] = HEAT_ENERGY,
                                          [TEMPERATURE] = HEAT_TEMPERATURE};
    HeatKind heat = HEAT_NONE;
    columns->heat = -1;
    for (int which = ENERGY; which < KNOWN; which++) {
        int index = names_find(&header->names, &known[which]);
        if (index >= 0 && heat != HEAT_NONE) {
            header->names.columns[index].known = NULL;
        } else if (index >= 0) {
            heat = kinds[which];
            columns->heat = index;
        }
    }
    return heat;
}

bool profile_columns_read(TableHeader *header, Units units, ProfileColumns *columns,
                          ProfileTraits *traits, Error *error)
{
    recognize_mesa(header, columns);
    bool is_cgs = is_phantom_profile(header);
    traits->heat = choose_heat(header, columns);
    traits->adiabatic_index = table_settings_gamma(header);
    columns->radius = names_find(&header->names, &known[RADIUS]);
    columns->density = names_find(&header->names, &known[DENSITY]);
    columns->mass = names_find(&header->names, &known[MASS]);
    traits->has_mass = columns->mass >= 0;
    StatedUnits stated;
    if (!table_units_read(header, 3, &stated, error))
        return false;
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        if (is_cgs && column->known && column->unit.cgs == 0)
            column->unit = (Unit){1, .dimension = column_dimension(column->known)};
    }
    PartialUnits system = {.length = units.length, .mass = units.mass, .time = units.time};
    return table_units_convert(header, &system, "the run's units", error);
}
