/* Fills Params from a YAML file and the command line. Only calls that take a `comm` need MPI. */
#ifndef ASPHODEL_PARAMS_READ_H
#define ASPHODEL_PARAMS_READ_H

#include "base/error.h"
#include "params/measure.h"

/* Sets every key to its default. From here on, `params` must stay where it is. */
void params_init(Params *params);
void params_free(Params *params);

/* Collective. The first rank reads the file and all parse it, into initialized `params`. */
bool params_load(MPI_Comm comm, Params *params, const char *path, Error *error);

/* Collective. Only reads it: `length` bytes, which the caller frees. NULL on error. */
char *params_read_text(MPI_Comm comm, const char *path, size_t *length, Error *error);

/* `path` names the text in messages, and paths in it are relative to that file. */
bool params_parse(Params *params, const char *text, size_t length, const char *path, Error *error);

/* Applies "section.key=value" from the command line. It replaces that key's value from the file,
 * and drops the keys that it excludes or that exclude it. */
bool params_override(Params *params, const char *assignment, Error *error);

/* Sets a value (YAML, formatted like printf) unless the key, or one that excludes it, has one from
 * the user or from an earlier suggestion. For a problem's defaults and for derived values. */
PRINTF_LIKE(3) void params_suggest(Params *params, const char *key, const char *format, ...);

/* Gives `key` a value (YAML) in place of `rival`, which excludes it. It counts as given where the
 * rival was. */
void params_replace(Params *params, const char *rival, const char *key, const char *text);

/* Whether the key has a value from the user or from a suggestion. */
bool params_has(const Params *params, const char *key);
/* Whether that value is the user's. */
bool params_is_given(const Params *params, const char *key);
/* How many values it was given. One value for a whole array counts for each element. */
size_t params_length(const Params *params, const char *key);

/* The values that were given with a unit; see params/convert.h. */
const MeasuredList *params_measured(const Params *params);

/* The parameter file that was read, or NULL. */
const char *params_file(const Params *params);

/* Fails if a required key has no value. */
bool params_check_required(const Params *params, Error *error);

/* Sets a bad-input error that starts with where the key was given, such as "run.yml:12: ", or
 * with the file alone if it was not. Returns false. */
PRINTF_LIKE(4)
bool params_refuse(const Params *params, const char *key, Error *error, const char *format, ...);

/* A warning that starts likewise. Only the first rank of `comm` prints it. */
PRINTF_LIKE(4)
void params_warn(MPI_Comm comm, const Params *params, const char *key, const char *format, ...);

/* Refuses `list`, the reals of `key`, unless each is above the last. */
bool params_check_ascending(const Params *params, const char *key, const ParamList *list,
                            Error *error);

#endif
