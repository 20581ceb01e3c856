#include "params/read.h"

#include <stdarg.h>

#include "base/memory.h"
#include "params/mapping.h"
#include "params/row.h"
#include "params/value.h"

typedef struct {
    size_t length; /* how many values were given */
    bool has_value;
    char *place; /* NULL unless the user gave it */
} Origin;

struct ParamOrigins {
    char *file;
    Origin *rows;
    MeasuredList measured;
};

static Origin *origin_of(const Params *params, const ParamRow *row)
{
    return &params->origins->rows[row - parameter_table.rows];
}

static void set_origin(Params *params, const ParamRow *row, Origin origin)
{
    free(origin_of(params, row)->place);
    *origin_of(params, row) = origin;
}

/* Drops those that `row` holds, or all if it is NULL. */
static void forget_measured(Params *params, const ParamRow *row)
{
    MeasuredList *list = &params->origins->measured;
    size_t kept = 0;
    for (size_t k = 0; k < list->count; k++)
        if (!row || list->items[k].owner == row)
            measured_free(&list->items[k]);
        else
            list->items[kept++] = list->items[k];
    list->count = kept;
}

void params_init(Params *params)
{
    if (parameter_table.count == 0)
        error_abort("internal error: params_register has to come first");
    *params = (Params){.origins = NEW_ZEROED(ParamOrigins, 1)};
    params->origins->rows = NEW_ZEROED(Origin, parameter_table.count);
    FOR_EACH_ROW (row, &parameter_table)
        value_reset(row, params, NULL);
}

void params_free(Params *params)
{
    if (!params->origins)
        return;
    FOR_EACH_ROW (row, &parameter_table) {
        value_clear(row, params);
        free(origin_of(params, row)->place);
    }
    forget_measured(params, NULL);
    LIST_FREE(&params->origins->measured);
    free(params->origins->file);
    free(params->origins->rows);
    free(params->origins);
    params->origins = NULL;
}

/* Notes that the row has just been read from `value` (NULL for null), and drops its rivals. */
static void record(Params *params, const ParamRow *row, const yaml_node_t *value, char *place)
{
    set_origin(params, row, (Origin){value ? value_length(row, value) : 0, value != NULL, place});
    if (strcmp(row->key, "cosmology.hubble") == 0)
        params->units.hubble = value ? *(double *)value_items(row, params).items : 0;
    FOR_EACH_ROW (other, &parameter_table)
        if (value && rows_conflict(row, other)) {
            value_reset(other, params, params->origins->file);
            set_origin(params, other, (Origin){0});
            forget_measured(params, other);
        }
}

static bool read_root(Params *params, Document *document)
{
    const yaml_node_t *root = document_root(document);
    if (!root || node_is_blank(root))
        return true;
    if (root->type != YAML_MAPPING_NODE)
        return document_refuse(document, root,
                               "expected sections such as 'time:', each with indented "
                               "'key: value' lines");
    Entry *given = NEW_ZEROED(Entry, parameter_table.count);
    bool ok = mapping_read(document, &parameter_table, root, params, given);
    FOR_EACH_ROW (row, &parameter_table) {
        const Entry *entry = &given[row - parameter_table.rows];
        if (ok && entry->key)
            record(params, row, entry->value, document_place(document, entry->key));
        if (ok && row->is_switch && entry->section && !entry->key && !entry->is_null_section)
            params_suggest(params, row->key, "true");
    }
    free(given);
    return ok;
}

bool params_parse(Params *params, const char *text, size_t length, const char *path, Error *error)
{
    free(params->origins->file);
    params->origins->file = memory_format("%s", path);
    FOR_EACH_ROW (row, &parameter_table)
        if (row->type == PARAM_PATH && !origin_of(params, row)->has_value)
            value_reset(row, params, path);
    Document document = {
        .name = path, .is_file = true, .error = error, .measured = &params->origins->measured};
    bool ok = document_parse(&document, text, length) && read_root(params, &document);
    document_free(&document);
    return ok;
}

/* A lone path or word needs no YAML quotes, whatever characters it holds. */
static bool parse_value(Document *document, const ParamRow *row, const char *text)
{
    bool is_words = (row->type == PARAM_TEXT || row->type == PARAM_PATH) && row->count == 0;
    if (is_words && text[0] != '"' && text[0] != '\'')
        return document_from_literal(document, text);
    return document_parse(document, text, strlen(text)) &&
           (document_root(document) || error_set(document->error, STATUS_BAD_INPUT,
                                                 "%s: %s has no value", document->name, row->key));
}

static bool is_settled(const Params *params, const ParamRow *row)
{
    FOR_EACH_ROW (other, &parameter_table)
        if (origin_of(params, other)->has_value && (other == row || rows_conflict(row, other)))
            return true;
    return false;
}

static bool assign(Params *params, const ParamRow *row, const char *text, bool by_user,
                   Error *error)
{
    Document document = {.name = by_user ? "--set" : "a derived value",
                         .error = error,
                         .measured = &params->origins->measured};
    bool ok = parse_value(&document, row, text);
    if (ok) {
        const yaml_node_t *node = document_root(&document);
        row = value_destination(&parameter_table, row, node);
        forget_measured(params, row);
        ok = value_read(&document, row, node, params);
        if (ok)
            record(params, row, node_is_null(node) ? NULL : node,
                   by_user ? document_place(&document, node) : NULL);
    }
    document_free(&document);
    return ok;
}

bool params_override(Params *params, const char *assignment, Error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return error_set(error, STATUS_BAD_INPUT, "--set takes section.key=value, not '%.80s'",
                         assignment);
    const char *end = equals;
    while (end > assignment && end[-1] == ' ')
        end--;
    char *key = memory_format("%.*s", (int)(end - assignment), assignment);
    const ParamRow *row = row_find(&parameter_table, key);
    if (!row) {
        char *advice = row_advice(&parameter_table, key);
        error_set(error, STATUS_BAD_INPUT, "--set: unknown key '%.80s'; %s", key, advice);
        free(advice);
    }
    free(key);
    if (!row || !assign(params, row, equals + 1 + strspn(equals + 1, " "), true, error))
        return false;
    FOR_EACH_ROW (other, &parameter_table)
        if (other->is_switch && other != row && params_has(params, row->key) &&
            strncmp(other->key, row->key, strcspn(row->key, ".") + 1) == 0)
            params_suggest(params, other->key, "true");
    return true;
}

void params_suggest(Params *params, const char *key, const char *format, ...)
{
    const ParamRow *row = row_named(key);
    if (is_settled(params, row))
        return;
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    Error error = {0};
    if (length < 0)
        error_abort("out of memory while setting %s", key);
    if (!assign(params, row, text, false, &error))
        error_abort("%s", error.message);
    free(text);
}

void params_replace(Params *params, const char *rival, const char *key, const char *text)
{
    Origin *old = origin_of(params, row_named(rival));
    char *place = old->place;
    old->place = NULL;
    Error error = {0};
    if (!assign(params, row_named(key), text, false, &error))
        error_abort("%s", error.message);
    origin_of(params, row_named(key))->place = place;
}

bool params_has(const Params *params, const char *key)
{
    return origin_of(params, row_named(key))->has_value;
}

bool params_is_given(const Params *params, const char *key)
{
    return params_has(params, key) && origin_of(params, row_named(key))->place;
}

size_t params_length(const Params *params, const char *key)
{
    return origin_of(params, row_named(key))->length;
}

const MeasuredList *params_measured(const Params *params)
{
    return &params->origins->measured;
}

const char *params_file(const Params *params)
{
    return params->origins->file;
}

bool params_check_required(const Params *params, Error *error)
{
    FOR_EACH_ROW (row, &parameter_table)
        if (row_is_required(row) && !is_settled(params, row))
            return params_refuse(params, row->key, error, "%s is required", row->key);
    return true;
}

bool params_refuse(const Params *params, const char *key, Error *error, const char *format, ...)
{
    char cause[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *place = origin_of(params, row_named(key))->place;
    if (!place)
        place = params->origins->file ? params->origins->file : "parameters";
    return error_set(error, STATUS_BAD_INPUT, "%s: %s", place, cause);
}

bool params_check_ascending(const Params *params, const char *key, const ParamList *list,
                            Error *error)
{
    const double *values = list->items;
    for (size_t k = 1; k < list->count; k++)
        if (values[k] <= values[k - 1])
            return params_refuse(params, key, error, "%s must increase, but %g follows %g", key,
                                 values[k], values[k - 1]);
    return true;
}
