/* Finds what people's scripts and other codes have put into an HDF5 file. Nothing is collective.
 *
 * A name matches whatever its letter case and punctuation, unless an exact match exists. What is
 * there but cannot be read, such as a dead link, sets the file's error and never passes for absent.
 */
#ifndef ASPHODEL_IO_HDF5_LOOKUP_H
#define ASPHODEL_IO_HDF5_LOOKUP_H

#include "io/hdf5/file.h"
#include "io/name_list.h"

/* `group` and `object` are exact paths. */
NameList hdf5_member_names(const Hdf5File *file, const char *group);
NameList hdf5_attribute_names(const Hdf5File *file, const char *object);

/* The member of `names` that `name` stands for, or NULL. */
const char *hdf5_match(const NameList *names, const char *name);

/* The exact path of an object that can be opened, for the caller to free; NULL if there is none. */
char *hdf5_find(const Hdf5File *file, const char *path);
bool hdf5_finds(const Hdf5File *file, const char *path);

/* Whether `object` has this attribute, of any value. */
bool hdf5_states(const Hdf5File *file, const char *object, const char *name);

/* Stores the attribute's first `capacity` numbers, which may be written as text, and returns how
 * many it has: 0 if it is absent or empty. */
size_t hdf5_stated_numbers(const Hdf5File *file, const char *object, const char *name,
                           size_t capacity, double *values);
/* The first number, or `fallback` if there is none. */
double hdf5_stated(const Hdf5File *file, const char *object, const char *name, double fallback);
/* The same for a count or a flag, which has to be whole. */
int64_t hdf5_stated_integer(const Hdf5File *file, const char *object, const char *name,
                            int64_t fallback);
/* As hdf5_stated_numbers, for numbers that have to be whole. */
size_t hdf5_stated_integers(const Hdf5File *file, const char *object, const char *name,
                            size_t capacity, int64_t *values);
/* For the caller to free; NULL if the attribute is absent or no single string. */
char *hdf5_stated_text(const Hdf5File *file, const char *object, const char *name);

#endif
