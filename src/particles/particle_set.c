#include "particles/particle_set.h"

#include "base/error.h"
#include "base/memory.h"

void particle_set_allocate(ParticleSet *set, size_t count)
{
    set->count = count;
    set->position = memory_zeroed(count, sizeof *set->position);
    set->velocity = memory_zeroed(count, sizeof *set->velocity);
    set->mass = NEW_ZEROED(double, count);
    set->internal_energy = NEW_ZEROED(double, count);
    set->density = NULL;
    set->extras.count = 0;
    set->id = NEW_ZEROED(uint64_t, count);
    set->type = NEW_ZEROED(uint8_t, count);
}

void particle_set_allocate_extras(ParticleSet *set, const Extras *extras)
{
    set->extras = *extras;
    for (size_t extra = 0; extra < extras->count; extra++)
        set->extra_values[extra] =
            memory_zeroed(set->count, (size_t)extras->rows[extra].components * sizeof(double));
}

/* The number of extras if there is none of that name. */
static size_t find_extra(const ParticleSet *set, const char *name)
{
    size_t extra = 0;
    while (extra < set->extras.count && strcmp(set->extras.rows[extra].name, name) != 0)
        extra++;
    return extra;
}

bool particle_set_has_extra(const ParticleSet *set, const char *name)
{
    return find_extra(set, name) < set->extras.count;
}

double *particle_set_need_extra(ParticleSet *set, const QuantityRow *row)
{
    size_t extra = find_extra(set, row->name);
    if (extra == MOST_EXTRAS)
        error_abort("internal error: there is no room for %s", row->name);
    if (extra == set->extras.count) {
        set->extras.rows[set->extras.count++] = *row;
        set->extra_values[extra] =
            memory_zeroed(set->count, (size_t)row->components * sizeof(double));
    }
    return set->extra_values[extra];
}

static void copy_particle(const ParticleSet *from, size_t i, ParticleSet *to, size_t j)
{
    memcpy(to->position[j], from->position[i], sizeof *to->position);
    memcpy(to->velocity[j], from->velocity[i], sizeof *to->velocity);
    to->mass[j] = from->mass[i];
    to->internal_energy[j] = from->internal_energy[i];
    to->id[j] = from->id[i];
    to->type[j] = from->type[i];
    if (to->density && from->density)
        to->density[j] = from->density[i];
    for (size_t k = 0; k < to->extras.count; k++) {
        size_t components = (size_t)to->extras.rows[k].components;
        const double *values = from->extra_values[find_extra(from, to->extras.rows[k].name)];
        memcpy(to->extra_values[k] + j * components, values + i * components,
               components * sizeof(double));
    }
}

ParticleSet particle_set_join(const ParticleSet *parts, size_t count)
{
    size_t total = 0, done = 0;
    for (const ParticleSet *part = parts; part < parts + count; part++)
        for (size_t i = 0; i < part->count; i++)
            total += part->type[i] != TYPE_NONE;
    ParticleSet set = {.header = parts->header};
    particle_set_allocate(&set, total);
    particle_set_allocate_extras(&set, &parts->extras);
    set.density = parts->density ? NEW_ZEROED(double, total) : NULL;
    for (const ParticleSet *part = parts; part < parts + count; part++)
        for (size_t i = 0; i < part->count; i++)
            if (part->type[i] != TYPE_NONE)
                copy_particle(part, i, &set, done++);
    return set;
}

void particle_set_free(ParticleSet *set)
{
    free(set->position);
    free(set->velocity);
    free(set->mass);
    free(set->internal_energy);
    free(set->density);
    free(set->id);
    free(set->type);
    for (size_t extra = 0; extra < set->extras.count; extra++)
        free(set->extra_values[extra]);
    *set = (ParticleSet){.header = set->header};
}
