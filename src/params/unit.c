#include "params/unit.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/constants.h"
#include "base/memory.h"
#include "params/number.h"

enum { LONGEST_NAME = 24, DECIMAL = 10, LARGEST_EXPONENT = 99, MOST_FACTORS = 16 };

typedef struct {
    const char *name;
    Unit unit;
    bool case_matters; /* where m and M would be different prefixes */
} NamedUnit;

// clang-format off
#define LENGTH(size) {size, .dimension = {.length = 1}}
#define MASS(size) {size, .dimension = {.mass = 1}}
#define TIME(size) {size, .dimension = {.time = 1}}
#define PRESSURE(size) {size, .dimension = {.length = -1, .mass = 1, .time = -2}}
// clang-format on

static const NamedUnit units[] = {
    {"mm", LENGTH(0.1), true},
    {"cm", LENGTH(1), false},
    {"m", LENGTH(1e2), false},
    {"km", LENGTH(1e5), false},
    {"Rearth", LENGTH(CGS_EARTH_RADIUS), false},
    {"Rjup", LENGTH(CGS_JUPITER_RADIUS), false},
    {"Rsun", LENGTH(CGS_SOLAR_RADIUS), false},
    {"au", LENGTH(CGS_ASTRONOMICAL_UNIT), false},
    {"ly", LENGTH(CGS_LIGHT_YEAR), false},
    {"pc", LENGTH(CGS_PARSEC), false},
    {"kpc", LENGTH(1e3 * CGS_PARSEC), false},
    {"Mpc", LENGTH(1e6 * CGS_PARSEC), true},
    {"g", MASS(1), false},
    {"kg", MASS(1e3), false},
    {"Mearth", MASS(CGS_EARTH_MASS), false},
    {"Mjup", MASS(CGS_JUPITER_MASS), false},
    {"Msun", MASS(CGS_SOLAR_MASS), false},
    {"ms", TIME(1e-3), true},
    {"s", TIME(1), false},
    {"min", TIME(60), false},
    {"hour", TIME(CGS_HOUR), false},
    {"day", TIME(CGS_DAY), false},
    {"yr", TIME(CGS_YEAR), false},
    {"kyr", TIME(1e3 * CGS_YEAR), false},
    {"Myr", TIME(1e6 * CGS_YEAR), false},
    {"Gyr", TIME(1e9 * CGS_YEAR), false},
    {"h", {1, .hubble = 1}, true},
    {"K", {1, .dimension = {.temperature = 1}}, false},
    {"cc", {1, .dimension = {.length = 3}}, false},
    {"kms", {1e5, .dimension = {.length = 1, .time = -1}}, false},
    {"dyn", {1, .dimension = {.length = 1, .mass = 1, .time = -2}}, false},
    {"N", {1e5, .dimension = {.length = 1, .mass = 1, .time = -2}}, false},
    {"erg", {1, .dimension = {.length = 2, .mass = 1, .time = -2}}, false},
    {"J", {1e7, .dimension = {.length = 2, .mass = 1, .time = -2}}, false},
    {"kJ", {1e10, .dimension = {.length = 2, .mass = 1, .time = -2}}, false},
    {"W", {1e7, .dimension = {.length = 2, .mass = 1, .time = -3}}, false},
    {"Ba", PRESSURE(1), false},
    {"Pa", PRESSURE(10), false},
    {"kPa", PRESSURE(1e4), false},
    {"MPa", PRESSURE(1e7), true},
    {"GPa", PRESSURE(1e10), false},
    {"bar", PRESSURE(1e6), false},
};

/* As they are left without underscores, braces and backslashes. */
static const struct {
    const char *other, *name;
} spellings[] = {
    {"Msol", "Msun"},    {"Modot", "Msun"},  {"M☉", "Msun"},       {"M⊙", "Msun"},
    {"solMass", "Msun"}, {"Rsol", "Rsun"},   {"Rodot", "Rsun"},    {"R☉", "Rsun"},
    {"R⊙", "Rsun"},      {"solRad", "Rsun"}, {"meter", "m"},       {"meters", "m"},
    {"metre", "m"},      {"metres", "m"},    {"parsec", "pc"},     {"gram", "g"},
    {"grams", "g"},      {"sec", "s"},       {"second", "s"},      {"seconds", "s"},
    {"hr", "hour"},      {"hrs", "hour"},    {"hours", "hour"},    {"days", "day"},
    {"yrs", "yr"},       {"year", "yr"},     {"years", "yr"},      {"kelvin", "K"},
    {"dyne", "dyn"},     {"dynes", "dyn"},   {"ergs", "erg"},      {"Msolar", "Msun"},
    {"Rsolar", "Rsun"},  {"kyrs", "kyr"},    {"Myrs", "Myr"},      {"Gyrs", "Gyr"},
    {"minute", "min"},   {"minutes", "min"}, {"Mjupiter", "Mjup"}, {"Rjupiter", "Rjup"},
};

Dimension dimension_of_kind(UnitKind kind)
{
    return (Dimension){.length = kind == UNIT_LENGTH || kind == UNIT_VELOCITY,
                       .mass = kind == UNIT_MASS,
                       .time = (kind == UNIT_TIME) - (kind == UNIT_VELOCITY)};
}

bool dimension_equal(Dimension a, Dimension b)
{
    return a.length == b.length && a.mass == b.mass && a.time == b.time &&
           a.temperature == b.temperature;
}

double unit_power(double size, int exponent)
{
    double power = 1;
    for (int k = 0; k < abs(exponent); k++)
        power *= size;
    return exponent < 0 ? 1 / power : power;
}

static void multiply(Unit *product, Unit factor, int exponent)
{
    double power = unit_power(factor.cgs, abs(exponent));
    product->cgs = exponent < 0 ? product->cgs / power : product->cgs * power;
    product->hubble += exponent * factor.hubble;
    product->dimension.length += exponent * factor.dimension.length;
    product->dimension.mass += exponent * factor.dimension.mass;
    product->dimension.time += exponent * factor.dimension.time;
    product->dimension.temperature += exponent * factor.dimension.temperature;
}

static bool take(const char **text, const char *token)
{
    bool found = strncmp(*text, token, strlen(token)) == 0;
    *text += found ? strlen(token) : 0;
    return found;
}

/* LaTeX's signs count as spaces. */
static void skip_spaces(const char **text)
{
    do
        *text += strspn(*text, " \t${}\\");
    while (take(text, "\u00a0"));
}

static bool take_name(const char **text, Unit *unit)
{
    char word[LONGEST_NAME + 1] = "";
    for (size_t length = 0; length + strlen("☉") < LONGEST_NAME;) {
        const char *start = *text += strspn(*text, "_{}\\$");
        if (isalpha((unsigned char)*start))
            ++*text;
        else if (!take(text, "☉") && !take(text, "⊙"))
            break;
        while (start < *text)
            word[length++] = *start++;
    }
    const char *name = word;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(word, spellings[i].other) == 0)
            name = spellings[i].name;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if ((units[i].case_matters ? strcmp : strcasecmp)(name, units[i].name) == 0) {
            *unit = units[i].unit;
            return true;
        }
    return false;
}

/* 1 if the text starts with none, and 0 if it is flawed. */
static int take_exponent(const char **text)
{
    /* The last two are how Windows-1252 has them. */
    static const struct {
        const char *text;
        int value;
    } superscripts[] = {{"¹", 1}, {"²", 2}, {"³", 3}, {"\xb2", 2}, {"\xb3", 3}};
    bool is_marked = take(text, "^") || take(text, "**");
    bool is_bracketed = is_marked && take(text, "(");
    if (is_marked)
        skip_spaces(text);
    int sign = take(text, "-") || take(text, UNICODE_MINUS) || take(text, "⁻") ? -1 : 1;
    for (size_t i = 0; i < COUNT_OF(superscripts); i++)
        if (take(text, superscripts[i].text))
            return sign * superscripts[i].value;
    if (!isdigit((unsigned char)**text))
        return is_marked || sign < 0 ? 0 : 1;
    int value = 0;
    for (; isdigit((unsigned char)**text) && value <= LARGEST_EXPONENT; ++*text)
        value = DECIMAL * value + (**text - '0');
    return value > LARGEST_EXPONENT || (is_bracketed && !take(text, ")")) ? 0 : sign * value;
}

/* Up to the end or a closing bracket. Brackets do not nest. */
static bool take_product(const char **text, bool is_inner, Unit *product)
{
    *product = (Unit){.cgs = 1};
    for (int factors = 0; factors < MOST_FACTORS; factors++) {
        skip_spaces(text);
        if (!**text || **text == ')')
            return factors > 0;
        int sign = take(text, "/") ? -1 : 1;
        if (sign > 0 && !take(text, "*") && !take(text, "·") && factors > 0)
            take(text, ".");
        skip_spaces(text);
        Unit factor;
        bool found = !is_inner && take(text, "(")
                         ? take_product(text, true, &factor) && take(text, ")")
                         : take_name(text, &factor);
        int exponent = found ? take_exponent(text) : 0;
        if (exponent == 0)
            return false;
        multiply(product, factor, sign * exponent);
    }
    return false;
}

/* Also 10^3 and 1/3. */
static bool take_number(const char **text, double *number)
{
    skip_spaces(text);
    if (!number_scan(text, number))
        return false;
    const char *below = *text;
    double divisor;
    if (take(&below, "/") && number_scan(&below, &divisor)) {
        *number /= divisor;
        *text = below;
    } else if (**text == '^' || strncmp(*text, "**", 2) == 0) {
        int exponent = take_exponent(text);
        *number = exponent ? copysign(unit_power(*number, exponent), *number) : NAN;
    }
    return true;
}

static bool read_times(double number, const char *text, Unit *unit)
{
    if (!take_product(&text, false, unit) || *text || !isnormal(unit->cgs))
        return false;
    unit->cgs *= number;
    return isfinite(unit->cgs);
}

static bool read_with_h(const char *text, Unit *unit)
{
    double number = 1;
    take_number(&text, &number);
    return read_times(number, text, unit) && isnormal(unit->cgs) && unit->cgs > 0;
}

bool unit_read(const char *text, Unit *unit)
{
    return read_with_h(text, unit) && unit->hubble == 0;
}

bool unit_read_value(const char *text, Unit *value)
{
    double number;
    if (!take_number(&text, &number))
        return false;
    /* Only on their own: in a product, h is rather Hubble's. */
    const char *name = strcmp(text, "h") == 0 ? "hour" : strcmp(text, "d") == 0 ? "day" : text;
    return read_times(number, name, value);
}

Units params_units(const Params *params)
{
    double length = isnan(params->units.length) ? 1 : params->units.length;
    double speed = isnan(params->units.velocity) ? 1 : params->units.velocity;
    Units given = {length, isnan(params->units.mass) ? 1 : params->units.mass,
                   isnan(params->units.time) ? length / speed : params->units.time};
    return params->units.over_h && params->units.hubble > 0
               ? units_over(given, params->units.hubble)
               : given;
}

bool unit_parse(const char *text, UnitKind kind, double *cgs)
{
    if (number_parse_real(text, cgs))
        return true;
    Unit unit;
    if (!unit_read(text, &unit))
        return false;
    *cgs = unit.cgs;
    return dimension_equal(unit.dimension, dimension_of_kind(kind));
}

bool unit_parse_with_h(const char *text, UnitKind kind, Unit *unit)
{
    return read_with_h(text, unit) && unit->hubble != 0 &&
           dimension_equal(unit->dimension, dimension_of_kind(kind));
}

char *unit_names(UnitKind kind)
{
    if (kind == UNIT_VELOCITY)
        return memory_format("a length over a time, such as km/s or pc/Myr");
    MemoryStream names;
    FILE *out = memory_stream_open(&names);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (dimension_equal(units[i].unit.dimension, dimension_of_kind(kind)))
            fprintf(out, "%s%s", ftell(out) ? ", " : "", units[i].name);
    return memory_stream_finish(&names);
}
