#include "particles/unit_change.h"

#include "base/portable_math.h"

double unit_change_of_dataset(Units factor, const QuantityRow *row, int dimension)
{
    const struct {
        double factor;
        int power;
    } parts[] = {{factor.mass, row->mass},
                 {factor.length, length_exponent(row, dimension)},
                 {factor.time, row->time}};
    double scale = 1;
    for (size_t k = 0; k < COUNT_OF(parts); k++)
        for (int done = 0; done < abs(parts[k].power); done++)
            scale = parts[k].power > 0 ? scale * parts[k].factor : scale / parts[k].factor;
    return scale;
}

double unit_change_of_entropy(Units factor, double gamma)
{
    double speed = factor.length / factor.time;
    double density = factor.mass / (factor.length * factor.length * factor.length);
    return speed * speed * portable_pow(density, 1 - gamma);
}
