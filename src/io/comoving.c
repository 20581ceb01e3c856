#include "io/comoving.h"

#include <math.h>

#include "base/portable_math.h"
#include "particles/unit_change.h"

/* GADGET stores the peculiar velocity divided by sqrt(a), and the physical internal energy. */
ScaleExponents comoving_gadget_exponents(void)
{
    return (ScaleExponents){{[QUANTITY_POSITION] = 1,
                             [QUANTITY_VELOCITY] = 0.5,
                             [QUANTITY_DENSITY] = -3,
                             [QUANTITY_SUPPORT_RADIUS] = 1,
                             [QUANTITY_PRESSURE] = -3,
                             [QUANTITY_POTENTIAL] = -1,
                             [QUANTITY_ACCELERATION] = -2}};
}

ScaleExponents comoving_run_exponents(void)
{
    ScaleExponents exponents;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        exponents.of[q] = comoving_power(&quantity_table[q]);
    return exponents;
}

ComovingPowers comoving_usual_powers(Convention code)
{
    ScaleExponents gadget = comoving_gadget_exponents();
    return (ComovingPowers){gadget.of[QUANTITY_POSITION],
                            code == CONVENTION_GADGET ? gadget.of[QUANTITY_VELOCITY] : 0, 0};
}

double comoving_exponent(ComovingConvention convention, Quantity quantity, bool is_plural,
                         double adiabatic_index)
{
    if (convention == COMOVING_SWIFT && quantity == QUANTITY_VELOCITY)
        return 0;
    if (convention == COMOVING_SWIFT && is_plural && quantity == QUANTITY_INTERNAL_ENERGY)
        return -3 * (adiabatic_index - 1);
    if (convention == COMOVING_SWIFT && is_plural && quantity == QUANTITY_PRESSURE)
        return -3 * adiabatic_index;
    return comoving_gadget_exponents().of[quantity];
}

void scale_exponents_join(ScaleExponents *exponents, QuantitySet *seen, Quantity quantity,
                          double exponent)
{
    bool agrees = !(*seen & QUANTITY_BIT(quantity)) || exponents->of[quantity] == exponent;
    exponents->of[quantity] = agrees ? exponent : NAN;
    *seen |= QUANTITY_BIT(quantity);
}

Rescaling rescaling_create(Stream source, SetHeader *header, const ScaleExponents *from,
                           const ScaleExponents *to)
{
    Rescaling rescaling = {.source = source};
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        rescaling.factors[q] =
            from->of[q] == to->of[q] ? 1 : portable_pow(header->time, from->of[q] - to->of[q]);
    for (int axis = 0; axis < 3; axis++)
        header->box_size[axis] *= rescaling.factors[QUANTITY_POSITION];
    return rescaling;
}

void rescaling_change_units(Rescaling *rescaling, SetHeader *header, Units factor)
{
    double gamma = header->adiabatic_index > 0 ? header->adiabatic_index : USUAL_ADIABATIC_INDEX;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++)
        rescaling->factors[q] *=
            q == QUANTITY_INTERNAL_ENERGY && header->energy_is_entropy
                ? unit_change_of_entropy(factor, gamma)
                : unit_change_of_dataset(factor, &quantity_table[q], header->dimension);
    for (int axis = 0; axis < 3; axis++)
        header->box_size[axis] *= factor.length;
}

static bool read_rescaled(const void *holder, size_t first, ParticleBatch *batch, Error *error)
{
    const Rescaling *rescaling = holder;
    if (!rescaling->source.read(rescaling->source.holder, first, batch, error))
        return false;
    for (Quantity q = 0; q < QUANTITY_COUNT; q++) {
        size_t count = batch->count * (size_t)quantity_table[q].components;
        for (size_t i = 0; batch->values[q] && rescaling->factors[q] != 1 && i < count; i++)
            batch->values[q][i] *= rescaling->factors[q];
    }
    return true;
}

Stream rescaling_stream(const Rescaling *rescaling)
{
    return (Stream){rescaling->source.spans, rescaling->source.span_count, read_rescaled, rescaling,
                    rescaling->source.extras};
}
