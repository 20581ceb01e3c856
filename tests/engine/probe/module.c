#include "engine/module.h"
#include "probe.h"

static const ParamRow rows[] = {
    {PARAM_ROW(ProbeModule, "probe.split_after", split_after, REAL), .derived = "none",
     .help = "When particles begin to split."},
};

static const ParamTable keys = {rows, COUNT_OF(rows), sizeof(ProbeModule)};

static void plan_probe(void *self, Plan *plan)
{
    ProbeModule *probe = self;
    *probe = *(const ProbeModule *)params_settings(plan->params, &keys);
    if (isnan(probe->split_after))
        return;
    probe->arrow =
        plan_field(plan, (FieldRow){"arrow", .is_vector = true,
                                    .dataset = {"Arrow", .gas_only = true}, .is_input = true});
    probe->arrow_sum = plan_field(plan, (FieldRow){"arrow_sum", .is_vector = true,
                                                   .dataset = {"ArrowSum", .gas_only = true}});
    probe->parent = plan_field(plan, (FieldRow){"parent", FIELD_DOUBLE, .dataset.name = "Parent"});
    const Constants constants = CONSTANTS(*probe);
    plan_pass(plan, STAGE_GRADIENTS, "probe",
              (Pass){.pairs = KERNEL(probe_sum_arrows),
                     .constants = constants,
                     .record = plan_record(plan, &probe->arrow, 1)});
    plan_pass(plan, STAGE_KICKED, "probe",
              (Pass){.each = KERNEL(probe_flag), .constants = constants, .only_gas = true});
    plan_pass(plan, STAGE_SPAWNED, "probe",
              (Pass){.each = KERNEL(probe_split), .constants = constants});
}

const Module probe_module = {.keys = &keys, .size = sizeof(ProbeModule), .plan = plan_probe};
