#include "physics/header.h"

#include <stdio.h>

#include "params/row.h"
#include "physics/cosmology/settings.h"
#include "physics/gravity/settings.h"
#include "physics/mhd/settings.h"
#include "physics/sinks/settings.h"
#include "physics/sph/settings.h"

static StatedField stated_field(const GravitySettings *gravity)
{
    if (gravity->external.count == 0)
        return STATED_NO_FIELD;
    const ExternalField *field = gravity->external.items;
    bool is_central = gravity->external.count == 1 && field->type == EXTERNAL_POINT_MASS &&
                      field->center[0] == 0 && field->center[1] == 0 && field->center[2] == 0;
    return is_central ? STATED_CENTRAL_MASS : STATED_OTHER_FIELD;
}

/* That of a locally isothermal gas changes with the masses of the sinks, and is not known here. */
static double polytropic_constant(const EosSettings *eos)
{
    if (eos->type == EOS_ISOTHERMAL || eos->type == EOS_BAROTROPIC)
        return eos->sound_speed * eos->sound_speed;
    return eos->type == EOS_POLYTROPIC ? eos->polytropic_constant : 0;
}

void header_state_physics(SetHeader *header, const Params *params)
{
    const EosSettings *eos = eos_settings(params);
    header->adiabatic_index = eos->gamma;
    header->gravitational_constant = gravity_settings(params)->constant;
    header->cosmological = run_is_cosmological(params);
    if (header->cosmological) {
        header->cosmology = cosmology_settings(params)->universe;
        header->cosmology.baryon = fmax(header->cosmology.baryon, 0);
    }
    snprintf(header->gas_law, sizeof header->gas_law, "%s",
             eos->type == EOS_IDEAL ? "" : row_named("eos.type")->choices[eos->type]);
    header->run = (StatedRun){.is_known = true,
                              .polytropic_constant = polytropic_constant(eos),
                              .q = eos->type == EOS_LOCALLY_ISOTHERMAL ? eos->q : 0,
                              .self_gravity = gravity_settings(params)->self,
                              .sink_type = sink_settings(params)->enabled ? sink_type(params) : 0,
                              .external = stated_field(gravity_settings(params))};
    if (mhd_settings(params)->enabled)
        header->magnetism =
            (Magnetism){.was_evolved = true, .permeability = mhd_permeability(params)};
}
