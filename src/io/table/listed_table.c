#include "io/table/listed_table.h"

#include <unistd.h>

#include "base/comm.h"
#include "params/read.h"
#include "params/row.h"
#include "params/value.h"
#include "params/write.h"

static int lists_given(const Params *params, const ListedTable *table)
{
    return params_is_given(params, table->list_keys[0]) +
           params_is_given(params, table->list_keys[1]);
}

/* Collective. */
static bool is_gone(MPI_Comm comm, const char *path)
{
    return comm_any(comm, comm_rank(comm) == 0 && access(path, R_OK) != 0);
}

static bool override(Params *params, const char *key, const char *text, Error *error)
{
    char *assignment = memory_format("%s=%s", key, text);
    bool ok = params_override(params, assignment, error);
    free(assignment);
    return ok;
}

static bool check_agreement(const Params *params, const ListedTable *table, const char *key,
                            ParamList read, Error *error)
{
    ParamList given = value_items(row_named(key), params);
    const double *ours = given.items, *theirs = read.items;
    size_t row = 0;
    while (row < MIN(given.count, read.count) && ours[row] == theirs[row])
        row++;
    return row == MAX(given.count, read.count) ||
           params_refuse(params, key, error,
                         "%s differs from %s in row %zu; remove either %s, or %s and %s", key,
                         table->path, row + 1, table->file_key, table->list_keys[0],
                         table->list_keys[1]);
}

static bool fill(Params *params, const ListedTable *table, const char *key, ParamList read,
                 Error *error)
{
    if (params_is_given(params, key))
        return check_agreement(params, table, key, read, error);
    /* A copy of a run's settings still has the list of its earlier file. */
    if (!override(params, key, "null", error))
        return false;
    MemoryStream text;
    FILE *out = memory_stream_open(&text);
    for (size_t k = 0; k < read.count; k++)
        fprintf(out, "%.17g, ", ((const double *)read.items)[k]);
    char *list = memory_stream_finish(&text);
    params_suggest(params, key, "[%s]", list);
    free(list);
    return true;
}

bool listed_table_needs_file(MPI_Comm comm, Params *params, const ListedTable *table, Error *error)
{
    if (!params_is_given(params, table->file_key)) {
        if (lists_given(params, table) > 0)
            override(params, table->file_key, "null", error);
        return false;
    }
    if (lists_given(params, table) < LISTED_COLUMNS || !is_gone(comm, table->path))
        return true;
    params_warn(comm, params, table->file_key,
                "%s cannot be read, so the run keeps its saved table", table->path);
    return false;
}

bool listed_table_fill(Params *params, const ListedTable *table, ParamList columns[LISTED_COLUMNS],
                       Error *error)
{
    bool ok = true;
    for (int k = 0; k < LISTED_COLUMNS; k++) {
        ok = ok && fill(params, table, table->list_keys[k], columns[k], error);
        free(columns[k].items);
    }
    return ok;
}

void listed_table_keep(MPI_Comm comm, Params *params, const ListedTable *table, const Params *saved,
                       Error *error)
{
    if (lists_given(params, table) > 0 || !is_gone(comm, table->path))
        return;
    for (int k = 0; k < LISTED_COLUMNS; k++) {
        char *text = params_value_text(saved, row_named(table->list_keys[k]));
        if (text)
            override(params, table->list_keys[k], text, error);
        free(text);
    }
}
