#include <strings.h>

#include "io/file_set.h"

static Catalog catalog_of_part(const ParticleFile *file, int64_t index)
{
    if (file->set->table)
        return table_catalog(file->set->table);
    char *path = file_names_path(&file->set->names, index);
    Catalog catalog = read_hdf5_catalog(path, &file->set->parts[index]);
    free(path);
    return catalog;
}

static bool has_entry(const Catalog *catalog, const CatalogEntry *entry)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (strcasecmp(catalog->items[i].name, entry->name) == 0 &&
            catalog->items[i].components == entry->components)
            return true;
    return false;
}

/* Drops what a part after `first` lacks. The ranks share those parts out. */
static void keep_common(MPI_Comm comm, const ParticleFile *file, int64_t first, Catalog *catalog)
{
    bool *is_lacking = NEW_ZEROED(bool, catalog->count);
    Span share = comm_share(comm, file->file_count);
    for (int64_t p = MAX(share.first, first + 1); p < share.first + share.count; p++) {
        if (file->set->parts[p].counts[TYPE_GAS] == 0)
            continue;
        Catalog other = catalog_of_part(file, p);
        for (size_t i = 0; i < catalog->count; i++)
            is_lacking[i] |= !has_entry(&other, &catalog->items[i]);
        LIST_FREE(&other);
    }
    MPI_Allreduce(MPI_IN_PLACE, is_lacking, (int)catalog->count, MPI_C_BOOL, MPI_LOR, comm);
    size_t kept = 0;
    for (size_t i = 0; i < catalog->count; i++)
        if (!is_lacking[i])
            catalog->items[kept++] = catalog->items[i];
    catalog->count = kept;
    free(is_lacking);
}

Catalog particle_file_catalog(MPI_Comm comm, const ParticleFile *file)
{
    Catalog catalog = {0};
    if (file->counts[TYPE_GAS] == 0 || format_is_gadget_binary(file->format))
        return catalog;
    int64_t first = 0;
    while (file->set->parts[first].counts[TYPE_GAS] == 0)
        first++;
    if (comm_rank(comm) == 0)
        catalog = catalog_of_part(file, first);
    size_t count = (size_t)comm_sum(comm, (int64_t)catalog.count);
    if (count == 0)
        return catalog;
    LIST_RESIZE(&catalog, count);
    MPI_Bcast(catalog.items, (int)(count * sizeof *catalog.items), MPI_BYTE, 0, comm);
    keep_common(comm, file, first, &catalog);
    return catalog;
}

bool particle_file_select(MPI_Comm comm, ParticleFile *file, const Extras *extras, Error *error)
{
    file->extras = extras;
    if (extras->count == 0 || file->counts[TYPE_GAS] == 0)
        return true;
    if (format_is_gadget_binary(file->format))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: GADGET binary has no place for %s; give it in HDF5 or in a table",
                         file->path, extras->rows[0].name);
    return !file->set->table || table_select(comm, file->set->table, extras, error);
}
