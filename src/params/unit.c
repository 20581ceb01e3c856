#include "params/unit.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/constants.h"
#include "base/memory.h"
#include "params/number.h"
#include "params/text.h"

typedef struct {
    const char *name;
    double cgs;
    UnitKind kind;
    bool case_matters; /* where m and M would be different prefixes */
} NamedUnit;

static const NamedUnit units[] = {
    {"mm", 0.1, UNIT_LENGTH, true},
    {"cm", 1, UNIT_LENGTH, false},
    {"m", 1e2, UNIT_LENGTH, false},
    {"km", 1e5, UNIT_LENGTH, false},
    {"au", CGS_ASTRONOMICAL_UNIT, UNIT_LENGTH, false},
    {"ly", CGS_LIGHT_YEAR, UNIT_LENGTH, false},
    {"pc", CGS_PARSEC, UNIT_LENGTH, false},
    {"kpc", 1e3 * CGS_PARSEC, UNIT_LENGTH, false},
    {"Mpc", 1e6 * CGS_PARSEC, UNIT_LENGTH, true},
    {"g", 1, UNIT_MASS, false},
    {"kg", 1e3, UNIT_MASS, false},
    {"Msun", CGS_SOLAR_MASS, UNIT_MASS, false},
    {"M_sun", CGS_SOLAR_MASS, UNIT_MASS, false},
    {"Msol", CGS_SOLAR_MASS, UNIT_MASS, false},
    {"ms", 1e-3, UNIT_TIME, true},
    {"s", 1, UNIT_TIME, false},
    {"hour", CGS_HOUR, UNIT_TIME, false},
    {"day", CGS_DAY, UNIT_TIME, false},
    {"yr", CGS_YEAR, UNIT_TIME, false},
    {"kyr", 1e3 * CGS_YEAR, UNIT_TIME, false},
    {"Myr", 1e6 * CGS_YEAR, UNIT_TIME, false},
    {"Gyr", 1e9 * CGS_YEAR, UNIT_TIME, false},
};

/* Moves past a name and the spaces around it. NAN if it is unknown. */
static double scan_name(const char **text, UnitKind kind)
{
    const char *name = *text + strspn(*text, " ");
    size_t length = strcspn(name, " /");
    *text = name + length + strspn(name + length, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const NamedUnit *unit = &units[i];
        if (unit->kind == kind && strlen(unit->name) == length &&
            (unit->case_matters ? strncmp : strncasecmp)(name, unit->name, length) == 0)
            return unit->cgs;
    }
    return NAN;
}

static double scan_speed(const char **text)
{
    double length = scan_name(text, UNIT_LENGTH);
    if (**text != '/')
        return NAN;
    ++*text;
    return length / scan_name(text, UNIT_TIME);
}

bool unit_parse(const char *text, UnitKind kind, double *cgs)
{
    if (number_parse_real(text, cgs))
        return true;
    double factor = 1;
    if (number_scan(&text, &factor) && *text == '*')
        text++;
    *cgs = factor * (kind == UNIT_VELOCITY ? scan_speed(&text) : scan_name(&text, kind));
    return !*text && isfinite(*cgs);
}

char *unit_names(UnitKind kind)
{
    if (kind == UNIT_VELOCITY)
        return memory_format("a length over a time, such as km/s or pc/Myr");
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].kind == kind)
            text_append(&names, "%s%s", names.count ? ", " : "", units[i].name);
    return text_finish(&names);
}
