/* Formulas as people type them: (1 - q/2)^4 (1 + 2q), or sin(2 pi x) exp(-y**2). They have numbers,
 * variables, pi, + - * / ^ **, superscript digits, brackets, products without a sign, and the
 * functions of FORMULA_FUNCTIONS. Their values have the same bits on any processor. */
#ifndef ASPHODEL_PARAMS_FORMULA_H
#define ASPHODEL_PARAMS_FORMULA_H

#include <stdbool.h>

#include "base/memory.h"

#define FORMULA_FUNCTIONS "sin, cos, tan, tanh, exp, log, sqrt, abs, sign and step"

/* Counts brackets, signs and powers within each other. */
enum { DEEPEST_FORMULA = 32 };

/* In postfix order. */
typedef LIST_OF(struct FormulaStep) Formula;

typedef struct {
    const char *at; /* the first that could not be read, which may be the end */
    bool is_too_deep;
} FormulaStop;

/* Reads as much of `text` as is a formula, in which each letter of `variables` is one. False if it
 * breaks off. The caller frees the list in either case. */
bool formula_read(const char *text, const char *variables, Formula *formula, FormulaStop *stop);

/* `variables` are in the order of their letters. Not finite where the formula is not defined. */
double formula_value(const Formula *formula, const double *variables);

/* Both for one in q. Reads up to a comma or a semicolon, and skips what stands before an equals
 * sign. False if the text is no such formula. */
bool formula_evaluate(const char *text, double q, double *value);

#endif
