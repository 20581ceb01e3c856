#include "io/hdf5/references.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *file_of(hid_t object)
{
    char name[PATH_MAX] = "";
    H5Fget_name(object, name, sizeof name);
    return memory_format("%s", name);
}

static char *directory_of(const char *path)
{
    char *copy = memory_format("%s", path);
    char *directory = memory_format("%s", dirname(copy));
    free(copy);
    return directory;
}

/* NULL if there is no such file. */
static char *look_in(const char *directory, const char *name)
{
    char *path = memory_format("%s/%s", directory, name);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

/* `variable` of the environment lists directories, in which ${ORIGIN} stands for `origin`. */
static char *look_in_prefixes(const char *variable, const char *origin, const char *name)
{
    static const char placeholder[] = "${ORIGIN}";
    char *path = NULL;
    for (const char *rest = getenv(variable); rest && *rest && !path; rest += strspn(rest, ":")) {
        bool from_origin = strncmp(rest, placeholder, strlen(placeholder)) == 0;
        rest += from_origin ? strlen(placeholder) : 0;
        size_t length = strcspn(rest, ":");
        char *directory = memory_format("%s%.*s", from_origin ? origin : "", (int)length, rest);
        path = look_in(directory, name);
        free(directory);
        rest += length;
    }
    return path;
}

/* The library does not tell which file a stored name leads to, so this searches in its order. */
static char *find_referenced(hid_t owner, const char *name, const char *variable)
{
    if (name[0] == '/' && access(name, F_OK) == 0)
        return memory_format("%s", name);
    if (name[0] == '/')
        name = strrchr(name, '/') + 1;
    char *file = file_of(owner);
    char *origin = directory_of(file);
    char *path = look_in_prefixes(variable, origin, name);
    if (!path)
        path = look_in(origin, name);
    if (!path)
        path = look_in(".", name);
    char resolved[PATH_MAX];
    if (!path && realpath(file, resolved))
        path = look_in(dirname(resolved), name);
    free(origin);
    free(file);
    return path;
}

/* In the names of a mapping, %b is the number of the block and %% is a percent sign. */
static char *expand(const char *pattern, unsigned block, bool *is_series)
{
    MemoryStream name;
    FILE *out = memory_stream_open(&name);
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '%' && at[1] && *++at == 'b') {
            fprintf(out, "%u", block);
            *is_series = true;
        } else {
            fprintf(out, "%c", *at);
        }
    }
    return memory_stream_finish(&name);
}

VirtualSource virtual_source_find(hid_t dataset, hid_t creation, size_t mapping, unsigned block)
{
    char file[PATH_MAX] = "", name[PATH_MAX] = "";
    H5Pget_virtual_filename(creation, mapping, file, sizeof file - 1);
    H5Pget_virtual_dsetname(creation, mapping, name, sizeof name - 1);
    VirtualSource source = {0};
    source.file = expand(file, block, &source.is_series);
    source.dataset = expand(name, block, &source.is_series);
    source.path = strcmp(file, ".") == 0 ? file_of(dataset)
                                         : find_referenced(dataset, source.file, "HDF5_VDS_PREFIX");
    return source;
}

void virtual_source_free(VirtualSource *source)
{
    free(source->file);
    free(source->dataset);
    free(source->path);
}

RawSegment raw_segment_find(hid_t dataset, hid_t creation, unsigned index)
{
    char name[PATH_MAX] = "";
    off_t start = 0;
    RawSegment segment = {0};
    H5Pget_external(creation, index, sizeof name - 1, name, &start, &segment.size);
    segment.start = (hsize_t)start;
    char *file = file_of(dataset);
    if (name[0] != '/')
        segment.path = look_in_prefixes("HDF5_EXTFILE_PREFIX", dirname(file), name);
    if (!segment.path)
        segment.path = memory_format("%s", name);
    free(file);
    return segment;
}

/* Takes `path`, which may be NULL. */
static void add_path(NameList *paths, char *path)
{
    char *resolved = path ? realpath(path, NULL) : NULL;
    if (resolved)
        name_list_take(paths, resolved);
    free(path);
}

static void add_mapping(NameList *paths, hid_t dataset, hid_t creation, size_t mapping)
{
    char *previous = NULL;
    for (unsigned block = 0;; block++) {
        VirtualSource source = virtual_source_find(dataset, creation, mapping, block);
        bool goes_on =
            source.path && source.is_series && !(previous && strcmp(previous, source.path) == 0);
        free(previous);
        previous = goes_on ? memory_format("%s", source.path) : NULL;
        add_path(paths, source.path);
        source.path = NULL;
        virtual_source_free(&source);
        if (!goes_on)
            return;
    }
}

static void add_storage(NameList *paths, hid_t dataset)
{
    hid_t creation = H5Dget_create_plist(dataset);
    size_t mappings = 0;
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        H5Pget_virtual_count(creation, &mappings);
    for (size_t mapping = 0; mapping < mappings; mapping++)
        add_mapping(paths, dataset, creation, mapping);
    for (int index = 0; index < H5Pget_external_count(creation); index++)
        add_path(paths, raw_segment_find(dataset, creation, (unsigned)index).path);
    H5Pclose(creation);
}

static herr_t add_link(hid_t root, const char *name, const H5L_info_t *link, void *paths)
{
    if (link->type == H5L_TYPE_EXTERNAL) {
        char *value = NEW_ZEROED(char, link->u.val_size + 1);
        const char *file, *object;
        if (H5Lget_val(root, name, value, link->u.val_size, H5P_DEFAULT) >= 0 &&
            H5Lunpack_elink_val(value, link->u.val_size, NULL, &file, &object) >= 0)
            add_path(paths, find_referenced(root, file, "HDF5_EXT_PREFIX"));
        free(value);
    } else if (link->type == H5L_TYPE_HARD) {
        hid_t object = H5Oopen(root, name, H5P_DEFAULT);
        if (H5Iget_type(object) == H5I_DATASET)
            add_storage(paths, object);
        H5Oclose(object);
    }
    return 0;
}

static void add_references(NameList *paths, const char *path)
{
    struct stat status;
    Hdf5File file;
    Error ignored = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !hdf5_open(path, &file, &ignored))
        return;
    H5Lvisit(file.id, H5_INDEX_NAME, H5_ITER_NATIVE, add_link, paths);
    hdf5_close(&file);
}

void hdf5_add_sources(NameList *all, const char *start)
{
    NameList paths = {0};
    /* Not resolved: HDF5 looks for the files that it names beside a symbolic link first. */
    LIST_APPEND(&paths, memory_format("%s", start));
    for (size_t i = 0; i < paths.count; i++) {
        add_references(&paths, paths.items[i]);
        LIST_APPEND(all, paths.items[i]);
    }
    LIST_FREE(&paths);
}
