/* `power` and `groups`. */
#include <fnmatch.h>

#include "analysis/analysis.h"
#include "base/log.h"
#include "cli/command.h"
#include "cli/info.h"
#include "cli/output_guard.h"
#include "io/read/initial_conditions.h"
#include "params/convert.h"
#include "params/read.h"
#include "params/row.h"
#include "params/write.h"
#include "particles/particle_view.h"
#include "physics/cosmology/settings.h"
#include "setup/cosmological_file.h"

#define CONVENTION_KEY "initial_conditions.convention"

typedef struct {
    MPI_Comm comm;
    const Analysis *analysis;
    const Arguments *arguments;
    const char *input;
    char *output;
    Params params;
    SetHeader header; /* of the input, as a run would take it */
} Request;

/* In the working directory: snapshot_0003.hdf5 gives groups_0003.hdf5, and box.dat groups_box.hdf5.
 */
static char *usual_output(const Analysis *analysis, const char *input)
{
    const char *name = basename(input), *dot = strrchr(name, '.'), *prefix = "snapshot_";
    name += strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    return memory_format("%s_%.*s.%s", analysis->stem, length, name, analysis->extension);
}

static bool check_output(const Request *request, Error *error)
{
    if (!output_guard(request->comm, request->output, false,
                      &(InputNames){.particles = request->input}, error))
        return false;
    if (comm_rank(request->comm) == 0 && !request->arguments->overwrite)
        output_check_absent(request->output, error);
    return error_agree(request->comm, error);
}

static bool is_own_key(const Request *request, const ParamRow *row)
{
    return fnmatch(request->analysis->keys, row->key, 0) == 0;
}

static bool apply_assignments(Request *request, Error *error)
{
    for (size_t k = 0; k < request->arguments->assignment_count; k++)
        if (!params_override(&request->params, request->arguments->assignments[k], error))
            return false;
    FOR_EACH_ROW (row, &parameter_table)
        if (params_is_given(&request->params, row->key) && !is_own_key(request, row) &&
            row != row_named("box.size") && row != row_named(CONVENTION_KEY))
            return params_refuse(&request->params, row->key, error,
                                 "%s means nothing to this command, which takes only %s, box.size "
                                 "and " CONVENTION_KEY,
                                 row->key, request->analysis->keys);
    return true;
}

/* So that a snapshot gives what its run has written beside it. */
static void follow_run(Request *request)
{
    char *text = comm_rank(request->comm) == 0 ? info_recorded_parameters(request->input) : NULL;
    text = comm_share_text(request->comm, text ? text : memory_format("%s", ""));
    Params recorded;
    params_init(&recorded);
    Error ignored = {0};
    params_parse(&recorded, text, strlen(text), request->input, &ignored);
    FOR_EACH_ROW (row, &parameter_table) {
        bool counts = is_own_key(request, row) && params_has(&recorded, row->key);
        char *value = counts ? params_value_text(&recorded, row) : NULL;
        if (value)
            params_suggest(&request->params, row->key, "%s", value);
        free(value);
    }
    params_free(&recorded);
    free(text);
}

static bool follow_cosmology(Request *request, Error *error)
{
    Params *params = &request->params;
    SetHeader *header = &request->header;
    const ComovingPowers *powers = &header->convention.powers;
    if (!header->cosmological)
        return true;
    if (header->convention.code == CONVENTION_UNKNOWN && !params_has(params, CONVENTION_KEY))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, but does not say what its numbers mean; set %s to "
                         "gadget or swift",
                         request->input, CONVENTION_KEY);
    if (!(header->time > 0) || isnan(powers->position + powers->velocity))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, but its scale factor (%g) or the powers of it that "
                         "its datasets state are unusable",
                         request->input, header->time);
    params_suggest(params, "cosmology.enabled", "true");
    CosmologySettings *settings = params_settings(params, &cosmology_keys);
    params->units.hubble = header->cosmology.hubble;
    settings->universe.hubble = header->cosmology.hubble > 0 ? header->cosmology.hubble : NAN;
    *header = setup_comoving_source(params, *header);
    /* Units over an h that the file does not state. */
    header->has_units &= !isnan(header->units.length);
    return true;
}

static bool convert_units(Request *request, Error *error)
{
    Params *params = &request->params;
    const SetHeader *header = &request->header;
    if (!params_needs_units(params, "output") && !params_needs_units(params, "box"))
        return true;
    if (!header->has_units || header->units_are_assumed)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s states no units, so give lengths as plain numbers in its own",
                         request->input);
    params_suggest(params, "units.length", "%.17g", header->units.length);
    params_suggest(params, "units.mass", "%.17g", header->units.mass);
    params_suggest(params, "units.time", "%.17g", header->units.time);
    return params_convert(params, true, error);
}

static void follow_box(Request *request)
{
    for (int axis = 0; axis < 3; axis++)
        if (!isnan(request->params.box.size[axis])) {
            request->header.box_size[axis] = request->params.box.size[axis];
            request->header.periodic[axis] = true;
        }
}

/* Reads no particles, so that a large file is refused at once. */
static bool check_input(Request *request, Error *error)
{
    int64_t counts[PARTICLE_TYPES];
    if (!initial_conditions_describe(request->comm, request->input, false, &request->header, counts,
                                     NULL, error) ||
        !follow_cosmology(request, error) || !convert_units(request, error))
        return false;
    follow_box(request);
    follow_run(request);
    if (request->header.cosmological && !matter_wraps_on_all_axes(&request->header))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, but states no periodic box; give --set box.size=SIDE",
                         request->input);
    char *obstacle = request->analysis->obstacle(&request->params, &request->header, counts,
                                                 comm_size(request->comm));
    if (obstacle)
        error_set(error, STATUS_BAD_INPUT, "%s: %s", request->input, obstacle);
    free(obstacle);
    return error->status == STATUS_OK;
}

static bool carry_out(const Request *request, Error *error)
{
    ParticleSet set;
    if (!initial_conditions_read_matter(request->comm, request->input, &set, error))
        return false;
    set.header = request->header;
    setup_apply_scale_factor(&request->params, &set);
    Span span;
    ParticleView view = particle_set_view(request->comm, &set, &span);
    Matter matter = matter_gather(request->comm, &set.header, &view,
                                  (size_t)request->params.parallel.message_bytes);
    particle_set_free(&set);
    char *result = request->analysis->write(request->output, &request->params, &matter,
                                            (PlaceInRun){0}, error);
    matter_free(&matter);
    if (result)
        log_info(request->comm, "Wrote %s: %s", request->output, result);
    free(result);
    return error->status == STATUS_OK;
}

static bool analyze(MPI_Comm comm, const Analysis *analysis, const Arguments *arguments,
                    Error *error)
{
    const char *input = arguments->operands[0], *output = arguments->operands[1];
    Request request = {.comm = comm,
                       .analysis = analysis,
                       .arguments = arguments,
                       .input = input,
                       .output =
                           output ? memory_format("%s", output) : usual_output(analysis, input)};
    params_init(&request.params);
    bool ok = apply_assignments(&request, error) && check_input(&request, error) &&
              check_output(&request, error) && carry_out(&request, error);
    params_free(&request.params);
    free(request.output);
    return ok;
}

bool command_power(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    return analyze(comm, &analyses[ANALYSIS_POWER_SPECTRUM], arguments, error);
}

bool command_groups(MPI_Comm comm, const Arguments *arguments, Error *error)
{
    return analyze(comm, &analyses[ANALYSIS_GROUPS], arguments, error);
}
