#include "job/provenance.h"

#include <string.h>
#include <sys/stat.h>

#include "io/hdf5/attribute.h"
#include "io/write/snapshot_file.h"
#include "params/compare.h"
#include "params/read.h"
#include "params/row.h"
#include "params/write.h"

static bool is_physics(const ParamRow *row)
{
    return !row->may_change;
}

/* FNV-1a, of Fowler, Noll and Vo. */
static uint64_t hash_in(uint64_t hash, const void *data, size_t size)
{
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ ((const unsigned char *)data)[k]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t run_identity(const Params *params, const Statistics *first)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t k = 0; k < first->count; k++)
        hash = hash_in(hash, &first->items[k].value, sizeof(double));
    FOR_EACH_ROW (row, &parameter_table) {
        bool counts = is_physics(row) || strstr(row->key, "output.snapshot_");
        char *text = counts ? params_value_text(params, row) : NULL;
        if (text)
            hash = hash_in(hash, text, strlen(text) + 1);
        free(text);
    }
    return hash | 1;
}

bool provenance_parse(Params *params, const char *text)
{
    Error ignored = {0};
    return text && params_parse(params, text, strlen(text), "record", &ignored) &&
           params_has(params, "time.end");
}

Provenance provenance_read(const Directory *directory, const char *name)
{
    Provenance provenance = {0};
    params_init(&provenance.params);
    char *path = directory_path(directory, name);
    Error ignored = {0};
    Hdf5File file;
    provenance.opens = hdf5_open(path, &file, &ignored);
    if (provenance.opens) {
        char *text = hdf5_get_text(&file, "Asphodel", "Parameters");
        char *written_as = hdf5_get_text(&file, "Asphodel", NAME_IN_RUN_ATTRIBUTE);
        provenance.is_from_a_run = (!written_as || strcmp(written_as, name) == 0) &&
                                   provenance_parse(&provenance.params, text);
        hdf5_get(&file, "Asphodel", RUN_ATTRIBUTE, H5T_NATIVE_UINT64, 1, &provenance.identity);
        provenance.time = hdf5_get_real(&file, "Header", "Time", NAN);
        free(written_as);
        free(text);
    }
    hdf5_close(&file);
    free(path);
    return provenance;
}

void provenance_free(Provenance *provenance)
{
    params_free(&provenance->params);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool provenance_fits(const Provenance *provenance, const Directory *directory, const RunTraits *run)
{
    if (!provenance->is_from_a_run)
        return false;
    if (run->has_identity && (run->identity != 0 || provenance->identity != 0))
        return run->identity == provenance->identity;
    /* The run may have been moved, or forced to go on with other physics. */
    const Params *written = &provenance->params;
    return is_same_file(written->output.directory, directory->anchor) ||
           (run->params && (strcmp(written->output.directory, run->params->output.directory) == 0 ||
                            params_agree(written, run->params, is_physics)));
}
