#include <inttypes.h>

#include "base/log.h"
#include "io/read/file_set.h"

/* The types that lack a column, such as "type 1, type 4", or NULL if no type has it. */
static char *types_without(const ParticleFile *file, int column)
{
    NameList types = {0};
    bool some_have = false;
    for (int type = 0; type < PARTICLE_TYPES; type++)
        for (int64_t p = 0; p < file->file_count; p++) {
            const FilePart *part = &file->set->parts[p];
            if (part->lacking[type] & QUANTITY_BIT(column))
                name_list_take(&types, memory_format("type %d", type));
            else
                some_have |= part->counts[type] > 0;
        }
    char *names = some_have && types.count > 0 ? name_list_join(&types) : NULL;
    name_list_free(&types);
    return names;
}

static void warn_of_missing(MPI_Comm comm, const ParticleFile *file)
{
    char *types = types_without(file, COLUMN_ID);
    if (types)
        log_warning(comm, "%s: IDs are missing for %s; those particles are numbered from %" PRIu64,
                    file->path, types, file->set->largest_id + 1);
    else if (!file->has_ids)
        log_warning(comm, "%s: IDs are missing, so the particles are numbered from 1", file->path);
    free(types);
    types = types_without(file, QUANTITY_VELOCITY);
    if (!(file->present & QUANTITY_BIT(QUANTITY_VELOCITY)))
        log_warning(comm, "%s: velocities are missing%s%s and are taken as zero", file->path,
                    types ? " for " : "", types ? types : "");
    free(types);
}

static bool leaves_field(const ParticleFile *file)
{
    return column_named(file->extras, MAGNETIC_FIELD) == COLUMN_ID &&
           file->set->parts->header.magnetism.is_present;
}

static void list_unread(const ParticleFile *file, int64_t index, NameList *unread)
{
    const FilePart *part = &file->set->parts[index];
    if (format_is_gadget_binary(part->format)) {
        if (leaves_field(file))
            name_list_take(unread, memory_format("BFLD"));
        if (part->skipped_blocks[0])
            name_list_take(unread, memory_format("%s", part->skipped_blocks));
        return;
    }
    char *path = file_names_path(&file->set->names, index);
    read_hdf5_list_unread(path, part, file->available, file->extras, unread);
    free(path);
}

/* The members of a set may be many and are alike, so each type's first one stands for the rest. */
static void warn_of_unread(MPI_Comm comm, const ParticleFile *file)
{
    NameList unread = {0};
    bool is_listed[PARTICLE_TYPES] = {false};
    for (int64_t p = 0; comm_rank(comm) == 0 && p < file->file_count; p++) {
        bool has_new_type = false;
        for (int type = 0; type < PARTICLE_TYPES; type++)
            if (file->set->parts[p].counts[type] > 0 && !is_listed[type])
                has_new_type = is_listed[type] = true;
        if (has_new_type)
            list_unread(file, p, &unread);
    }
    char *names = name_list_join(&unread);
    if (unread.count > 0)
        log_warning(comm, "%s: left unread: %s", file->path, names);
    free(names);
    name_list_free(&unread);
}

void particle_file_warn(MPI_Comm comm, const ParticleFile *file)
{
    if (file->set->table)
        table_warn(comm, file->set->table);
    else if (file->set->dump)
        dump_warn(comm, file->set->dump);
    else
        warn_of_unread(comm, file);
    if (file->set->dump && leaves_field(file))
        log_warning(comm, "%s: left unread: the magnetic field", file->path);
    warn_of_missing(comm, file);
}
