#include "physics/header.h"

#include <stdio.h>

#include "params/row.h"
#include "physics/gravity/settings.h"
#include "physics/sph/settings.h"

void header_state_physics(SetHeader *header, const Params *params)
{
    const EosSettings *eos = eos_settings(params);
    header->adiabatic_index = eos->gamma;
    header->gravitational_constant = gravity_settings(params)->constant;
    snprintf(header->gas_law, sizeof header->gas_law, "%s",
             eos->type == EOS_IDEAL ? "" : row_named("eos.type")->choices[eos->type]);
}
