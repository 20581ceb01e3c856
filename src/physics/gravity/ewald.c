#include "physics/gravity/ewald.h"

#include <math.h>

#include "base/memory.h"
#include "base/portable_math.h"

/* Both sums end where their Gaussian has fallen to exp(-cutoff^2). */
static const double cutoff = 4.5;

typedef struct {
    double side[3], volume;
    double alpha; /* the inverse width of the Gaussian that splits the sum */
} Lattice;

#define FOR_EACH_TERM(x, y, z)                                                                     \
    for (int x = 0; (x) <= EWALD_ORDER; (x)++)                                                     \
        for (int y = 0; (x) + (y) <= EWALD_ORDER; (y)++)                                           \
            for (int z = 0; (x) + (y) + (z) <= EWALD_ORDER; (z)++)

/* (-1/r d/dr)^n of erfc(alpha r) / r, less 1 / r for the nearest image. */
static void screened_derivatives(double alpha, double r, bool nearest,
                                 double radial[EWALD_ORDER + 1])
{
    double gaussian = M_2_SQRTPI * alpha * portable_exp(-alpha * alpha * r * r);
    for (int n = 0; n <= EWALD_ORDER; n++) {
        if (r == 0) {
            radial[n] = -gaussian / (2 * n + 1);
        } else if (n == 0) {
            radial[n] = (portable_erfc(alpha * r) - nearest) / r;
            continue;
        } else {
            radial[n] = ((2 * n - 1) * radial[n - 1] + gaussian) / (r * r);
        }
        gaussian *= 2 * alpha * alpha;
    }
}

static void add_image(const Lattice *lattice, const double at[3], const int image[3], double *terms)
{
    /* By the chain rule, n derivatives along an axis bring `all` with n radial derivatives, and
     * `fewer` with n - 1. */
    double all[3][EWALD_ORDER + 1], fewer[3][EWALD_ORDER + 1], squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double x = at[axis] + image[axis] * lattice->side[axis];
        memcpy(all[axis], (double[]){1, -x, x * x, -x * x * x}, sizeof all[axis]);
        memcpy(fewer[axis], (double[]){0, 0, -1, 3 * x}, sizeof fewer[axis]);
        squared += x * x;
    }
    bool nearest = !image[0] && !image[1] && !image[2];
    if (!nearest && lattice->alpha * sqrt(squared) > cutoff)
        return;
    double radial[EWALD_ORDER + 1];
    screened_derivatives(lattice->alpha, sqrt(squared), nearest, radial);
    FOR_EACH_TERM(x, y, z)
    {
        int order = x + y + z;
        double lower = fewer[0][x] * all[1][y] * all[2][z] + all[0][x] * fewer[1][y] * all[2][z] +
                       all[0][x] * all[1][y] * fewer[2][z];
        terms[ewald_term(x, y, z)] +=
            all[0][x] * all[1][y] * all[2][z] * radial[order] + lower * radial[MAX(order - 1, 0)];
    }
}

/* A wave and its mirror images, whose sum is a product of cosines. */
static void add_wave(const Lattice *lattice, const double at[3], const int wave[3], double *terms)
{
    double k[3], squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        k[axis] = 2 * M_PI * wave[axis] / lattice->side[axis];
        squared += k[axis] * k[axis];
    }
    double exponent = squared / (4 * lattice->alpha * lattice->alpha);
    if (squared == 0 || exponent > cutoff * cutoff)
        return;
    double amplitude = 4 * M_PI / lattice->volume * portable_exp(-exponent) / squared;
    double factor[3][EWALD_ORDER + 1];
    for (int axis = 0; axis < 3; axis++) {
        double turns = wave[axis] * at[axis] / lattice->side[axis];
        factor[axis][0] = portable_cos_turns(turns);
        factor[axis][1] = -k[axis] * portable_sin_turns(turns);
        for (int n = 2; n <= EWALD_ORDER; n++)
            factor[axis][n] = -k[axis] * k[axis] * factor[axis][n - 2];
        amplitude *= wave[axis] > 0 ? 2 : 1;
    }
    FOR_EACH_TERM(x, y, z)
    terms[ewald_term(x, y, z)] += amplitude * factor[0][x] * factor[1][y] * factor[2][z];
}

static void sum_point(const Lattice *lattice, const double at[3], float *out)
{
    /* The constant makes the mean potential zero. */
    double terms[EWALD_TERMS] = {-M_PI / (lattice->alpha * lattice->alpha * lattice->volume)};
    int images[3], waves[3], n[3];
    for (int axis = 0; axis < 3; axis++) {
        images[axis] = (int)((cutoff / lattice->alpha + at[axis]) / lattice->side[axis]);
        waves[axis] = (int)(cutoff * lattice->alpha * lattice->side[axis] / M_PI);
    }
    for (n[0] = -images[0]; n[0] <= images[0]; n[0]++)
        for (n[1] = -images[1]; n[1] <= images[1]; n[1]++)
            for (n[2] = -images[2]; n[2] <= images[2]; n[2]++)
                add_image(lattice, at, n, terms);
    for (n[0] = 0; n[0] <= waves[0]; n[0]++)
        for (n[1] = 0; n[1] <= waves[1]; n[1]++)
            for (n[2] = 0; n[2] <= waves[2]; n[2]++)
                add_wave(lattice, at, n, terms);
    for (int k = 0; k < EWALD_TERMS; k++)
        out[k] = (float)terms[k];
}

static double separation_at(size_t place)
{
    const size_t per_octave = 1 << EWALD_BITS;
    return ldexp(1 + (double)(place % per_octave) / (double)per_octave, (int)(place / per_octave)) -
           1;
}

Ewald ewald_create(const Box *box)
{
    Ewald ewald = {.unit = (float)box_periodic_limit(box)};
    Lattice lattice = {.volume = 1};
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        lattice.side[axis] = box->range[axis] / ewald.unit;
        lattice.volume *= lattice.side[axis];
        /* Up to the first point whose share begins beyond the middle of the box. */
        size_t last = 0;
        while (separation_at(last) + separation_at(last + 1) < 1.0001 * lattice.side[axis])
            last++;
        ewald.points[axis] = (uint32_t)last + 1;
        count *= last + 1;
    }
    lattice.alpha = sqrt(M_PI) / portable_cbrt(lattice.volume);
    ewald.terms = NEW_ARRAY(float, count *EWALD_TERMS);
#pragma omp parallel for
    for (size_t k = 0; k < count; k++) {
        size_t row = k / ewald.points[2];
        double at[3] = {separation_at(row / ewald.points[1]), separation_at(row % ewald.points[1]),
                        separation_at(k % ewald.points[2])};
        sum_point(&lattice, at, ewald.terms + k * EWALD_TERMS);
    }
    return ewald;
}

void ewald_free(Ewald *ewald)
{
    free(ewald->terms);
    *ewald = (Ewald){0};
}
