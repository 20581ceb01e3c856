/* The names of the columns and of the types in a table of particles. */
#ifndef ASPHODEL_IO_TABLE_COLUMNS_H
#define ASPHODEL_IO_TABLE_COLUMNS_H

#include "io/table/header.h"

extern const Vocabulary particle_vocabulary;

/* Every component of every Quantity has one. */
const KnownColumn *particle_column(int content, int component);
bool table_has_column(const TableHeader *header, int content, int component);

/* The name of an unknown column without its number and its unit. False if it has none that fits. */
bool table_extra_name(const TableColumn *column, char name[EXTRA_NAME_SIZE]);
/* The first unknown column that has this name, best in the same letter case; NULL if none has. */
TableColumn *table_find_extra(TableHeader *header, const char *name);
/* The same, but underscores and spaces make no difference either. */
TableColumn *table_find_alike(TableHeader *header, const char *name);

/* The type that is called "gas", "dark matter", "star" and so on; -1 for another name. */
int particle_type_named(const char *name);
/* Such a name, or a number from 0 to 5. */
bool particle_type_parse(const char *text, int *type);

#endif
