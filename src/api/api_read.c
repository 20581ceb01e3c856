/* What a simulation shows of itself. */
#include "api/handle.h"
#include "engine/statistics.h"
#include "engine/view.h"
#include "io/column.h"
#include "params/write.h"

size_t asphodel_count(const AsphodelSimulation *simulation, int type)
{
    ParticleView view = simulation_view(simulation->sim);
    size_t count = 0;
    for (size_t i = 0; i < view.count; i++)
        count += view_type(&view, i) == type && type != TYPE_NONE;
    return count;
}

static bool check_room(const AsphodelSimulation *simulation, int type, size_t components,
                       size_t capacity, Error *error)
{
    if (!call_check_type(type, error))
        return false;
    size_t needed = asphodel_count(simulation, type) * components;
    return needed <= capacity ||
           error_set(error, STATUS_BAD_INPUT, "there are %zu values to read, and room for %zu",
                     needed, capacity);
}

/* COLUMN_ID on failure. */
static int find_field(const ParticleView *view, int type, const char *field, Error *error)
{
    ColumnSet available =
        columns_of_type(view->extras, columns_with_extras(view->available, view->extras), type);
    int column = column_named(view->extras, field);
    if (available & COLUMN_BIT(column))
        return column;
    char *names = column_names(view->extras, available);
    error_set(error, STATUS_BAD_INPUT,
              "particles of type %d have no field '%.100s' in this run; choose from %s", type,
              field, names);
    free(names);
    return COLUMN_ID;
}

AsphodelStatus asphodel_read(const AsphodelSimulation *simulation, int type, const char *field,
                             double *values, size_t capacity, AsphodelError *error)
{
    Call call = call_begin();
    ParticleView view = simulation_view(simulation->sim);
    int column = find_field(&view, type, field, &call.error);
    if (column == COLUMN_ID)
        return call_end(&call, error);
    size_t components = (size_t)column_components(view.extras, column);
    bool ok = check_room(simulation, type, components, capacity, &call.error);
    for (size_t first = 0, end = 0; ok && first < view.count; first = end) {
        while (end < view.count && view_type(&view, end) == view_type(&view, first))
            end++;
        if (view_type(&view, first) != type)
            continue;
        if (column < COLUMN_ID)
            view.read(view.holder, (Quantity)column, first, end - first, values);
        else
            view.read_extra(view.holder, (size_t)(column - FIRST_EXTRA), first, end - first,
                            values);
        values += components * (end - first);
    }
    return call_end(&call, error);
}

AsphodelStatus asphodel_read_ids(const AsphodelSimulation *simulation, int type, uint64_t *ids,
                                 size_t capacity, AsphodelError *error)
{
    Call call = call_begin();
    ParticleView view = simulation_view(simulation->sim);
    bool ok = check_room(simulation, type, 1, capacity, &call.error);
    for (size_t i = 0, done = 0; ok && i < view.count; i++)
        if (view_type(&view, i) == type)
            ids[done++] = view_id(&view, i);
    return call_end(&call, error);
}

bool asphodel_field(const AsphodelSimulation *simulation, int type, size_t index,
                    AsphodelField *field)
{
    const Simulation *sim = simulation->sim;
    const Extras *extras = &sim->plan.extras;
    ColumnSet all = columns_with_extras(simulation_quantities(sim), extras);
    ColumnSet of_type = columns_of_type(extras, all, type);
    for (int column = 0; column < column_count(extras); column++)
        if ((of_type & COLUMN_BIT(column)) && index-- == 0) {
            const QuantityRow *row = column_row(extras, column);
            *field = (AsphodelField){.name = row->name,
                                     .components = row->components,
                                     .length = length_exponent(row, sim->header.dimension),
                                     .mass = row->mass,
                                     .time = row->time,
                                     .temperature = row->temperature,
                                     .is_measured = column < COLUMN_ID &&
                                                    (sim->plan.of_quantity[column].is_measured ||
                                                     sim->plan.of_quantity[column].in_body)};
            return true;
        }
    return false;
}

void asphodel_measure(AsphodelSimulation *simulation)
{
    simulation_measure(simulation->sim);
}

bool asphodel_units(const AsphodelSimulation *simulation, double cgs[3])
{
    Units units = params_units(simulation->params);
    cgs[0] = units.length;
    cgs[1] = units.mass;
    cgs[2] = units.time;
    return !simulation->params->units.are_assumed;
}

double asphodel_permeability(const AsphodelSimulation *simulation)
{
    return simulation->sim->header.magnetism.permeability;
}

size_t asphodel_parameters(const AsphodelSimulation *simulation, char *text, size_t capacity)
{
    Call call = call_begin();
    char *yaml = params_to_yaml(simulation->params);
    int length = snprintf(text, capacity, "%s", yaml);
    free(yaml);
    call_end(&call, NULL);
    return (size_t)length;
}

size_t asphodel_statistics(AsphodelSimulation *simulation, AsphodelStatistic *statistics,
                           size_t capacity)
{
    Simulation *sim = simulation->sim;
    Statistics row = capacity > 0 ? statistics_measure(sim) : statistics_columns(sim);
    size_t count = row.count;
    for (size_t k = 0; k < MIN(count, capacity); k++)
        statistics[k] = (AsphodelStatistic){row.items[k].name, row.items[k].value};
    LIST_FREE(&row);
    return count;
}
