#include "params/measure.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "base/portable_math.h"
#include "params/number.h"

const Measure measure_length = {.name = "a length", .example = "5 au", .length = 1};
const Measure measure_mass = {.name = "a mass", .example = "1 Msun", .mass = 1};
const Measure measure_time = {.name = "a time", .example = "100 kyr", .time = 1};
const Measure measure_speed = {.name = "a speed", .example = "0.2 km/s", .length = 1, .time = -1};
const Measure measure_acceleration = {
    .name = "an acceleration", .example = "9.81 m/s^2", .length = 1, .time = -2};
const Measure measure_density = {
    .name = "a density", .example = "1e-10 g/cm^3", .length = -3, .mass = 1, .per_volume = true};
const Measure measure_diffusivity = {
    .name = "a diffusivity", .example = "1e20 cm^2/s", .length = 2, .time = -1};
const Measure measure_temperature = {
    .name = "a temperature", .example = "10 K", .temperature = 1, .is_cgs = true};
const Measure measure_wall_time = {
    .name = "a time", .example = "30 min", .time = 1, .is_cgs = true};

bool measured_parse(const char *text, Measured *value)
{
    const char *rest = text;
    value->says_cgs = number_scan(&rest, &value->cgs) && strcasecmp(rest, "cgs") == 0;
    if (value->says_cgs)
        return true;
    Unit unit;
    if (!unit_read_value(text, &unit))
        return false;
    value->cgs = unit.cgs;
    value->dimension = unit.dimension;
    value->hubble = unit.hubble;
    return true;
}

void measured_free(Measured *value)
{
    free(value->place);
    free(value->text);
}

static double length_power(const Measure *measure, int dimension)
{
    return measure->length + (measure->per_volume ? 3 - dimension : 0);
}

bool measured_fits(const Measured *value, const Measure *measure, int dimension)
{
    const Dimension *has = &value->dimension;
    if (measure->is_cgs && value->hubble != 0)
        return false;
    return value->says_cgs ||
           (has->length == length_power(measure, dimension) && has->mass == measure->mass &&
            has->time == measure->time && has->temperature == measure->temperature);
}

static double times_power(double product, double size, double exponent)
{
    if (exponent != rint(exponent))
        return product * portable_pow(size, exponent);
    double power = unit_power(size, abs((int)exponent));
    return exponent < 0 ? product / power : product * power;
}

/* 100 kyr is 0.1 Myr, and not its neighbor: the same run as with the number that one would type. */
static double without_round_off(double number)
{
    enum { MOST_ROUNDINGS = 8 };
    char text[32];
    snprintf(text, sizeof text, "%.11g", number);
    double brief = strtod(text, NULL);
    return fabs(brief - number) <= MOST_ROUNDINGS * (DBL_EPSILON / 2) * fabs(number) ? brief
                                                                                     : number;
}

double measured_in_cgs(const Measured *value, const Params *params)
{
    return times_power(value->cgs, params->units.hubble, value->hubble);
}

double measured_number(const Measured *value, const Measure *measure, const Params *params)
{
    if (measure->is_cgs)
        return value->cgs;
    Units units = params_units(params);
    const Dimension *has = &value->dimension;
    bool own = !value->says_cgs;
    double length = own ? has->length : length_power(measure, (int)params->dimension);
    double unit = times_power(1, units.mass, own ? has->mass : measure->mass);
    unit = times_power(unit, units.length, length);
    unit = times_power(unit, units.time, own ? has->time : measure->time);
    return without_round_off(measured_in_cgs(value, params) / unit);
}

char *measure_complaint(const char *key, const Measure *measure, int dimension, const char *text)
{
    static const char *const in_fewer[] = {
        NULL, " in 3D, but per length for per volume in this 1D run",
        " in 3D, but per area for per volume in this 2D run", ""};
    return memory_format("%s must be %s, such as %s%s, not '%.80s'", key, measure->name,
                         measure->example, in_fewer[measure->per_volume ? dimension : 3], text);
}
