#include "io/read/input_files.h"

#include <sys/stat.h>

#include "io/read/particle_file.h"

static void add_file(InputFiles *files, const char *path, const char *name)
{
    struct stat status;
    if (path && stat(path, &status) == 0)
        LIST_APPEND(files, (InputFile){status.st_dev, status.st_ino, name});
}

InputFiles input_files_find(const InputNames *names)
{
    InputFiles files = {0};
    NameList parts = names->particles ? particle_file_paths(names->particles) : (NameList){0};
    for (size_t k = 0; k < parts.count; k++)
        add_file(&files, parts.items[k], names->particles);
    name_list_free(&parts);
    add_file(&files, names->profile, names->profile);
    add_file(&files, names->parameters, names->parameters);
    return files;
}

const char *input_files_match(const InputFiles *files, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    for (size_t k = 0; k < files->count; k++)
        if (files->items[k].device == status.st_dev && files->items[k].inode == status.st_ino)
            return files->items[k].name;
    return NULL;
}
