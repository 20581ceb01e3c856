#include <strings.h>

#include "io/read/file_set.h"
#include "physics/sinks/datasets.h"

static Catalog catalog_of_part(const ParticleFile *file, int64_t index, int type)
{
    if (file->set->table)
        return table_catalog(file->set->table);
    char *path = file_names_path(&file->set->names, index);
    Catalog catalog = read_hdf5_catalog(path, &file->set->parts[index], type);
    free(path);
    return catalog;
}

static const CatalogEntry *find_entry(const Catalog *catalog, const CatalogEntry *entry)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (strcasecmp(catalog->items[i].name, entry->name) == 0 &&
            catalog->items[i].components == entry->components)
            return &catalog->items[i];
    return NULL;
}

/* Keeps what the parts after `first` agree on. The ranks share those parts out. */
static void keep_common(MPI_Comm comm, const ParticleFile *file, int64_t first, Catalog *catalog)
{
    enum { IS_LACKING = 1, MAY_HAVE_UNIT = 2 };
    int *flaws = NEW_ZEROED(int, catalog->count);
    Span share = comm_share(comm, file->file_count);
    for (int64_t p = MAX(share.first, first + 1); p < share.first + share.count; p++) {
        if (file->set->parts[p].counts[TYPE_GAS] == 0)
            continue;
        Catalog other = catalog_of_part(file, p, TYPE_GAS);
        for (size_t i = 0; i < catalog->count; i++) {
            const CatalogEntry *entry = find_entry(&other, &catalog->items[i]);
            flaws[i] |= !entry ? IS_LACKING : entry->is_unitless ? 0 : MAY_HAVE_UNIT;
        }
        LIST_FREE(&other);
    }
    MPI_Allreduce(MPI_IN_PLACE, flaws, (int)catalog->count, MPI_INT, MPI_BOR, comm);
    size_t kept = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        catalog->items[i].is_unitless &= !(flaws[i] & MAY_HAVE_UNIT);
        if (!(flaws[i] & IS_LACKING))
            catalog->items[kept++] = catalog->items[i];
    }
    catalog->count = kept;
    free(flaws);
}

static bool has_further_datasets(const ParticleFile *file)
{
    return format_is_hdf5(file->format) || file->format == SOURCE_TABLE;
}

Catalog particle_file_catalog(MPI_Comm comm, const ParticleFile *file)
{
    Catalog catalog = {0};
    if (file->counts[TYPE_GAS] == 0 || !has_further_datasets(file))
        return catalog;
    int64_t first = 0;
    while (file->set->parts[first].counts[TYPE_GAS] == 0)
        first++;
    if (comm_rank(comm) == 0)
        catalog = catalog_of_part(file, first, TYPE_GAS);
    size_t count = (size_t)comm_sum(comm, (int64_t)catalog.count);
    if (count == 0)
        return catalog;
    LIST_RESIZE(&catalog, count);
    MPI_Bcast(catalog.items, (int)(count * sizeof *catalog.items), MPI_BYTE, 0, comm);
    keep_common(comm, file, first, &catalog);
    return catalog;
}

/* Collective. The last type but gas that has such a dataset of sinks; 0 if there is none. */
static int type_with(MPI_Comm comm, const ParticleFile *file, const QuantityRow *row)
{
    if (file->set->dump)
        return file->header.run.sink_type;
    CatalogEntry wanted = {.components = row->components};
    snprintf(wanted.name, sizeof wanted.name, "%s", row->name);
    bool looks = comm_rank(comm) == 0 && format_is_hdf5(file->format);
    int found = 0;
    for (int type = TYPE_GAS + 1; looks && type < PARTICLE_TYPES; type++) {
        int64_t p = 0;
        while (p < file->file_count && file->set->parts[p].counts[type] == 0)
            p++;
        Catalog catalog = p < file->file_count ? catalog_of_part(file, p, type) : (Catalog){0};
        found = find_entry(&catalog, &wanted) ? type : found;
        LIST_FREE(&catalog);
    }
    return (int)comm_sum(comm, found);
}

void particle_file_add_sink_datasets(MPI_Comm comm, const ParticleFile *file, Extras *extras)
{
    for (size_t k = 0; k < SINK_DATASET_COUNT && extras->count < MOST_EXTRAS; k++) {
        QuantityRow row = SINK_DATASETS[k];
        row.only_type = type_with(comm, file, &row);
        if (row.only_type != 0)
            extras->rows[extras->count++] = row;
    }
}

void particle_file_add_field(const ParticleFile *file, Extras *extras)
{
    const Magnetism *field = &file->header.magnetism;
    if (field->is_present && !field->is_unreadable && !field->is_in_doubt)
        extras->rows[extras->count < MOST_EXTRAS ? extras->count++ : MOST_EXTRAS - 1] =
            MAGNETIC_FIELD_ROW;
}

Extras catalog_unitless(const Catalog *catalog, bool (*allows)(const char *name))
{
    Extras extras = {0};
    int room = MOST_EXTRA_COMPONENTS;
    for (size_t i = 0; i < catalog->count && extras.count < MOST_EXTRAS; i++) {
        const CatalogEntry *entry = &catalog->items[i];
        char *name = (char *)entry->name;
        if (read_hdf5_field_name(&(NameList){&name, 1, 1}))
            continue;
        if (!entry->is_unitless || entry->components > room || (allows && !allows(entry->name)))
            continue;
        extras.rows[extras.count++] =
            (QuantityRow){entry->name, entry->components, .gas_only = true};
        room -= entry->components;
    }
    return extras;
}

bool particle_file_select(MPI_Comm comm, ParticleFile *file, const Extras *extras, Error *error)
{
    file->extras = extras;
    bool applies = false;
    for (const QuantityRow *row = extras->rows; row < extras->rows + extras->count; row++) {
        applies |= file->counts[row->only_type] > 0;
        bool has_place = has_further_datasets(file) ||
                         (is_magnetic_field(row) && file->header.magnetism.is_present);
        if (row->only_type == TYPE_GAS && file->counts[TYPE_GAS] > 0 && !has_place)
            return error_set(error, STATUS_BAD_INPUT,
                             "%s: %s has no place for %s; give it in HDF5 or in a table",
                             file->path, file->set->dump ? "a dump of Phantom" : "GADGET binary",
                             row->name);
    }
    return !applies || !file->set->table || table_select(comm, file->set->table, extras, error);
}
