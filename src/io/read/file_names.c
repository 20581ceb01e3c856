#include "io/read/file_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

enum { MOST_FILES = 65536 };

const char *hdf5_suffix(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcmp(dot, ".hdf5") == 0 || strcmp(dot, ".h5") == 0) ? dot : strchr(path, '\0');
}

static char *find_file(const char *path)
{
    const char *suffix = hdf5_suffix(path);
    const char *const endings[][2] = {{"", suffix}, {".0", suffix}, {".0", ".hdf5"}, {"", ".hdf5"}};
    for (size_t e = 0; e < COUNT_OF(endings); e++) {
        char *name =
            memory_format("%.*s%s%s", (int)(suffix - path), path, endings[e][0], endings[e][1]);
        if (access(name, F_OK) == 0)
            return name;
        free(name);
    }
    return memory_format("%s", path);
}

FileNames file_names_find(const char *name)
{
    char *named = find_file(name);
    return (FileNames){.named = named, .suffix = hdf5_suffix(named), .count = 1};
}

void file_names_free(FileNames *names)
{
    free(names->prefix);
    free(names->named);
}

bool file_names_number(FileNames *names, const FilePart *named, Error *error)
{
    const char *digits = names->suffix;
    while (digits > names->named && isdigit((unsigned char)digits[-1]))
        digits--;
    bool numbered = digits < names->suffix && digits > names->named && digits[-1] == '.';
    if (named->file_count <= 1 || (!numbered && named->is_whole))
        return true;
    if (!numbered || named->file_count > MOST_FILES)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s: its header says that it is one of %" PRId64 " files; a set has up to "
                         "%d, named like NAME.0%s and NAME.1%s",
                         names->named, named->file_count, MOST_FILES, names->suffix, names->suffix);
    names->prefix = memory_format("%.*s", (int)(digits - names->named), names->named);
    names->count = named->file_count;
    return true;
}

char *file_names_path(const FileNames *names, int64_t index)
{
    if (!names->prefix)
        return memory_format("%s", names->named);
    return memory_format("%s%" PRId64 "%s", names->prefix, index, names->suffix);
}
