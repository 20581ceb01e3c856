#include "physics/sph/kernel_properties.h"
#include "physics/sph/kernel_shape.h"

static KernelPoint at(const Kernel *kernel, double q)
{
    Lanes distance = lanes_all((float)q), inverse_support = lanes_all((float)(1 / kernel->kappa));
    return (KernelPoint){kernel_value(kernel, distance, inverse_support)[0],
                         -kernel_slope(kernel, distance, inverse_support)[0]};
}

const KernelProbe LANES_NAME(kernel_probe) = {at};
