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

typedef struct {
    MPI_Comm comm;
    const Analysis *analysis;
    const Arguments *arguments;
    const char *input;
    char *output;
    Params params;
} Task;

/* In the working directory: snapshot_0003.hdf5 gives groups_0003.hdf5, and box.dat groups_box.hdf5.
 */
static char *usual_output(const Analysis *analysis, const char *input)
{
    const char *name = basename(input), *dot = strrchr(name, '.'), *prefix = "snapshot_";
    name += strncmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    return memory_format("%s_%.*s.%s", analysis->stem, length, name, analysis->extension);
}

static bool check_output(const Task *task, Error *error)
{
    if (!output_guard(task->comm, task->output, false, &(InputNames){.particles = task->input},
                      error))
        return false;
    if (comm_rank(task->comm) == 0 && !task->arguments->overwrite &&
        access(task->output, F_OK) == 0)
        error_set(error, STATUS_BAD_INPUT, "%s exists; give --overwrite to replace it",
                  task->output);
    return error_agree(task->comm, error);
}

static bool is_own_key(const Task *task, const ParamRow *row)
{
    return fnmatch(task->analysis->keys, row->key, 0) == 0;
}

static bool apply_assignments(Task *task, Error *error)
{
    for (size_t k = 0; k < task->arguments->assignment_count; k++)
        if (!params_override(&task->params, task->arguments->assignments[k], error))
            return false;
    FOR_EACH_ROW (row, &parameter_table)
        if (params_is_given(&task->params, row->key) && !is_own_key(task, row))
            return params_refuse(&task->params, row->key, error,
                                 "%s means nothing to this command, which takes only %s", row->key,
                                 task->analysis->keys);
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
static void follow_run(Task *task)
{
    char *text = comm_share_text(
        task->comm, comm_rank(task->comm) == 0 ? recorded_parameters(task->input) : NULL);
    Params recorded;
    params_init(&recorded);
    Error ignored = {0};
    params_parse(&recorded, text, strlen(text), task->input, &ignored);
    FOR_EACH_ROW (row, &parameter_table) {
        bool counts = is_own_key(task, row) && params_has(&recorded, row->key);
        char *value = counts ? params_value_text(&recorded, row) : NULL;
        if (value)
            params_suggest(&task->params, row->key, "%s", value);
        free(value);
    }
    params_free(&recorded);
    free(text);
}

static bool convert_units(Task *task, const SetHeader *header, Error *error)
{
    Params *params = &task->params;
    if (!params_needs_units(params, "output"))
        return true;
    if (!header->has_units || header->units_are_assumed)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s states no units, so give lengths as plain numbers in its own",
                         task->input);
    params_suggest(params, "units.length", "%.17g", header->units.length);
    params_suggest(params, "units.mass", "%.17g", header->units.mass);
    params_suggest(params, "units.time", "%.17g", header->units.time);
    return params_convert(params, true, error);
}

/* Reads no particles, so that a large file is refused at once. */
static bool check_input(Task *task, Error *error)
{
    SetHeader header;
    int64_t counts[PARTICLE_TYPES];
    if (!initial_conditions_describe(task->comm, task->input, false, &header, counts, NULL,
                                     error) ||
        !convert_units(task, &header, error))
        return false;
    follow_run(task);
    char *obstacle =
        task->analysis->obstacle(&task->params, &header, counts, comm_size(task->comm));
    if (obstacle)
        error_set(error, STATUS_BAD_INPUT, "%s: %s", task->input, obstacle);
    free(obstacle);
    return error->status == STATUS_OK;
}

static bool carry_out(const Task *task, Error *error)
{
    ParticleSet set;
    if (!initial_conditions_read(task->comm, task->input, false, NULL, &set, error))
        return false;
    Span span;
    ParticleView view = particle_set_view(task->comm, &set, &span);
    Matter matter =
        matter_gather(task->comm, &set.header, &view, (size_t)task->params.parallel.message_bytes);
    particle_set_free(&set);
    char *result =
        task->analysis->write(task->output, &task->params, &matter, (PlaceInRun){0}, error);
    matter_free(&matter);
    if (result)
        log_info(task->comm, "Wrote %s: %s", task->output, result);
    free(result);
    return error->status == STATUS_OK;
}

static bool analyze(MPI_Comm comm, const Analysis *analysis, const Arguments *arguments,
                    Error *error)
{
    const char *input = arguments->operands[0], *output = arguments->operands[1];
    Task task = {.comm = comm,
                 .analysis = analysis,
                 .arguments = arguments,
                 .input = input,
                 .output = output ? memory_format("%s", output) : usual_output(analysis, input)};
    params_init(&task.params);
    bool ok = apply_assignments(&task, error) && check_input(&task, error) &&
              check_output(&task, error) && carry_out(&task, error);
    params_free(&task.params);
    free(task.output);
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
