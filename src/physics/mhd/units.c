#include "physics/mhd/units.h"

#include <strings.h>

#include "params/convert.h"
#include "params/number.h"
#include "particles/magnetism.h"
#include "physics/mhd/settings.h"

/* The measured mu_0 differs from 4e-7 pi in its tenth digit. */
static const double SAME_UNIT = 1e-8;

typedef struct {
    const char *text;
    double size;
} Word;

static const Word bases[] = {{"G", 1}, {"gauss", 1}, {"T", 1e4}, {"tesla", 1e4}, {"teslas", 1e4}};

/* With the micro sign, the Greek letter, and the micro sign as Windows-1252 has it. */
static const Word prefixes[] = {{"", 1},         {"m", 1e-3}, {"milli", 1e-3}, {"u", 1e-6},
                                {"µ", 1e-6},     {"μ", 1e-6}, {"\xb5", 1e-6},  {"mu", 1e-6},
                                {"micro", 1e-6}, {"n", 1e-9}, {"nano", 1e-9},  {"k", 1e3},
                                {"kilo", 1e3},   {"M", 1e6},  {"mega", 1e6}};

static const Word names[] = {{"gauss", 1},         {"tesla", 1e4},      {"milligauss", 1e-3},
                             {"microgauss", 1e-6}, {"nanogauss", 1e-9}, {"kilogauss", 1e3}};

static bool starts_with(const char *text, const char *prefix)
{
    bool case_matters = strcasecmp(prefix, "m") == 0;
    return (case_matters ? strncmp : strncasecmp)(text, prefix, strlen(prefix)) == 0;
}

bool field_unit_parse(const char *text, double *gauss)
{
    double number = 1;
    number_scan(&text, &number);
    for (const Word *prefix = prefixes; prefix < prefixes + COUNT_OF(prefixes); prefix++)
        for (const Word *base = bases; base < bases + COUNT_OF(bases); base++)
            if (starts_with(text, prefix->text) &&
                strcasecmp(text + strlen(prefix->text), base->text) == 0) {
                double size = number * prefix->size * base->size;
                if (!(isnormal(size) && size > 0))
                    return false;
                *gauss = size;
                return true;
            }
    return false;
}

static bool is_same(double value, double other)
{
    return fabs(value / other - 1) < SAME_UNIT;
}

const char *field_unit_name(double gauss)
{
    for (size_t k = 0; k < COUNT_OF(names); k++)
        if (is_same(gauss, names[k].size))
            return names[k].text;
    return NULL;
}

bool permeability_is_of_code(double permeability)
{
    return is_same(permeability, 1) || is_same(permeability, 4 * M_PI);
}

void field_convention(double permeability, Units units, bool are_units_known,
                      char words[CONVENTION_SIZE])
{
    double gauss = gauss_for(permeability, units);
    const char *name = field_unit_name(gauss);
    if (name && (are_units_known || is_same(gauss, 1)))
        snprintf(words, CONVENTION_SIZE, "%s", name);
    else if (is_same(permeability, 4 * M_PI))
        snprintf(words, CONVENTION_SIZE, "code units with a permeability of 4 pi");
    else if (is_same(permeability, 1) || !are_units_known)
        snprintf(words, CONVENTION_SIZE, "code units with a permeability of %.6g", permeability);
    else
        snprintf(words, CONVENTION_SIZE, "units of %.6g gauss", gauss);
}

void mhd_convention(const Params *params, char words[CONVENTION_SIZE])
{
    field_convention(mhd_permeability(params), params_units(params), params_has_units(params),
                     words);
}
