#include "job/analyses.h"

#include "base/log.h"
#include "engine/view.h"
#include "job/clearance.h"
#include "params/read.h"

bool analyses_check(const Params *params, const Setup *setup, int ranks, Error *error)
{
    for (const Analysis *analysis = analyses; analysis < analyses + ANALYSIS_COUNT; analysis++) {
        char *obstacle = analysis->is_wanted(params)
                             ? analysis->obstacle(params, &setup->header, setup->counts, ranks)
                             : NULL;
        char *key = memory_format("output.%s", analysis->stem);
        if (obstacle)
            params_refuse(params, key, error, "%s", obstacle);
        free(key);
        free(obstacle);
    }
    return error->status == STATUS_OK;
}

static void write_one(const Analysis *analysis, Directory *directory, const RunTraits *run,
                      int64_t number, Matter *matter, Error *error)
{
    MPI_Comm comm = matter->exchange.comm;
    double start = MPI_Wtime();
    char *name = analysis_name(analysis, number), *path = directory_path(directory, name);
    if (comm_rank(comm) == 0)
        clearance_make_way_for_analysis(directory, run, analysis, name, error);
    const PlaceInRun place = {name, run->identity};
    char *result =
        error_agree(comm, error) ? analysis->write(path, run->params, matter, place, error) : NULL;
    if (result)
        log_info(comm, "Wrote %s in %.4g s: %s", name, MPI_Wtime() - start, result);
    free(result);
    free(path);
    free(name);
}

bool analyses_write(Directory *directory, const Simulation *sim, int64_t number, uint64_t identity,
                    Error *error)
{
    const RunTraits run = {sim->params, true, identity};
    bool any = false;
    for (size_t k = 0; k < ANALYSIS_COUNT; k++)
        any |= analyses[k].is_wanted(sim->params);
    if (!any)
        return true;
    SetHeader header = sim->header;
    header.time = simulation_time(sim);
    ParticleView view = simulation_view(sim);
    Matter matter =
        matter_gather(sim->comm, &header, &view, (size_t)sim->params->parallel.message_bytes);
    for (size_t k = 0; k < ANALYSIS_COUNT && error->status == STATUS_OK; k++)
        if (analyses[k].is_wanted(sim->params))
            write_one(&analyses[k], directory, &run, number, &matter, error);
    matter_free(&matter);
    return error->status == STATUS_OK;
}
