/* Elementary functions from IEEE arithmetic alone. The C library's pick their code by the CPU, so
 * their last bit may differ between nodes. These are good to a few units in the last place. */
#ifndef ASPHODEL_BASE_PORTABLE_MATH_H
#define ASPHODEL_BASE_PORTABLE_MATH_H

double portable_exp(double x);
double portable_log(double x);
/* For base >= 0. */
double portable_pow(double base, double exponent);
double portable_cbrt(double x);
/* sin and cos of 2 pi `turns`. */
double portable_sin_turns(double turns);
double portable_cos_turns(double turns);
double portable_erfc(double x);

#endif
