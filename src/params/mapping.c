#include "params/mapping.h"

#include <ctype.h>

#include "base/memory.h"
#include "params/row.h"
#include "params/value.h"

typedef struct {
    Document *document;
    const ParamTable *table;
    void *base;
    Entry *given;
} MappingReader;

static bool read_pairs(const MappingReader *reader, const char *section,
                       const yaml_node_t *mapping);

static bool refuse_repeated(const MappingReader *reader, const char *key, const yaml_node_t *node,
                            const yaml_node_t *first)
{
    return document_refuse(reader->document, node, "'%s' is repeated; it is first on line %zu", key,
                           node_line(first));
}

static bool refuse_unknown(const MappingReader *reader, const char *key, const yaml_node_t *node)
{
    const char *name = node_text(node);
    if (isdigit((unsigned char)name[0]))
        return document_refuse(reader->document, node,
                               "'%.80s' is no key; write a decimal point for a comma, and a list "
                               "as [a, b]",
                               name);
    if (strcmp(name, "<<") == 0)
        return document_refuse(reader->document, node,
                               "merge keys (<<) are not supported; write the keys out");
    if (strpbrk(name, ":="))
        return document_refuse(
            reader->document, node,
            "'%.80s' is no key; write 'key: value', with a space after the colon", name);
    char *advice = row_advice(reader->table, key);
    document_refuse(reader->document, node, "unknown key '%.80s'; %s", key, advice);
    free(advice);
    return false;
}

static bool read_key(const MappingReader *reader, const ParamRow *row, const yaml_node_t *key,
                     const yaml_node_t *value)
{
    const ParamTable *table = reader->table;
    row = value_destination(table, row, value);
    Entry *entry = &reader->given[row - table->rows];
    if (entry->key)
        return refuse_repeated(reader, row->key, key, entry->key);
    entry->key = key;
    entry->value = node_is_null(value) ? NULL : value;
    FOR_EACH_ROW (other, table) {
        const Entry *rival = &reader->given[other - table->rows];
        if (entry->value && rival->value && rows_conflict(row, other))
            return document_refuse(reader->document, key,
                                   "%s cannot be given with %s (line %zu); keep one", row->key,
                                   other->key, node_line(rival->key));
    }
    return value_read(reader->document, row, value, reader->base);
}

static bool read_section(const MappingReader *reader, const ParamRow *first, const char *name,
                         const yaml_node_t *key, const yaml_node_t *value)
{
    Entry *entry = &reader->given[first - reader->table->rows];
    bool is_outermost = !strchr(name, '.');
    if (is_outermost && entry->section)
        return refuse_repeated(reader, name, key, entry->section);
    if (is_outermost)
        entry->section = key;
    entry->is_null_section = !node_is_blank(value) && node_is_null(value);
    if (node_is_blank(value) || node_is_null(value))
        return true;
    if (value->type != YAML_MAPPING_NODE)
        return document_refuse(reader->document, value,
                               "'%s' is a section: it takes indented lines such as '%s: ...', "
                               "with a space after the colon",
                               name, row_name(first));
    return read_pairs(reader, name, value);
}

static bool read_pair(const MappingReader *reader, const char *section, const yaml_node_t *key,
                      const yaml_node_t *value)
{
    const char *name = node_text(key);
    if (!name)
        return document_refuse(reader->document, key, "a key must be a word");
    char *full = section ? memory_format("%s.%s", section, name) : memory_format("%s", name);
    const ParamRow *row = row_find(reader->table, full);
    const ParamRow *first = row_find_section(reader->table, full);
    bool ok = row     ? read_key(reader, row, key, value)
              : first ? read_section(reader, first, full, key, value)
                      : refuse_unknown(reader, full, key);
    free(full);
    return ok;
}

static bool read_pairs(const MappingReader *reader, const char *section, const yaml_node_t *mapping)
{
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++)
        if (!read_pair(reader, section, document_node(reader->document, pair->key),
                       document_node(reader->document, pair->value)))
            return false;
    return true;
}

bool mapping_read(Document *document, const ParamTable *table, const yaml_node_t *mapping,
                  void *base, Entry *given)
{
    return read_pairs(&(MappingReader){document, table, base, given}, NULL, mapping);
}
