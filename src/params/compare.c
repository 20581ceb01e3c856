#include "params/compare.h"

#include <stdlib.h>
#include <string.h>

#include "params/row.h"
#include "params/write.h"

bool params_agree_on(const Params *first, const Params *second, const ParamRow *row)
{
    char *a = params_value_text(first, row), *b = params_value_text(second, row);
    bool same = a && b ? strcmp(a, b) == 0 : a == b;
    free(a);
    free(b);
    return same;
}

bool params_agree(const Params *first, const Params *second, bool (*matters)(const ParamRow *))
{
    FOR_EACH_ROW (row, &parameter_table)
        if (matters(row) && !params_agree_on(first, second, row))
            return false;
    return true;
}
