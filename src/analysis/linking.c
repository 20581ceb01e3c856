#include "analysis/linking.h"

#include "base/portable_math.h"

static int linked_type(const int64_t counts[PARTICLE_TYPES])
{
    return counts[TYPE_DARK_MATTER] > 0 ? TYPE_DARK_MATTER : TYPE_GAS;
}

/* The volume that the linked particles would fill at their mean density. In a zoom, that is the
 * region of high resolution. */
static double linked_volume(const Matter *matter, int type)
{
    const double *box = matter->period, *masses = matter->masses;
    const Cosmology *universe = &matter->header.cosmology;
    double volume = box[0] * box[1] * box[2];
    if (!matter->header.cosmological || type != TYPE_DARK_MATTER)
        return volume;
    double dark = 0;
    for (int other = TYPE_DARK_MATTER; other < PARTICLE_TYPES; other++)
        dark += other == TYPE_STAR ? 0 : masses[other];
    /* Coarse particles stand for baryons too, where only the fine ones have gas beside them. */
    bool is_zoom_with_gas =
        dark > masses[TYPE_DARK_MATTER] && masses[TYPE_GAS] + masses[TYPE_STAR] > 0;
    if (is_zoom_with_gas && universe->baryon > 0 && universe->baryon < universe->matter)
        dark = matter->mass * (1 - universe->baryon / universe->matter);
    return volume * (masses[TYPE_DARK_MATTER] / dark);
}

Linking linking_of(const Params *params, const Matter *matter)
{
    Linking linking = {linked_type(matter->counts), params->output.group_linking_length,
                       params->output.group_min_members};
    double count = (double)MAX(matter->counts[linking.type], 1);
    if (isnan(linking.length))
        linking.length = params->output.group_linking_factor *
                         portable_cbrt(linked_volume(matter, linking.type) / count);
    return linking;
}

const char *linking_obstacle(const Params *params, const SetHeader *header,
                             const int64_t counts[PARTICLE_TYPES])
{
    if (header->dimension != 3)
        return "groups need three dimensions";
    if (counts[linked_type(counts)] == 0)
        return "groups need dark matter of type 1, or else gas, and there is neither";
    if (isnan(params->output.group_linking_length) && !matter_wraps_on_all_axes(header))
        return "the box is not periodic on all axes, so the particles have no mean spacing to link "
               "groups by; set output.group_linking_length";
    return NULL;
}
