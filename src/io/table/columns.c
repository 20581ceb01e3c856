#include "io/table/columns.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "params/number.h"

static const KnownColumn columns[] = {
    {QUANTITY_POSITION, 0, {"x", "posx", "xpos", "positionx", "coordinatesx"}},
    {QUANTITY_POSITION, 1, {"y", "posy", "ypos", "positiony", "coordinatesy"}},
    {QUANTITY_POSITION, 2, {"z", "posz", "zpos", "positionz", "coordinatesz"}},
    {QUANTITY_VELOCITY, 0, {"vx", "velx", "xvel", "velocityx", "velocitiesx", "v\\dx"}},
    {QUANTITY_VELOCITY, 1, {"vy", "vely", "yvel", "velocityy", "velocitiesy", "v\\dy"}},
    {QUANTITY_VELOCITY, 2, {"vz", "velz", "zvel", "velocityz", "velocitiesz", "v\\dz"}},
    {QUANTITY_MASS, 0, {"mass", "m", "masses", "particlemass", "pmass"}},
    {QUANTITY_INTERNAL_ENERGY, 0, {"u", "internalenergy", "internalenergies", "utherm", "eint"}},
    {QUANTITY_DENSITY, 0, {"density", "rho", "densities", "dens", "rhop"}},
    {QUANTITY_SUPPORT_RADIUS, 0, {"support_radius", "hsml", "smoothinglength"}},
    {QUANTITY_PRESSURE, 0, {"pressure", "press"}},
    {QUANTITY_TEMPERATURE, 0, {"temperature", "temp", "T"}},
    {QUANTITY_POTENTIAL, 0, {"potential"}},
    {QUANTITY_ACCELERATION, 0, {"ax"}},
    {QUANTITY_ACCELERATION, 1, {"ay"}},
    {QUANTITY_ACCELERATION, 2, {"az"}},
    {QUANTITY_HEATING_RATE, 0, {"du_dt"}},
    {QUANTITY_TIME_STEP, 0, {"time_step"}},
    {QUANTITY_PARTITION, 0, {"partition_of_unity"}},
    {QUANTITY_UNIT_GRADIENT, 0, {"gradient_of_unity"}},
    {QUANTITY_NEIGHBORS, 0, {"neighbors"}},
    {QUANTITY_EXPECTED_NEIGHBORS, 0, {"expected_neighbors"}},
    {QUANTITY_REGION, 0, {"kernel_region"}},
    {COLUMN_ID, 0, {"id", "ids", "particleid", "particleids", "idp", "iorig"}},
    {COLUMN_TYPE, 0, {"type", "parttype", "particletype"}},
    {COLUMN_SPLASH_TYPE, 0, {"itype"}},
    {COLUMN_ENTROPY, 0, {"entropy"}},
};

enum { X_COLUMN = 0, MASS_COLUMN = 6 };

const Vocabulary particle_vocabulary = {
    .columns = columns,
    .count = COUNT_OF(columns),
    .required = {&columns[X_COLUMN], &columns[MASS_COLUMN]},
    .no_text = "this is neither HDF5, nor GADGET binary, nor an uncompressed text table",
    .no_names = "this is neither HDF5 nor GADGET binary, and as a table it lacks a line of column "
                "names with x and mass, such as: x y z vx vy vz mass u",
};

const KnownColumn *particle_column(int content, int component)
{
    for (size_t k = 0; k < COUNT_OF(columns); k++)
        if (columns[k].content == content && columns[k].component == component)
            return &columns[k];
    return NULL;
}

bool table_has_column(const TableHeader *header, int content, int component)
{
    return names_find(&header->names, particle_column(content, component)) >= 0;
}

bool table_extra_name(const TableColumn *column, char name[EXTRA_NAME_SIZE])
{
    const char *start = name_without_number(column->name);
    size_t length = strcspn(start, column->is_log ? "" : "[(");
    while (length > 0 && start[length - 1] == ' ')
        length--;
    snprintf(name, EXTRA_NAME_SIZE, "%.*s", (int)length, start);
    return !column->known && !column->has_known_name && length > 0 && length < EXTRA_NAME_SIZE;
}

TableColumn *table_find_extra(TableHeader *header, const char *name)
{
    TableColumn *match = NULL;
    for (int c = 0; c < header->names.count; c++) {
        TableColumn *column = &header->names.columns[c];
        char own[EXTRA_NAME_SIZE];
        if (!table_extra_name(column, own) || strcasecmp(own, name) != 0)
            continue;
        if (strcmp(own, name) == 0)
            return column;
        match = match ? match : column;
    }
    return match;
}

int particle_type_named(const char *name)
{
    /* SPLASH calls GADGET's types 2 and 3 boundaries, and cuts names at 12 letters. */
    static const char *const names[PARTICLE_TYPES][MOST_SPELLINGS] = {
        {"gas", "fluid", "liquid"},
        {"darkmatter", "dm", "halo"},
        {"disk", "disc", "boundary1"},
        {"bulge", "boundary2"},
        {"star", "stars"},
        {"sink", "sinks", "blackhole", "blackholes", "sinkblack", "sinkblackhole"}};
    for (int type = 0; type < PARTICLE_TYPES; type++)
        if (is_among(name, names[type]))
            return type;
    return -1;
}

bool particle_type_parse(const char *text, int *type)
{
    uint64_t number;
    DecimalMark mark;
    if (number_parse_whole_cell(text, &number, &mark))
        *type = number < PARTICLE_TYPES ? (int)number : -1;
    else
        *type = particle_type_named(text);
    return *type >= 0;
}

TableColumn *table_find_alike(TableHeader *header, const char *name)
{
    char known[EXTRA_NAME_SIZE] = "", own[EXTRA_NAME_SIZE];
    for (size_t k = 0; name[k] && k + 1 < sizeof known; k++)
        known[k] = (char)tolower((unsigned char)name[k]);
    for (int c = 0; c < header->names.count; c++)
        if (table_extra_name(&header->names.columns[c], own) && same_name(own, known))
            return &header->names.columns[c];
    return NULL;
}
