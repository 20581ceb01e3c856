/* `power` and `groups`. */
#include <fnmatch.h>
#include <unistd.h>

#include "analysis/analysis.h"
#include "base/log.h"
#include "cli/command.h"
#include "cli/output_guard.h"
#include "io/hdf5/attribute.h"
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
} Inquiry;

/* In the working directory: snapshot_0003.hdf5 gives groups_0003.hdf5, and box.dat groups_box.hdf5.
 */
static char *usual_output(const Analysis *analysis, const char *input)
{
    const char *name = basename(input), *dot = strrchr(name, '.'), *prefix = "snapshot_";
    name += strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    return memory_format("%s_%.*s.%s", analysis->stem, length, name, analysis->extension);
}

static bool check_output(const Inquiry *inquiry, Error *error)
{
    if (!output_guard(inquiry->comm, inquiry->output, false,
                      &(InputNames){.particles = inquiry->input}, error))
        return false;
    if (comm_rank(inquiry->comm) == 0 && !inquiry->arguments->overwrite &&
        access(inquiry->output, F_OK) == 0)
        error_set(error, STATUS_BAD_INPUT, "%s exists; give --overwrite to replace it",
                  inquiry->output);
    return error_agree(inquiry->comm, error);
}

static bool is_own_key(const Inquiry *inquiry, const ParamRow *row)
{
    return fnmatch(inquiry->analysis->keys, row->key, 0) == 0;
}

static bool apply_assignments(Inquiry *inquiry, Error *error)
{
    for (size_t k = 0; k < inquiry->arguments->assignment_count; k++)
        if (!params_override(&inquiry->params, inquiry->arguments->assignments[k], error))
            return false;
    FOR_EACH_ROW (row, &parameter_table)
        if (params_is_given(&inquiry->params, row->key) && !is_own_key(inquiry, row) &&
            row != row_named("box.size") && row != row_named(CONVENTION_KEY))
            return params_refuse(&inquiry->params, row->key, error,
                                 "%s means nothing to this command, which takes only %s, box.size "
                                 "and " CONVENTION_KEY,
                                 row->key, inquiry->analysis->keys);
    return true;
}

/* Empty unless the file is a snapshot of a run. */
static char *recorded_parameters(const char *path)
{
    Error ignored = {0};
    Hdf5File file;
    char *text =
        hdf5_open(path, &file, &ignored) ? hdf5_get_text(&file, "Asphodel", "Parameters") : NULL;
    hdf5_close(&file);
    return text ? text : memory_format("%s", "");
}

/* So that a snapshot gives what its run has written beside it. */
static void follow_run(Inquiry *inquiry)
{
    char *text = comm_share_text(
        inquiry->comm, comm_rank(inquiry->comm) == 0 ? recorded_parameters(inquiry->input) : NULL);
    Params recorded;
    params_init(&recorded);
    Error ignored = {0};
    params_parse(&recorded, text, strlen(text), inquiry->input, &ignored);
    FOR_EACH_ROW (row, &parameter_table) {
        bool counts = is_own_key(inquiry, row) && params_has(&recorded, row->key);
        char *value = counts ? params_value_text(&recorded, row) : NULL;
        if (value)
            params_suggest(&inquiry->params, row->key, "%s", value);
        free(value);
    }
    params_free(&recorded);
    free(text);
}

static bool follow_cosmology(Inquiry *inquiry, Error *error)
{
    Params *params = &inquiry->params;
    SetHeader *header = &inquiry->header;
    const ComovingPowers *powers = &header->convention.powers;
    if (!header->cosmological)
        return true;
    if (header->convention.code == CONVENTION_UNKNOWN && !params_has(params, CONVENTION_KEY))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, but does not say what its numbers mean; set %s to "
                         "gadget or swift",
                         inquiry->input, CONVENTION_KEY);
    if (!(header->time > 0) || isnan(powers->position + powers->velocity))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, but its scale factor (%g) or the powers of it that "
                         "its datasets state are unusable",
                         inquiry->input, header->time);
    params_suggest(params, "cosmology.enabled", "true");
    CosmologySettings *settings = params_settings(params, &cosmology_keys);
    params->units.hubble = header->cosmology.hubble;
    settings->universe.hubble = header->cosmology.hubble > 0 ? header->cosmology.hubble : NAN;
    *header = setup_comoving_source(params, *header);
    /* Units over an h that the file does not state. */
    header->has_units &= !isnan(header->units.length);
    return true;
}

static bool convert_units(Inquiry *inquiry, Error *error)
{
    Params *params = &inquiry->params;
    const SetHeader *header = &inquiry->header;
    if (!params_needs_units(params, "output") && !params_needs_units(params, "box"))
        return true;
    if (!header->has_units || header->units_are_assumed)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s states no units, so give lengths as plain numbers in its own",
                         inquiry->input);
    params_suggest(params, "units.length", "%.17g", header->units.length);
    params_suggest(params, "units.mass", "%.17g", header->units.mass);
    params_suggest(params, "units.time", "%.17g", header->units.time);
    return params_convert(params, true, error);
}

static void follow_box(Inquiry *inquiry)
{
    for (int axis = 0; axis < 3; axis++)
        if (!isnan(inquiry->params.box.size[axis])) {
            inquiry->header.box_size[axis] = inquiry->params.box.size[axis];
            inquiry->header.periodic[axis] = true;
        }
}

/* Reads no particles, so that a large file is refused at once. */
static bool check_input(Inquiry *inquiry, Error *error)
{
    int64_t counts[PARTICLE_TYPES];
    if (!initial_conditions_describe(inquiry->comm, inquiry->input, false, &inquiry->header, counts,
                                     NULL, error) ||
        !follow_cosmology(inquiry, error) || !convert_units(inquiry, error))
        return false;
    follow_box(inquiry);
    follow_run(inquiry);
    if (inquiry->header.cosmological && !matter_wraps_on_all_axes(&inquiry->header))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is cosmological, but states no periodic box; give --set box.size=SIDE",
                         inquiry->input);
    char *obstacle = inquiry->analysis->obstacle(&inquiry->params, &inquiry->header, counts,
                                                 comm_size(inquiry->comm));
    if (obstacle)
        error_set(error, STATUS_BAD_INPUT, "%s: %s", inquiry->input, obstacle);
    free(obstacle);
    return error->status == STATUS_OK;
}

static bool carry_out(const Inquiry *inquiry, Error *error)
{
    ParticleSet set;
    if (!initial_conditions_read_matter(inquiry->comm, inquiry->input, &set, error))
        return false;
    set.header = inquiry->header;
    setup_apply_scale_factor(&inquiry->params, &set);
    Span span;
    ParticleView view = particle_set_view(inquiry->comm, &set, &span);
    Matter matter = matter_gather(inquiry->comm, &set.header, &view,
                                  (size_t)inquiry->params.parallel.message_bytes);
    particle_set_free(&set);
    char *result = inquiry->analysis->write(inquiry->output, &inquiry->params, &matter,
                                            (PlaceInRun){0}, error);
    matter_free(&matter);
    if (result)
        log_info(inquiry->comm, "Wrote %s: %s", inquiry->output, result);
    free(result);
    return error->status == STATUS_OK;
}

static bool analyze(MPI_Comm comm, const Analysis *analysis, const Arguments *arguments,
                    Error *error)
{
    const char *input = arguments->operands[0], *output = arguments->operands[1];
    Inquiry inquiry = {.comm = comm,
                       .analysis = analysis,
                       .arguments = arguments,
                       .input = input,
                       .output =
                           output ? memory_format("%s", output) : usual_output(analysis, input)};
    params_init(&inquiry.params);
    bool ok = apply_assignments(&inquiry, error) && check_input(&inquiry, error) &&
              check_output(&inquiry, error) && carry_out(&inquiry, error);
    params_free(&inquiry.params);
    free(inquiry.output);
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
