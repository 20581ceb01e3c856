#include "io/phantom/meaning.h"

#include <string.h>

/* Until 2021, Phantom wrote a box also if it was not periodic. */
static const double FIRST_VERSION_WITH_TRUE_BOX = 2022;

static double or_else(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static void describe_box(const DumpSummary *summary, const Census *census, SetHeader *header,
                         double origin[3])
{
    const DumpNumbers *numbers = &summary->numbers;
    bool is_meant =
        numbers->majorv >= FIRST_VERSION_WITH_TRUE_BOX || strstr(summary->title, DUMP_OWN_MARK);
    bool has_box = !isnan(numbers->low[0]) && (is_meant || census->tallies[TALLY_OUTSIDE] == 0);
    header->has_boundaries = is_meant || !has_box;
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = has_box ? numbers->low[axis] : 0;
        header->box_size[axis] = has_box ? numbers->high[axis] - numbers->low[axis] : 0;
        header->periodic[axis] = has_box && is_meant;
    }
}

/* NULL if no run has that law. */
static const char *law_of(const DumpSummary *summary)
{
    double ieos = summary->numbers.ieos;
    bool has_energy = dump_has(summary->particle_arrays, ARRAY_ENERGY);
    bool is_small = !dump_has(summary->particle_arrays, ARRAY_VELOCITY);
    if ((has_energy || is_small) && (ieos == IEOS_ADIABATIC || isnan(ieos)))
        return "";
    if (ieos == IEOS_ISOTHERMAL || (ieos == IEOS_ADIABATIC && summary->numbers.gamma == 1))
        return "isothermal";
    if (ieos == IEOS_ADIABATIC)
        return "polytropic";
    if (ieos == IEOS_BAROTROPIC)
        return "barotropic";
    return ieos_is_locally_isothermal(ieos) ? "locally_isothermal" : NULL;
}

static void describe_gas(const DumpSummary *summary, const Census *census, SetHeader *header)
{
    const DumpNumbers *numbers = &summary->numbers;
    StatedRun *run = &header->run;
    const char *law = law_of(summary);
    if (law || isnan(numbers->ieos))
        snprintf(header->gas_law, sizeof header->gas_law, "%s", law ? law : "unknown");
    else
        snprintf(header->gas_law, sizeof header->gas_law, "ieos_%g", numbers->ieos);
    /* Phantom's isothermal laws have an index of 1, for which ours have no use. */
    if (numbers->gamma != 1 || (law && !*law))
        header->adiabatic_index = or_else(numbers->gamma, 0);
    run->polytropic_constant = or_else(numbers->rk2, 0) / RK2_PER_POLYK;
    if (!ieos_is_locally_isothermal(numbers->ieos))
        return;
    run->q = numbers->qfacdisc;
    run->polytropic_constant = or_else(disk_fit_polyk(&census->fit), run->polytropic_constant);
    run->misfit = disk_fit_scatter(&census->fit);
    run->central_mass = run->external == STATED_NO_FIELD ? census->fit.centers.total_mass : 0;
}

static void describe_run(const DumpSummary *summary, const Census *census, StatedRun *run)
{
    const int64_t *tallies = census->tallies;
    double external = or_else(summary->numbers.iexternalforce, 0);
    *run = (StatedRun){.is_known = true,
                       .is_binding = true,
                       .self_gravity = strstr(summary->title, DUMP_GRAVITY_MARK) != NULL,
                       .sink_type = tallies[TYPE_SINK] > 0 ? TYPE_SINK : 0,
                       .external = external == 0                      ? STATED_NO_FIELD
                                   : external == IEXTERNAL_POINT_MASS ? STATED_CENTRAL_MASS
                                                                      : STATED_OTHER_FIELD};
    snprintf(run->foreign_physics, sizeof run->foreign_physics, "%s",
             tallies[TALLY_BOUNDARY] > 0          ? "boundary particles"
             : tallies[TYPE_DUST_OR_BOUNDARY] > 0 ? "dust particles"
                                                  : summary->foreign_physics);
}

static void describe_quantities(const DumpSummary *summary, FilePart *part)
{
    part->has_ids = true;
    part->present = QUANTITY_BIT(QUANTITY_POSITION) | QUANTITY_BIT(QUANTITY_MASS) |
                    QUANTITY_BIT(QUANTITY_SUPPORT_RADIUS);
    const uint32_t blocks[] = {summary->particle_arrays, summary->sink_arrays};
    bool moves = true;
    for (size_t b = 0; b < COUNT_OF(blocks); b++)
        moves &= blocks[b] == 0 || dump_has(blocks[b], ARRAY_VELOCITY);
    part->header.run.is_partial = !moves;
    if (moves)
        part->present |= QUANTITY_BIT(QUANTITY_VELOCITY);
    if (dump_has(summary->particle_arrays, ARRAY_ENERGY))
        part->present |= QUANTITY_BIT(QUANTITY_INTERNAL_ENERGY);
    if (summary->numbers.hfact > 0)
        part->present |= QUANTITY_BIT(QUANTITY_DENSITY);
}

void dump_describe(const DumpSummary *summary, const Census *census, FilePart *part,
                   double origin[3])
{
    const DumpNumbers *numbers = &summary->numbers;
    *part = (FilePart){.format = SOURCE_PHANTOM};
    memcpy(part->counts, census->tallies, sizeof part->counts);
    SetHeader *header = &part->header;
    header->time = or_else(numbers->time, 0);
    header->dimension = 3;
    header->has_dimension = true;
    header->has_units = !(isnan(numbers->udist) && isnan(numbers->umass) && isnan(numbers->utime));
    if (header->has_units)
        header->units = (Units){numbers->udist, numbers->umass, numbers->utime};
    describe_box(summary, census, header, origin);
    describe_run(summary, census, &header->run);
    /* A run without gravity may have any units. */
    if (stated_run_has_gravity(&header->run) || !header->has_units)
        header->gravitational_constant = 1;
    if (part->counts[TYPE_GAS] > 0)
        describe_gas(summary, census, header);
    describe_quantities(summary, part);
    /* Its equations have mu_0 = 1, and umagfd in its header is the size that follows from that. */
    if (dump_has(summary->particle_arrays, ARRAY_FIELD))
        header->magnetism = (Magnetism){.is_present = true, .was_evolved = true, .permeability = 1};
}
