/* Catalogs of groups in HDF5; docs/analysis.md describes the layout. */
#ifndef ASPHODEL_ANALYSIS_CATALOG_FILE_H
#define ASPHODEL_ANALYSIS_CATALOG_FILE_H

#include "analysis/groups.h"
#include "io/write/snapshot.h"

/* Collective. A failure leaves nothing behind. */
bool catalog_file_write(const char *path, const Matter *matter, const GroupCatalog *catalog,
                        PlaceInRun place, Error *error);

/* On this rank alone. Whether a run has written the file under that name, and if so, which. */
bool catalog_file_names_run(const char *path, const char *name, uint64_t *run);

#endif
