#include "params/convert.h"

#include <math.h>

#include "params/number.h"
#include "params/read.h"
#include "params/row.h"

bool params_has_units(const Params *params)
{
    return !params->units.are_assumed &&
           (params_has(params, "units.length") || params_has(params, "units.mass") ||
            params_has(params, "units.time") || params_has(params, "units.velocity"));
}

bool params_needs_units(const Params *params, const char *section)
{
    const MeasuredList *values = params_measured(params);
    const ParamRow *first = row_find_section(&parameter_table, section);
    for (size_t k = 0; k < values->count; k++)
        if (rows_share_section(values->items[k].owner, first))
            return true;
    return false;
}

bool params_units_name_h(const Params *params)
{
    return params_needs_units(params, "units");
}

void params_convert_units(Params *params)
{
    const MeasuredList *values = params_measured(params);
    for (size_t k = 0; k < values->count && params->units.hubble > 0; k++)
        if (values->items[k].row->type == PARAM_UNIT)
            *values->items[k].item = measured_in_cgs(&values->items[k], params);
}

static char *complaint_of_h(const Measured *value)
{
    return memory_format("%s is '%.80s', but only a cosmological run has Hubble's h; an hour is "
                         "'hour'",
                         value->row->key, value->text);
}

/* Why it cannot be converted, for the caller to free; or NULL. */
static char *convert(const Params *params, const Measured *value, bool complete)
{
    const ParamRow *row = value->row;
    bool lacks_h = value->hubble != 0 && !(params->units.hubble > 0);
    if (row->type == PARAM_UNIT)
        return lacks_h && complete ? complaint_of_h(value) : NULL;
    Measure measure = row->measure->of ? row->measure->of(params) : *row->measure;
    int dimension = (int)params->dimension;
    if ((complete || !row->measure->of) && !measured_fits(value, &measure, dimension))
        return measure_complaint(row->key, &measure, dimension, value->text);
    if (lacks_h)
        return complete ? complaint_of_h(value) : NULL;
    /* Without units, numbers count as cgs, but a GADGET file's are hardly ever meant so. */
    if (!params_has_units(params))
        return memory_format("%s is '%.80s', but " NO_UNITS_ARE_STATED, row->key, value->text);
    *value->item = measured_number(value, &measure, params);
    if (isfinite(*value->item) && number_in_range(*value->item, row->range))
        return NULL;
    return memory_format("%s is '%.80s', which is %g in the run's units", row->key, value->text,
                         *value->item);
}

bool params_convert(Params *params, bool complete, Error *error)
{
    const MeasuredList *values = params_measured(params);
    params_convert_units(params);
    for (size_t k = 0; k < values->count; k++) {
        char *complaint = convert(params, &values->items[k], complete);
        if (complaint) {
            error_set(error, STATUS_BAD_INPUT, "%s: %s", values->items[k].place, complaint);
            free(complaint);
            return false;
        }
    }
    return true;
}

bool params_convert_text(const Params *params, const Measure *measure, const char *name,
                         const char *text, double *number, Error *error)
{
    if (number_parse_real(text, number))
        return true;
    Measured value = {.row = &(ParamRow){.key = name, .measure = measure},
                      .item = number,
                      .text = memory_format("%s", text)};
    char *complaint = measured_parse(text, &value)
                          ? convert(params, &value, true)
                          : measure_complaint(name, measure, (int)params->dimension, text);
    bool ok = !complaint || error_set(error, STATUS_BAD_INPUT, "%s", complaint);
    free(complaint);
    measured_free(&value);
    return ok;
}
