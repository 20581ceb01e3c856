#include "physics/modules.h"

#include <threads.h>

#define MODULE(name) extern const Module name##_module;
#include "physics/modules.def"
#undef MODULE

static const Module *const modules[] = {
#define MODULE(name) &name##_module,
#include "physics/modules.def"
#undef MODULE
};

const ModuleList physics_modules = {modules, COUNT_OF(modules)};

static void register_keys(void)
{
    const ParamTable *tables[COUNT_OF(modules)];
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(modules); k++)
        if (modules[k]->keys)
            tables[count++] = modules[k]->keys;
    params_register(tables, count);
}

void physics_register(void)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, register_keys);
}

bool physics_resolve(const ResolveContext *run, Error *error)
{
    for (size_t k = 0; k < COUNT_OF(modules); k++)
        if (modules[k]->resolve && !modules[k]->resolve(run, error))
            return false;
    return true;
}

bool physics_check(const Params *params, Error *error)
{
    for (size_t k = 0; k < COUNT_OF(modules); k++)
        if (modules[k]->check && !modules[k]->check(params, error))
            return false;
    return true;
}

bool physics_prepare(MPI_Comm comm, Params *params, ParticleSet *set, Error *error)
{
    for (size_t k = 0; k < COUNT_OF(modules); k++)
        if (modules[k]->prepare && !modules[k]->prepare(comm, params, set, error))
            return false;
    return true;
}
