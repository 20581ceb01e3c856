/* Any text is either refused in one line, or accepted and written in a form that reads back the
 * same. Its first line is also tried as a --set. */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "params/read.h"
#include "params/write.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const Params *params)
{
    char *first = params_to_yaml(params);
    Params copy;
    params_init(&copy);
    Error error = {0};
    bool parsed = params_parse(&copy, first, strlen(first), "/copy.yml", &error);
    assert(parsed);
    char *second = params_to_yaml(&copy);
    assert(strcmp(first, second) == 0);
    free(first);
    free(second);
    params_free(&copy);
}

static void check_outcome(bool accepted, const Params *params, const Error *error)
{
    assert(error->status == (accepted ? STATUS_OK : STATUS_BAD_INPUT));
    assert(!strchr(error->message, '\n'));
    if (accepted)
        check_round_trip(params);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Between them, these two modules have every type of value. */
    if (parameter_table.count == 0)
        params_register((const ParamTable *[]){&sph_keys, &gravity_keys, &cosmology_keys}, 3);
    const char *text = (const char *)data;
    Params params;
    params_init(&params);
    Error error = {0};
    check_outcome(params_parse(&params, text, size, "/fuzz.yml", &error), &params, &error);
    params_free(&params);

    const char *line_end = memchr(text, '\n', size);
    char *assignment = strndup(text, line_end ? (size_t)(line_end - text) : size);
    params_init(&params);
    error = (Error){0};
    check_outcome(params_override(&params, assignment, &error), &params, &error);
    params_free(&params);
    free(assignment);
    return 0;
}
