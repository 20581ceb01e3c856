#include "analysis/analysis.h"

#include <inttypes.h>

#include "analysis/catalog_file.h"
#include "analysis/spectrum_file.h"

/* About the default mesh of as many particles as a rank can hold. */
static const double MOST_CELLS_PER_RANK = 0x1p30;

static bool wants_power_spectrum(const Params *params)
{
    return params->output.power_spectrum;
}

static char *power_spectrum_obstacle(const Params *params, const SetHeader *header,
                                     const int64_t counts[PARTICLE_TYPES], int ranks)
{
    if (header->dimension != 3 || !matter_wraps_on_all_axes(header))
        return memory_format("a power spectrum needs a box that is periodic on three axes");
    int mesh[3];
    power_spectrum_mesh(header->box_size, counts, params->output.power_spectrum_mesh, mesh);
    double least = ceil((double)mesh[0] * mesh[1] * mesh[2] / MOST_CELLS_PER_RANK);
    if (ranks >= least)
        return NULL;
    return memory_format("the power spectrum's mesh of %d x %d x %d cells needs at least %.0f "
                         "ranks; use more, or a smaller output.power_spectrum_mesh",
                         mesh[0], mesh[1], mesh[2], least);
}

static char *write_power_spectrum(const char *path, const Params *params, Matter *matter,
                                  PlaceInRun place, Error *error)
{
    int mesh[3];
    power_spectrum_mesh(matter->period, matter->counts, params->output.power_spectrum_mesh, mesh);
    PowerSpectrum spectrum = power_spectrum_measure(matter, mesh);
    bool written = spectrum_file_write(path, matter, &spectrum, place, error);
    free(spectrum.bins);
    return written ? memory_format("a mesh of %d x %d x %d", mesh[0], mesh[1], mesh[2]) : NULL;
}

static bool wants_groups(const Params *params)
{
    return params->output.groups;
}

static char *groups_obstacle(const Params *params, const SetHeader *header,
                             const int64_t counts[PARTICLE_TYPES], int ranks)
{
    (void)ranks;
    const char *obstacle = linking_obstacle(params, header, counts);
    return obstacle ? memory_format("%s", obstacle) : NULL;
}

static char *write_groups(const char *path, const Params *params, Matter *matter, PlaceInRun place,
                          Error *error)
{
    GroupCatalog catalog = groups_find(matter, linking_of(params, matter));
    bool written = catalog_file_write(path, matter, &catalog, place, error);
    groups_free(&catalog);
    if (!written)
        return NULL;
    return memory_format("%" PRId64 " group%s, with type %d linked within %.4g",
                         catalog.group_total, catalog.group_total == 1 ? "" : "s",
                         catalog.linking.type, catalog.linking.length);
}

const Analysis analyses[ANALYSIS_COUNT] = {
    [ANALYSIS_POWER_SPECTRUM] = {"power_spectrum", "csv", "output.power_spectrum_*",
                                 wants_power_spectrum, power_spectrum_obstacle,
                                 write_power_spectrum, spectrum_file_names_run},
    [ANALYSIS_GROUPS] = {"groups", "hdf5", "output.group_*", wants_groups, groups_obstacle,
                         write_groups, catalog_file_names_run},
};
