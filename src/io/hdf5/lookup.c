#include "io/hdf5/lookup.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "io/hdf5/attribute.h"
#include "params/number.h"

/* Whole numbers beyond this are cut to it, which is still beyond any count. */
static const double LARGEST_INTEGER = 0x1p62;

static herr_t add_member(hid_t group, const char *name, const H5L_info_t *link, void *names)
{
    (void)group, (void)link;
    LIST_APPEND((NameList *)names, memory_format("%s", name));
    return 0;
}

static herr_t add_attribute(hid_t object, const char *name, const H5A_info_t *info, void *names)
{
    (void)info;
    return add_member(object, name, NULL, names);
}

NameList hdf5_member_names(const Hdf5File *file, const char *group)
{
    NameList names = {0};
    hid_t id = H5Oopen(file->id, group, H5P_DEFAULT);
    if (!hdf5_check(file, id, group))
        return names;
    if (H5Iget_type(id) == H5I_GROUP)
        hdf5_check(file, H5Literate(id, H5_INDEX_NAME, H5_ITER_INC, NULL, add_member, &names),
                   group);
    H5Oclose(id);
    return names;
}

NameList hdf5_attribute_names(const Hdf5File *file, const char *object)
{
    NameList names = {0};
    /* In any other order, HDF5 1.10 builds a table first, and crashes if the file is damaged. */
    hdf5_check(file,
               H5Aiterate_by_name(file->id, object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL,
                                  add_attribute, &names, H5P_DEFAULT),
               object);
    return names;
}

static const char *skip_punctuation(const char *text)
{
    while (*text && strchr(" _-", *text))
        text++;
    return text;
}

static bool are_alike(const char *one, const char *other)
{
    for (;; one++, other++) {
        one = skip_punctuation(one);
        other = skip_punctuation(other);
        if (tolower((unsigned char)*one) != tolower((unsigned char)*other))
            return false;
        if (!*one)
            return true;
    }
}

const char *hdf5_match(const NameList *names, const char *name)
{
    const char *match = NULL;
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0)
            return names->items[i];
        if (!match && are_alike(names->items[i], name))
            match = names->items[i];
    }
    return match;
}

static void refuse_link(const Hdf5File *file, const char *path, const H5L_info_t *link)
{
    char *value = NEW_ZEROED(char, link->u.val_size + 1);
    const char *other_file = "this file", *target = value;
    H5Lget_val(file->id, path, value, link->u.val_size, H5P_DEFAULT);
    if (link->type == H5L_TYPE_EXTERNAL)
        H5Lunpack_elink_val(value, link->u.val_size, NULL, &other_file, &target);
    error_set(file->error, STATUS_BAD_INPUT,
              "%s: %s is a link to %s in %s, which is missing or cannot be opened", file->path,
              path, target, other_file);
    free(value);
}

static bool can_open(const Hdf5File *file, const char *path)
{
    H5L_info_t link = {.type = H5L_TYPE_HARD};
    H5Lget_info(file->id, path, &link, H5P_DEFAULT);
    hid_t object = H5Oopen(file->id, path, H5P_DEFAULT);
    if (object >= 0)
        H5Oclose(object);
    else if (link.type == H5L_TYPE_HARD)
        hdf5_check(file, object, path);
    else
        refuse_link(file, path, &link);
    return object >= 0;
}

/* `group` is exact, and NULL for the root. */
static char *find_member(const Hdf5File *file, const char *group, const char *name)
{
    NameList members = hdf5_member_names(file, group ? group : "/");
    const char *match = hdf5_match(&members, name);
    char *path =
        match ? memory_format("%s%s%s", group ? group : "", group ? "/" : "", match) : NULL;
    name_list_free(&members);
    if (path && can_open(file, path))
        return path;
    free(path);
    return NULL;
}

char *hdf5_find(const Hdf5File *file, const char *path)
{
    char *found = NULL;
    do {
        size_t length = strcspn(path, "/");
        char *name = memory_format("%.*s", (int)length, path);
        char *member = find_member(file, found, name);
        free(name);
        free(found);
        found = member;
        path += length + strspn(path + length, "/");
    } while (found && *path);
    return found;
}

bool hdf5_finds(const Hdf5File *file, const char *path)
{
    char *found = hdf5_find(file, path);
    bool is_there = found != NULL;
    free(found);
    return is_there;
}

/* The exact names. `name` is NULL if there is no such attribute. */
typedef struct {
    char *object, *name;
} Attribute;

static Attribute find_attribute(const Hdf5File *file, const char *object, const char *name)
{
    Attribute attribute = {hdf5_find(file, object), NULL};
    if (!attribute.object)
        return attribute;
    NameList names = hdf5_attribute_names(file, attribute.object);
    const char *match = hdf5_match(&names, name);
    attribute.name = match ? memory_format("%s", match) : NULL;
    name_list_free(&names);
    return attribute;
}

static void attribute_free(Attribute *attribute)
{
    free(attribute->object);
    free(attribute->name);
}

bool hdf5_states(const Hdf5File *file, const char *object, const char *name)
{
    Attribute attribute = find_attribute(file, object, name);
    bool is_there = attribute.name != NULL;
    attribute_free(&attribute);
    return is_there;
}

char *hdf5_stated_text(const Hdf5File *file, const char *object, const char *name)
{
    Attribute attribute = find_attribute(file, object, name);
    char *text = attribute.name ? hdf5_get_text(file, attribute.object, attribute.name) : NULL;
    attribute_free(&attribute);
    return text;
}

/* Takes "1.5", "5/3" and lists such as "[1, 2, 3]". A comma needs a blank or brackets to count as
 * a separator, because "1,5" may be one number. Changes `text`. */
static bool parse_numbers(char *text, size_t capacity, double *values, size_t *count)
{
    const char *separators = strpbrk(text, "[(") || strstr(text, ", ") ? " \t\n[]()," : " \t\n";
    char *rest = NULL;
    for (char *word = strtok_r(text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest)) {
        double value;
        if (!number_parse_real(word, &value))
            return false;
        if (*count < capacity)
            values[*count] = value;
        ++*count;
    }
    return true;
}

static bool is_empty(const Hdf5File *file, const Attribute *attribute)
{
    hid_t id =
        H5Aopen_by_name(file->id, attribute->object, attribute->name, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Aget_space(id);
    bool empty = H5Sget_simple_extent_npoints(space) == 0;
    H5Sclose(space);
    H5Aclose(id);
    return empty;
}

static size_t read_numbers(const Hdf5File *file, const Attribute *attribute, size_t capacity,
                           double *values)
{
    const char *object = attribute->object, *name = attribute->name;
    size_t count = hdf5_get(file, object, name, H5T_NATIVE_DOUBLE, capacity, values);
    if (count > 0 || is_empty(file, attribute))
        return count;
    char *text = hdf5_get_text(file, object, name);
    if (!text || !parse_numbers(text, capacity, values, &count))
        error_set(file->error, STATUS_BAD_INPUT, "%s: the attribute %s/%s is not a number",
                  file->path, object, name);
    free(text);
    return count;
}

size_t hdf5_stated_numbers(const Hdf5File *file, const char *object, const char *name,
                           size_t capacity, double *values)
{
    Attribute attribute = find_attribute(file, object, name);
    size_t count = attribute.name ? read_numbers(file, &attribute, capacity, values) : 0;
    attribute_free(&attribute);
    return count;
}

double hdf5_stated(const Hdf5File *file, const char *object, const char *name, double fallback)
{
    hdf5_stated_numbers(file, object, name, 1, &fallback);
    return fallback;
}

size_t hdf5_stated_integers(const Hdf5File *file, const char *object, const char *name,
                            size_t capacity, int64_t *values)
{
    double *numbers = NEW_ZEROED(double, capacity);
    size_t count = hdf5_stated_numbers(file, object, name, capacity, numbers);
    for (size_t i = 0; i < MIN(count, capacity); i++) {
        if (numbers[i] == floor(numbers[i]))
            values[i] = (int64_t)fmax(-LARGEST_INTEGER, fmin(numbers[i], LARGEST_INTEGER));
        else
            error_set(file->error, STATUS_BAD_INPUT, "%s: %s/%s is %g, not a whole number",
                      file->path, object, name, numbers[i]);
    }
    free(numbers);
    return count;
}

int64_t hdf5_stated_integer(const Hdf5File *file, const char *object, const char *name,
                            int64_t fallback)
{
    hdf5_stated_integers(file, object, name, 1, &fallback);
    return fallback;
}
