#include "physics/cooling/tabulate.h"

#include "base/constants.h"
#include "base/portable_math.h"
#include "physics/cooling/rates.h"
#include "physics/cooling/temperature.h"
#include "physics/sph/settings.h"

/* In kelvin. The curve goes on as a straight line. */
static const double LAST_TEMPERATURE = 1e11;

static const double MOST_E_FOLDINGS = 4;

/* What takes each to internal units. */
typedef struct {
    double energy;          /* from the run's units */
    double heating, lambda; /* from cgs, to a rate per unit mass and to one per unit density too */
} Factors;

static Factors factors_of(const Simulation *sim)
{
    const Scales *scales = &sim->state.box.scales;
    const Units units = params_units(sim->params);
    double speed = scales->velocity * (units.length / units.time);
    double time = scales_unit(scales, 0, 0, 1) * units.time;
    double hydrogen =
        scales_unit(scales, -sim->state.box.dimension, 1, 0) * hydrogen_per_density(sim->params);
    double atoms = cooling_settings(sim->params)->hydrogen_fraction / CGS_PROTON_MASS;
    double heating = atoms * time / (speed * speed);
    return (Factors){1 / scales_unit(scales, 2, 0, -2), heating, heating * hydrogen};
}

/* Infinite beyond the user's last. */
static double energy_of_row(const Params *params, Factors to, size_t row)
{
    const ParamList *temperatures = &cooling_settings(params)->temperatures;
    return row < temperatures->count
               ? to.energy * gas_energy_at(params, ((const double *)temperatures->items)[row])
               : INFINITY;
}

/* A row at that energy, which is at or above that of the user's `row`. */
static TownsendRow row_from(const Params *params, Factors to, size_t row, double energy)
{
    const CoolingSettings *settings = cooling_settings(params);
    TableLaw law = cooling_table_law(settings, row);
    double lambda =
        law.lambda * portable_pow(energy / energy_of_row(params, to, row), law.exponent);
    return (TownsendRow){energy, to.lambda * lambda / energy, .power = 1 - law.exponent};
}

static TownsendTable tabulate_rows(Simulation *sim, Factors to, const Curve *curve)
{
    const Params *params = sim->params;
    LIST_OF(TownsendRow) rows = {0};
    size_t row = 0;
    for (double energy = curve->floor; isfinite(energy);) {
        while (energy_of_row(params, to, row + 1) <= energy)
            row++;
        LIST_APPEND(&rows, row_from(params, to, row, energy));
        /* The solution loses digits where the cooling time changes much within a row. */
        double share = fmin(SERIES_REACH, MOST_E_FOLDINGS / fabs(rows.items[rows.count - 1].power));
        double beyond = cell_of_energy(energy) < curve->last_cell
                            ? nextafter(energy * (1 + share), INFINITY)
                            : INFINITY;
        energy = fmin(energy_of_row(params, to, row + 1), beyond);
        TownsendRow *last = &rows.items[rows.count - 1];
        last->span = isfinite(energy) ? cooling_times_to_row(last, energy) : INFINITY;
    }
    LIST_APPEND(&rows, (TownsendRow){.energy = INFINITY});

    uint32_t *row_at_cell = NEW_ARRAY(uint32_t, (size_t)(curve->last_cell - curve->first_cell) + 1),
             below = 0;
    for (int64_t cell = curve->first_cell; cell <= curve->last_cell; cell++) {
        while (rows.items[below + 1].energy <= energy_at_cell(cell))
            below++;
        row_at_cell[cell - curve->first_cell] = below;
    }
    return (TownsendTable){plan_keep(&sim->plan, rows.items), plan_keep(&sim->plan, row_at_cell),
                           rows.count};
}

static const double *tabulate_nodes(Simulation *sim, Factors to, Curve *curve)
{
    const Params *params = sim->params;
    curve->first_cell = cell_of_energy(curve->floor);
    curve->last_cell =
        cell_of_energy(fmax(to.energy * gas_energy_at(params, LAST_TEMPERATURE), curve->floor));
    size_t count = (size_t)(curve->last_cell - curve->first_cell) + 2;
    CurveNode *nodes = plan_keep(&sim->plan, NEW_ARRAY(CurveNode, count));
    double *temperatures = plan_keep(&sim->plan, NEW_ARRAY(double, count));
    for (size_t k = 0; k < count; k++) {
        temperatures[k] =
            gas_temperature_of(params, energy_at_cell(curve->first_cell + (int64_t)k) / to.energy);
        CoolingRates rates = cooling_rates(params, temperatures[k]);
        nodes[k] = (CurveNode){to.heating * rates.heating, to.heating * rates.dust_heating,
                               to.lambda * rates.lambda, to.lambda * rates.metal_lambda};
    }
    curve->nodes = nodes;
    return temperatures;
}

const double *cooling_tabulate(Simulation *sim, Radiative *cooling)
{
    const CoolingSettings *settings = cooling_settings(sim->params);
    const Factors to = factors_of(sim);
    cooling->hydro.eos = eos_create(sim->params, &sim->state.box.scales);
    cooling->curve.floor =
        to.energy * gas_energy_at(sim->params, cooling_least_temperature(sim->params));
    const double *temperatures = tabulate_nodes(sim, to, &cooling->curve);
    /* The exact solution takes the work of a step before its cooling, which is too rough for the
     * steady work of an expanding box. */
    if (settings->type == COOLING_TABLE && settings->heating_rate == 0 &&
        sim->state.frame.rate == 0 && settings->per == PER_NH_NH)
        cooling->table = tabulate_rows(sim, to, &cooling->curve);
    return temperatures;
}
