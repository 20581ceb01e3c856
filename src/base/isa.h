/* The choice among the copies of a *.lanes.c file. */
#ifndef ASPHODEL_BASE_ISA_H
#define ASPHODEL_BASE_ISA_H

#include "base/macros.h"

/* Gathers count their offsets in pairs of floats, the largest scale of an x86 address. */
enum { GATHER_UNIT = 2 };

/* The last is a thread of a GPU. Its copies also exist on the host, which can emulate one. */
typedef enum { ISA_AVX512, ISA_AVX2, ISA_PORTABLE, ISA_DEVICE } Isa;
enum { ISA_COUNT = ISA_DEVICE + 1 };

bool isa_is_supported(Isa isa);
Isa isa_widest(void);
const char *isa_name(Isa isa);

/* Declares the copies of a constant that a *.lanes.c file defines as LANES_NAME(name). */
#define ISA_DECLARE(type, name)                                                                    \
    extern const type name##_avx512, name##_avx2, name##_portable, name##_device

/* ISA_PICK points to one of the host's. ISA_COPIES lists the host's copies of a function, for the
 * initializer of an array. */
#ifdef __x86_64__
#define ISA_PICK(isa, name)                                                                        \
    ((isa) == ISA_AVX512 ? &name##_avx512 : (isa) == ISA_AVX2 ? &name##_avx2 : &name##_portable)
#define ISA_COPIES(name) name##_avx512, name##_avx2, name##_portable
#else
#define ISA_PICK(isa, name) ((void)(isa), &name##_portable)
#define ISA_COPIES(name) [ISA_PORTABLE] = name##_portable
#endif

#endif
