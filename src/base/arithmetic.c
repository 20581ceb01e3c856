#include "base/arithmetic.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stddef.h>

#include "base/comm.h"
#include "base/log.h"

/* What the compiler did that it should not, or NULL. The operands are volatile, so that it does to
 * these expressions what it would do to any others. */
static const char *unsafe_optimization(void)
{
    volatile double unknown[] = {0x1p60, 1, 1 + 0x1p-30, -1 - 0x1p-29, NAN, 5};
    double large = unknown[0], one = unknown[1], near_one = unknown[2];
    if ((large + one) - large != 0)
        return "reorders sums";
    if (near_one * near_one + unknown[3] != 0)
        return "fuses products with sums";
    if (isfinite(unknown[4]))
        return "assumes that all numbers are finite";
    if (unknown[5] / 3 != 0x1.aaaaaaaaaaaabp0)
        return "multiplies in place of dividing";
    return NULL;
}

static bool flushes_small_numbers(void)
{
    volatile float smallest_normal = FLT_MIN;
    volatile float half = smallest_normal / 2;
    return half * 2 != smallest_normal;
}

bool arithmetic_check(MPI_Comm comm, Error *error)
{
    bool to_nearest = fegetround() == FE_TONEAREST;
    if (comm_any(comm, !to_nearest || flushes_small_numbers()))
        log_warning(comm, "this program has set the processor to flush small numbers or to round "
                          "otherwise, which changes bits; link it without -ffast-math");
    const char *optimization = to_nearest ? unsafe_optimization() : NULL;
    if (optimization)
        error_set(error, STATUS_FAILED,
                  "the compiler of this build %s, so results cannot be trusted; build again "
                  "without fast-math options",
                  optimization);
    return error_agree(comm, error);
}
