/* Which dataset holds which quantity, and what that leaves unread. */
#include <string.h>

#include "io/hdf5/lookup.h"
#include "io/read/hdf5.h"
#include "io/snapshot_format.h"

enum { MOST_SPELLINGS = 4 };

typedef struct {
    const char *names[MOST_SPELLINGS]; /* in the order of preference, with gaps */
} Spellings;

static const char *const entropy_names[] = {"Entropy", "Entropies"};

static Spellings spellings_of(int column)
{
    /* SWIFT's black holes have a second mass, of their subgrid model, which does not gravitate. */
    static const char *const others[QUANTITY_COUNT][2] = {
        [QUANTITY_VELOCITY] = {"Velocity"},
        [QUANTITY_MASS] = {"Mass", "DynamicalMasses"},
        [QUANTITY_ACCELERATION] = {"Accelerations"}};
    if (column == COLUMN_ID)
        return (Spellings){{column_row(NULL, column)->name}};
    return (Spellings){
        {quantity_table[column].name, others[column][0], others[column][1], column_plural(column)}};
}

DatasetName read_hdf5_dataset_name(const NameList *members, int column)
{
    Spellings spellings = spellings_of(column);
    for (size_t s = 0; s < MOST_SPELLINGS; s++) {
        const char *name = spellings.names[s];
        const char *match = name ? hdf5_match(members, name) : NULL;
        if (match)
            return (DatasetName){match, .is_plural = name == column_plural(column)};
    }
    for (size_t s = 0; column == QUANTITY_INTERNAL_ENERGY && s < COUNT_OF(entropy_names); s++) {
        const char *match = hdf5_match(members, entropy_names[s]);
        if (match)
            return (DatasetName){match, .is_entropy = true};
    }
    return (DatasetName){0};
}

bool read_hdf5_is_usual(char *member)
{
    for (int column = 0; column <= COLUMN_ID; column++)
        if (read_hdf5_dataset_name(&(NameList){&member, 1, 1}, column).name)
            return true;
    return false;
}

static bool holds_extra(const NameList *members, const char *member, const Extras *extras, int type)
{
    for (size_t extra = 0; extras && extra < extras->count; extra++) {
        const QuantityRow *row = &extras->rows[extra];
        bool is_field = is_magnetic_field(row) && (member == read_hdf5_field_name(members) ||
                                                   strcmp(member, SWIFT_MAGNETIC_FIELD) == 0);
        if (type == row->only_type && (is_field || member == hdf5_match(members, row->name)))
            return true;
    }
    return false;
}

/* Files for SWIFT's readers, ours among them, give a quantity both its names. */
static bool holds_any(const NameList *members, const char *member, QuantitySet columns)
{
    for (int column = 0; column <= COLUMN_ID; column++) {
        if (!(columns & QUANTITY_BIT(column)))
            continue;
        const char *plural = column_plural(column);
        if (member == read_hdf5_dataset_name(members, column).name ||
            (plural && strcmp(member, plural) == 0))
            return true;
    }
    return false;
}

/* A dataset for one of the columns `lacking` has been tried, and found damaged or incomplete. */
static void list_members(const Hdf5File *file, const char *group, QuantitySet kept,
                         QuantitySet lacking, const Extras *extras, int type, NameList *unread)
{
    NameList members = hdf5_member_names(file, group);
    for (size_t m = 0; m < members.count; m++) {
        const char *member = members.items[m];
        if (!holds_any(&members, member, kept & ~lacking) &&
            !holds_extra(&members, member, extras, type))
            name_list_take(
                unread, memory_format("%s/%s%s", group, member,
                                      holds_any(&members, member, lacking) ? " (unreadable)" : ""));
    }
    name_list_free(&members);
}

static void list_type(const Hdf5File *file, const char *group, const FilePart *part, int type,
                      QuantitySet kept, const Extras *extras, NameList *unread)
{
    char *positions = memory_format("%s/%s", group, quantity_table[QUANTITY_POSITION].name);
    if (part->counts[type] > 0)
        list_members(file, group, quantities_of_type(kept, type) | QUANTITY_BIT(COLUMN_ID),
                     part->lacking[type], extras, type, unread);
    else if (!hdf5_finds(file, positions)) /* else its datasets have no rows */
        list_members(file, group, 0, 0, NULL, type, unread);
    free(positions);
}

/* SWIFT gives each group of particles a second name, such as GasParticles. */
static bool is_second_name(const Hdf5File *file, const char *name)
{
    char target[HDF5_NAME_SIZE] = "";
    H5L_info_t link;
    return H5Lget_info(file->id, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_SOFT &&
           H5Lget_val(file->id, name, target, sizeof target - 1, H5P_DEFAULT) >= 0 &&
           strncmp(target + strspn(target, "/"), "PartType", strlen("PartType")) == 0;
}

static bool is_among(const NameList *members, const char *member, const char *const *names,
                     size_t count)
{
    for (size_t n = 0; n < count; n++)
        if (member == hdf5_match(members, names[n]))
            return true;
    return false;
}

/* -1 if it is no group of a type that we have. */
static int type_of_group(const NameList *members, const char *member)
{
    for (int type = 0; type < PARTICLE_TYPES; type++) {
        char name[HDF5_NAME_SIZE];
        snprintf(name, sizeof name, "PartType%d", type);
        if (member == hdf5_match(members, name))
            return type;
    }
    return -1;
}

static void list_top_level(const Hdf5File *file, const FilePart *part, QuantitySet kept,
                           const Extras *extras, NameList *unread)
{
    /* Only attributes are read from the first; the others say nothing more of the particles. */
    static const char *const headers[] = {"Header",    "Units",       "Parameters",
                                          "Config",    "Policy",      "RuntimePars",
                                          "Cosmology", "HydroScheme", "Asphodel"};
    static const char *const records[] = {"Cells", "InternalCodeUnits", "PhysicalConstants"};
    NameList members = hdf5_member_names(file, "/");
    for (size_t m = 0; m < members.count; m++) {
        const char *member = members.items[m];
        int type = type_of_group(&members, member);
        if (type >= 0)
            list_type(file, member, part, type, kept, extras, unread);
        else if (is_among(&members, member, headers, COUNT_OF(headers)))
            list_members(file, member, 0, 0, NULL, TYPE_GAS, unread);
        else if (!is_among(&members, member, records, COUNT_OF(records)) &&
                 !is_second_name(file, member))
            name_list_take(unread, memory_format("%s", member));
    }
    name_list_free(&members);
}

void read_hdf5_list_unread(const char *path, const FilePart *part, QuantitySet kept,
                           const Extras *extras, NameList *unread)
{
    Hdf5File file;
    Error ignored = {0};
    if (!hdf5_open(path, &file, &ignored))
        return;
    list_top_level(&file, part, kept, extras, unread);
    NameList attributes = hdf5_attribute_names(&file, "/");
    for (size_t a = 0; a < attributes.count; a++)
        name_list_take(unread, memory_format("the attribute /%s", attributes.items[a]));
    name_list_free(&attributes);
    hdf5_close(&file);
}
