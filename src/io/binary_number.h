/* Numbers in binary files of either byte order. */
#ifndef ASPHODEL_IO_BINARY_NUMBER_H
#define ASPHODEL_IO_BINARY_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Unsigned, of up to 8 bytes. */
uint64_t decode_integer(const unsigned char *bytes, int width, bool big_endian);
/* IEEE 754, of 2, 4 or 8 bytes. */
double decode_real(const unsigned char *bytes, int width, bool big_endian);

#endif
