#include "physics/scalars/settings.h"

#include <fnmatch.h>
#include <strings.h>

#include "base/log.h"
#include "params/read.h"
#include "params/row.h"
#include "params/write.h"
#include "physics/scalars/diffusion.h"

#define SETTING(member, kind) PARAM_ROW(ScalarSettings, "scalars." #member, member, kind)

static const ParamRow rows[] = {
    {SETTING(names, TEXT), .count = PARAM_ANY_COUNT, .derived = "the file's metals and dye",
     .is_fixed = true,
     .help = "The datasets of the initial conditions that the gas carries along; [] for none."},
    {SETTING(components, INTEGER), .count = PARAM_ANY_COUNT, .range = "[1, 32]",
     .derived = "the file's", .is_fixed = true,
     .help = "How many values per particle each of scalars.names has."},
    {SETTING(diffusivity, REAL), MEASURES(diffusivity), NOT_NEGATIVE, .fallback = "0",
     .help = "A constant D in dc/dt = div(rho D grad c) / rho."},
    {SETTING(turbulent_diffusion, REAL), .range = "[0, 10]", .fallback = "0",
     .help = "Adds to D this multiple of the shear times the square of a pair's distance."},
};

const ParamTable scalar_keys = {rows, COUNT_OF(rows), sizeof(ScalarSettings)};

/* As GADGET, GIZMO, SWIFT and AREPO call them. A table numbers the components. */
static bool is_usual_name(const char *name)
{
    return fnmatch("@(Metallicity|MetalMassFraction?(s)|ElementMassFractions|ElementAbundance|"
                   "GFM_Metallicity|GFM_Metals|PassiveScalars|Dye)?(_+([0-9]))",
                   name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static const CatalogEntry *find_entry(const Catalog *catalog, const char *name)
{
    for (size_t k = 0; k < catalog->count; k++)
        if (strcasecmp(catalog->items[k].name, name) == 0)
            return &catalog->items[k];
    return NULL;
}

/* The reader names those that are left out for want of room. */
static void suggest_names(Params *params, const Catalog *catalog)
{
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    int components = 0;
    for (size_t k = 0; k < catalog->count; k++) {
        const CatalogEntry *entry = &catalog->items[k];
        if (is_usual_name(entry->name) && find_entry(catalog, entry->name) == entry &&
            entry->components <= MOST_SCALAR_COMPONENTS - components) {
            fprintf(out, "%s, ", entry->name);
            components += entry->components;
        }
    }
    char *list = memory_stream_finish(&text);
    if (components > 0)
        params_suggest(params, "scalars.names", "[%s]", list);
    free(list);
}

static bool refuse_absent(const Params *params, const Catalog *catalog, const char *name,
                          Error *error)
{
    if (!params->initial_conditions.file)
        return params_refuse(params, "scalars.names", error,
                             "a built-in problem has no dataset %s; write its particles with "
                             "'asphodel ic', add the dataset, and start from that file",
                             name);
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (size_t k = 0; k < catalog->count; k++)
        fprintf(out, "%s%s", k ? ", " : "", catalog->items[k].name);
    char *list = memory_stream_finish(&text);
    params_refuse(params, "scalars.names", error,
                  "%s has no dataset %s with a row of numbers for each gas particle; "
                  "its further datasets: %.500s",
                  params->initial_conditions.file, name, *list ? list : "none");
    free(list);
    return false;
}

static bool suggest_components(Params *params, const Catalog *catalog, Error *error)
{
    const ParamList *names = &scalar_settings(params)->names;
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (size_t k = 0; k < names->count && error->status == STATUS_OK; k++) {
        const char *name = ((char **)names->items)[k];
        const CatalogEntry *entry = find_entry(catalog, name);
        if (!entry)
            refuse_absent(params, catalog, name, error);
        else if (entry->components > MOST_SCALAR_COMPONENTS)
            params_refuse(params, "scalars.names", error,
                          "%s has %d values per particle; the limit is %d", name, entry->components,
                          MOST_SCALAR_COMPONENTS);
        else
            fprintf(out, "%d, ", entry->components);
    }
    char *list = memory_stream_finish(&text);
    if (names->count > 0 && error->status == STATUS_OK)
        params_suggest(params, "scalars.components", "[%s]", list);
    free(list);
    return error->status == STATUS_OK;
}

/* They become the names of datasets, of attributes and of columns in CSV. */
static bool check_names(const Params *params, Error *error)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const ParamList *list = &scalar_settings(params)->names;
    char *const *names = list->items;
    if (list->count > MOST_SCALAR_COMPONENTS)
        return params_refuse(params, "scalars.names", error,
                             "scalars.names lists %zu datasets; the limit is %d", list->count,
                             MOST_SCALAR_COMPONENTS);
    for (size_t k = 0; k < list->count; k++) {
        size_t length = strspn(names[k], allowed);
        if (length == 0 || length >= EXTRA_NAME_SIZE || names[k][length])
            return params_refuse(
                params, "scalars.names", error,
                "the name '%.80s' must be up to %d letters, digits and underscores", names[k],
                EXTRA_NAME_SIZE - 1);
        if (strncasecmp(names[k], "removed", strlen("removed")) == 0)
            return params_refuse(
                params, "scalars.names", error,
                "the name %s would clash with the removed_ columns of statistics.csv", names[k]);
        for (size_t earlier = 0; earlier < k; earlier++)
            if (strcasecmp(names[earlier], names[k]) == 0)
                return params_refuse(params, "scalars.names", error, "scalars.names lists %s twice",
                                     names[k]);
    }
    return true;
}

static bool check_counts(const Params *params, bool is_restart, Error *error)
{
    const ScalarSettings *settings = scalar_settings(params);
    if (is_restart && settings->components.count != settings->names.count)
        return params_refuse(
            params, "scalars.names", error,
            "scalars.names cannot change within a run, so start a new one from a snapshot");
    if (settings->components.count != settings->names.count)
        return params_refuse(params, "scalars.components", error,
                             "scalars.components needs one value for each of scalars.names (%zu), "
                             "not %zu; leave it out",
                             settings->names.count, settings->components.count);
    int total = 0;
    for (size_t k = 0; k < settings->components.count; k++)
        total += (int)((const int64_t *)settings->components.items)[k];
    if (total > MOST_SCALAR_COMPONENTS)
        return params_refuse(params, "scalars.names", error,
                             "the scalars have %d values per particle; the limit is %d", total,
                             MOST_SCALAR_COMPONENTS);
    const char *key =
        settings->diffusivity > 0 ? "scalars.diffusivity" : "scalars.turbulent_diffusion";
    return total > 0 || !scalars_diffuse(settings) ||
           params_refuse(params, key, error, "%s has nothing to diffuse; %s", key,
                         is_restart ? "this run began without scalars"
                                    : "list datasets in scalars.names");
}

bool scalars_resolve(const ResolveContext *run, Error *error)
{
    if (run->catalog)
        suggest_names(run->params, run->catalog);
    if (!check_names(run->params, error) ||
        (run->catalog && !suggest_components(run->params, run->catalog, error)) ||
        !check_counts(run->params, !run->catalog, error))
        return false;
    if (scalar_settings(run->params)->names.count > 0) {
        char *names = params_value_text(run->params, row_named("scalars.names"));
        log_info(run->comm, "The gas carries the passive scalars %s", names);
        free(names);
    }
    return true;
}
