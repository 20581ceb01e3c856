#include "setup/cooling_file.h"

#include "io/table/listed_table.h"
#include "io/table/read_cooling.h"
#include "params/read.h"
#include "params/row.h"
#include "physics/cooling/settings.h"

static const char TEMPERATURES[] = "cooling.temperatures", LAMBDAS[] = "cooling.lambdas";

static ListedTable table_of(const Params *params)
{
    return (ListedTable){cooling_settings(params)->file, "cooling.file", {TEMPERATURES, LAMBDAS}};
}

bool setup_is_cooling_list(const ParamRow *row)
{
    return row == row_named(TEMPERATURES) || row == row_named(LAMBDAS);
}

bool setup_read_cooling_file(MPI_Comm comm, Params *params, Error *error)
{
    const ListedTable table = table_of(params);
    /* The module refuses a file that its type has no use for. */
    if (!table.path ||
        (params_has(params, "cooling.type") && cooling_settings(params)->type != COOLING_TABLE))
        return true;
    if (!listed_table_needs_file(comm, params, &table, error))
        return error->status == STATUS_OK;
    const CoolingLimits limits = {MOST_COOLING_ROWS, row_named(LAMBDAS)->range};
    ParamList lists[LISTED_COLUMNS];
    return cooling_table_read(comm, table.path, limits, &lists[0], &lists[1], error) &&
           listed_table_fill(params, &table, lists, error);
}

void setup_keep_cooling_table(MPI_Comm comm, Params *params, const Params *saved, Error *error)
{
    const ListedTable table = table_of(params);
    if (table.path)
        listed_table_keep(comm, params, &table, saved, error);
}
