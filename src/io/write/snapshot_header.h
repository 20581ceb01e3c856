/* The attributes that tell readers what a snapshot's numbers mean. All calls are collective. */
#ifndef ASPHODEL_IO_WRITE_SNAPSHOT_HEADER_H
#define ASPHODEL_IO_WRITE_SNAPSHOT_HEADER_H

#include "io/write/snapshot_file.h"

void snapshot_header_write(Hdf5File *file, const SnapshotLayout *layout, const Survey *survey);

/* Gives a dataset the unit of `row`, and its power of the scale factor. */
void snapshot_header_write_unit(Hdf5File *file, const char *dataset, const QuantityRow *row,
                                double scale_exponent);

/* Gives the magnetic field its unit. */
void snapshot_header_write_field(Hdf5File *file, const char *dataset, const SnapshotLayout *layout);

/* Not collective. The box for readers, which all want one: where the run has none, twice the
 * particles' reach. Returns the longest side. */
double snapshot_header_box(const SetHeader *header, const Survey *survey, double box[3]);

/* Not collective. 0 unless the time is a scale factor. */
double snapshot_header_redshift(const SetHeader *header);

#endif
