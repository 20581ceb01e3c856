/* How cosmological files scale their values. A quantity's physical value is the stored one times
 * a^exponent, where a is the scale factor. */
#ifndef ASPHODEL_IO_COMOVING_H
#define ASPHODEL_IO_COMOVING_H

#include "io/stream.h"

typedef enum {
    COMOVING_GADGET, /* also AREPO and GIZMO */
    COMOVING_SWIFT,
    COMOVING_GADGET_UNSTATED /* the exponents in the file mean nothing */
} ComovingConvention;

typedef struct {
    double of[QUANTITY_COUNT];
} ScaleExponents;

/* What a dataset that states no exponent has. `is_plural` is whether it bears the name that it has
 * in SWIFT's snapshots, whose energies are comoving, unlike those of SWIFT's initial conditions. */
double comoving_exponent(ComovingConvention convention, Quantity quantity, bool is_plural,
                         double adiabatic_index);
ScaleExponents comoving_gadget_exponents(void);
/* Those of a cosmological run and its snapshots. */
ScaleExponents comoving_run_exponents(void);
/* Those of initial conditions for that code. */
ComovingPowers comoving_usual_powers(Convention code);

/* Takes the exponent of one more dataset of a quantity, and leaves NaN if those before had
 * another. `seen` starts empty and records which quantities have had one. */
void scale_exponents_join(ScaleExponents *exponents, QuantitySet *seen, Quantity quantity,
                          double exponent);

/* A stream whose values are those of another, in other exponents. Extras stay as they are. */
typedef struct {
    Stream source;
    double factors[QUANTITY_COUNT];
} Rescaling;

/* `header` is that of the source, and its box is rescaled like the positions. */
Rescaling rescaling_create(Stream source, SetHeader *header, const ScaleExponents *from,
                           const ScaleExponents *to);
/* Also multiplies its lengths, masses and times by `factor`. */
void rescaling_change_units(Rescaling *rescaling, SetHeader *header, Units factor);
/* `rescaling` must outlive the stream. */
Stream rescaling_stream(const Rescaling *rescaling);

#endif
