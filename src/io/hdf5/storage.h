/* Whether the values of a dataset exist. Where they do not, HDF5 hands out zeros and no error. */
#ifndef ASPHODEL_IO_HDF5_STORAGE_H
#define ASPHODEL_IO_HDF5_STORAGE_H

#include "io/hdf5/dataset.h"

/* Not collective. Sets the file's error unless every value was written, every source of a virtual
 * dataset is whole, and this library has every filter that the values need. */
bool hdf5_check_storage(const Hdf5Dataset *dataset);

/* Not collective. False if the dataset claims more rows than its file has room for. */
bool hdf5_could_hold(const Hdf5Dataset *dataset);

#endif
