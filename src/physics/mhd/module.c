/* Ideal magnetohydrodynamics. docs/mhd.md has the formulas. */
#include "engine/simulation.h"
#include "physics/mhd/settings.h"

static void plan_mhd(void *self, Plan *plan)
{
    (void)self;
    if (mhd_settings(plan->params)->enabled)
        plan_field(plan, (FieldRow){"field_per_density", FIELD_DOUBLE, .is_vector = true,
                                    .dataset = {"MagneticField", .gas_only = true, .usual = true},
                                    .is_input = true});
}

const Module mhd_module = {.keys = &mhd_keys, .resolve = mhd_resolve, .plan = plan_mhd};
