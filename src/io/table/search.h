/* Tells a table's names and rows from the titles, comments and other numbers above them. */
#ifndef ASPHODEL_IO_TABLE_SEARCH_H
#define ASPHODEL_IO_TABLE_SEARCH_H

#include "io/table/header.h"

/* Fills a header that has its path and vocabulary, from the start of the file. */
bool table_search(LineReader *reader, TableHeader *header, Error *error);

#endif
