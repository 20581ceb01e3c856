#include "setup/cosmological_file.h"

#include <math.h>

#include "base/log.h"
#include "base/portable_math.h"
#include "io/read/usual_units.h"
#include "params/convert.h"
#include "params/number.h"
#include "params/read.h"
#include "params/row.h"
#include "physics/cosmology/settings.h"

#define FILE_KEY "initial_conditions.file"
#define CONVENTION_KEY "initial_conditions.convention"

/* People round what they copy from a header. */
static const double ROUNDING = 1e-5;

static bool settle_expansion(Params *params, const SetHeader *source, Error *error)
{
    bool is_static = params->initial_conditions.take_as_static;
    if (source->cosmological && !is_static)
        params_suggest(params, "cosmology.enabled", "true");
    if (is_static && run_is_cosmological(params))
        return params_refuse(params, "initial_conditions.take_as_static", error,
                             "initial_conditions.take_as_static runs a file without expansion, and "
                             "the section cosmology asks for it; delete one of them");
    if (source->cosmological && !is_static && !run_is_cosmological(params))
        return params_refuse(params, "cosmology.enabled", error,
                             "%s is cosmological (its scale factor is %.4g), and the run has no "
                             "expansion; initial_conditions.take_as_static runs it as it stands",
                             params->initial_conditions.file, source->time);
    return run_is_cosmological(params) || !params_has(params, CONVENTION_KEY) ||
           params_refuse(params, CONVENTION_KEY, error,
                         CONVENTION_KEY " needs a cosmological run; see cosmology.enabled");
}

static bool follow_number(MPI_Comm comm, Params *params, const char *key, double stated, double own,
                          Error *error)
{
    const char *file = params->initial_conditions.file;
    bool is_possible = isfinite(stated) && number_in_range(stated, row_named(key)->range);
    if (params_has(params, key)) {
        if (is_possible && fabs(own - stated) > ROUNDING * fabs(stated))
            log_warning(comm, "%s is %.6g, where %s states %.6g", key, own, file, stated);
        return true;
    }
    if (!is_possible)
        return params_refuse(params, FILE_KEY, error,
                             "%s is cosmological, and implies %s = %g, which is outside %s; set "
                             "that key",
                             file, key, isnan(stated) ? NAN : stated, row_named(key)->range);
    params_suggest(params, key, "%.17g", stated);
    return true;
}

/* A file that states the matter and no cosmological constant has none. */
static bool follow_universe(MPI_Comm comm, Params *params, const SetHeader *source, Error *error)
{
    const Cosmology *stated = &source->cosmology, own = cosmology_settings(params)->universe;
    if (source->convention.obstacle[0] && !params_has(params, "cosmology.omega_lambda"))
        return params_refuse(params, FILE_KEY, error,
                             "%s has %s, which a cosmological run cannot have; to run it all the "
                             "same, set cosmology.omega_lambda",
                             params->initial_conditions.file, source->convention.obstacle);
    const struct {
        const char *key;
        double stated, own;
        bool is_stated;
    } numbers[] = {
        {"cosmology.omega_matter", stated->matter, own.matter, stated->matter != 0},
        {"cosmology.omega_lambda", stated->lambda, own.lambda, stated->matter != 0},
        {"cosmology.omega_baryon", stated->baryon, own.baryon, stated->baryon != 0},
        {"cosmology.omega_radiation", stated->radiation, own.radiation, stated->radiation != 0},
        {"cosmology.hubble", stated->hubble, own.hubble, stated->hubble != 0}};
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        if (numbers[k].is_stated &&
            !follow_number(comm, params, numbers[k].key, numbers[k].stated, numbers[k].own, error))
            return false;
    return true;
}

static Convention convention_of(const Params *params, const SetHeader *source)
{
    if (!params_has(params, CONVENTION_KEY))
        return source->convention.code;
    return params->initial_conditions.convention == CHOSEN_GADGET ? CONVENTION_GADGET
                                                                  : CONVENTION_SWIFT;
}

static bool is_over_h(const Params *params, const SetHeader *source)
{
    return params_has(params, CONVENTION_KEY) ? convention_of(params, source) == CONVENTION_GADGET
                                              : source->convention.is_over_h;
}

/* All of them at once, since old files lack several. */
static bool check_stated(const Params *params, const SetHeader *source, Error *error)
{
    Convention code = convention_of(params, source);
    const struct {
        bool is_missing;
        const char *key;
    } needs[] = {
        {!source->cosmological && !params_has(params, "time.start"),
         "time.start (the scale factor) or time.start_redshift"},
        {!(source->box_size[0] > 0) && !params_has(params, "box.size"), "box.size"},
        {!params_has(params, "cosmology.omega_matter"), "cosmology.omega_matter"},
        {!params_has(params, "cosmology.hubble"), "cosmology.hubble"},
        {code == CONVENTION_SWIFT && !source->has_units && !params_has_units(params), "units"},
        {code == CONVENTION_UNKNOWN,
         CONVENTION_KEY " (gadget if its units are over h and its velocities over sqrt(a), or "
                        "swift if neither are)"}};
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (size_t k = 0; k < COUNT_OF(needs); k++)
        if (needs[k].is_missing)
            fprintf(out, "%s%s", ftell(out) ? ", " : "", needs[k].key);
    char *keys = memory_stream_finish(&text);
    const char *file = params->initial_conditions.file;
    if (*keys && source->cosmological)
        params_refuse(params, FILE_KEY, error,
                      "%s is cosmological (its scale factor is %.4g), but does not state all that "
                      "such a run needs; set %s. Or initial_conditions.take_as_static runs it as "
                      "it stands",
                      file, source->time, keys);
    else if (*keys)
        params_refuse(params, "cosmology.enabled", error,
                      "%s does not state all that a cosmological run needs; set %s", file, keys);
    free(keys);
    return error->status == STATUS_OK;
}

static bool check_start(const Params *params, const SetHeader *source, Error *error)
{
    const char *file = params->initial_conditions.file;
    const ComovingPowers *powers = &source->convention.powers;
    if (isnan(powers->position + powers->velocity + powers->energy))
        return params_refuse(params, FILE_KEY, error,
                             "%s: its datasets of one quantity do not agree on one power of the "
                             "scale factor",
                             file);
    if (source->cosmological && !(source->time > 0))
        return params_refuse(params, FILE_KEY, error,
                             "%s is cosmological, but its scale factor is %g", file, source->time);
    if (source->cosmological && params_has(params, "time.start") &&
        !(fabs(params->time.start / source->time - 1) < SCALE_FACTOR_TOLERANCE))
        return params_refuse(params, "time.start", error,
                             "the run is to start at a = %.6g (z = %.6g), but the particles of %s "
                             "are those of a = %.6g (z = %.6g); delete that key",
                             params->time.start, 1 / params->time.start - 1, file, source->time,
                             1 / source->time - 1);
    if (source->cosmological && source->time > 1 - ROUNDING && !params_has(params, "time.end"))
        return params_refuse(params, FILE_KEY, error,
                             "%s is cosmological, and at a = %.4g has reached the present, where "
                             "such a run ends; set a later scale factor as time.end",
                             file, source->time);
    return true;
}

static bool find_usual_units(MPI_Comm comm, const Params *params, Units *units, Error *error)
{
    UsualUnits found = {usual_gadget_units(), NAN};
    if (!params_has(params, "units.length")) {
        ParticleFile file;
        if (particle_file_open(comm, params->initial_conditions.file, &file, error))
            usual_units_find(comm, &file, &found, error);
        particle_file_close(&file);
    }
    *units = found.units;
    return error->status == STATUS_OK;
}

/* The numbers of a file without units are in the run's. What the user calls these is what GADGET's
 * parameters call them, unless an h is spelled out. */
static bool suggest_gadget_units(MPI_Comm comm, Params *params, Error *error)
{
    Units usual;
    if (!find_usual_units(comm, params, &usual, error))
        return false;
    bool are_given = params_has_units(params);
    if (are_given && !params_units_name_h(params))
        params_suggest(params, "units.over_h", "true");
    double divisor = params->units.over_h ? 1 : cosmology_settings(params)->universe.hubble;
    params_suggest(params, "units.length", "%.17g", usual.length / divisor);
    params_suggest(params, "units.mass", "%.17g", usual.mass / divisor);
    params_suggest(params, "units.velocity", "%.15g", usual.length / usual.time);
    if (!are_given)
        usual_units_report(comm, params->initial_conditions.file, usual);
    return true;
}

bool setup_follow_cosmology(MPI_Comm comm, Params *params, const SetHeader *source, Error *error)
{
    if (!settle_expansion(params, source, error) || !run_is_cosmological(params))
        return error->status == STATUS_OK;
    if (!follow_universe(comm, params, source, error) || !cosmology_resolve_times(params, error) ||
        !check_stated(params, source, error) || !check_start(params, source, error))
        return false;
    bool ok = source->has_units || partial_units_exist(&source->partial_units) ||
              !is_over_h(params, source) || suggest_gadget_units(comm, params, error);
    params_suggest(params, "units.over_h", "false");
    return ok;
}

SetHeader setup_comoving_source(const Params *params, SetHeader source)
{
    if (!run_is_cosmological(params))
        return source;
    FileConvention *convention = &source.convention;
    Convention code = convention_of(params, &source);
    if (source.has_units && is_over_h(params, &source))
        source.units = units_over(source.units, cosmology_settings(params)->universe.hubble);
    if (!source.cosmological || (code != convention->code && !convention->has_own_powers))
        convention->powers = comoving_usual_powers(code);
    if (!source.cosmological || params_has(params, "time.start"))
        source.time = params->time.start;
    for (int axis = 0; axis < 3 && convention->powers.position != 1; axis++)
        source.box_size[axis] *= portable_pow(source.time, convention->powers.position - 1);
    return source;
}

static double factor_to_run(double a, double power, Quantity quantity)
{
    double excess = power - comoving_power(&quantity_table[quantity]);
    return excess == 0 ? 1 : portable_pow(a, excess);
}

void setup_apply_scale_factor(const Params *params, ParticleSet *set)
{
    if (!run_is_cosmological(params))
        return;
    const SetHeader *header = &set->header;
    const ComovingPowers *powers = &header->convention.powers;
    double length = factor_to_run(header->time, powers->position, QUANTITY_POSITION);
    double speed = factor_to_run(header->time, powers->velocity, QUANTITY_VELOCITY);
    double energy = factor_to_run(header->time, powers->energy, QUANTITY_INTERNAL_ENERGY);
    for (size_t i = 0; i < set->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            set->position[i][axis] *= length;
            set->velocity[i][axis] *= speed;
        }
        set->internal_energy[i] *= energy;
    }
}
