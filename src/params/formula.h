/* Formulas in one variable, as people type them: (1 - q/2)^4 (1 + 2q), or exp(-q**2). */
#ifndef ASPHODEL_PARAMS_FORMULA_H
#define ASPHODEL_PARAMS_FORMULA_H

#include <stdbool.h>

/* Knows numbers, q, + - * / ^ **, superscript digits, brackets, exp and products without a sign.
 * Reads up to a comma or a semicolon, and skips what stands before an equals sign. False if the
 * text is no such formula. The value is for checks: its last bit may depend on the processor. */
bool formula_evaluate(const char *text, double q, double *value);

#endif
