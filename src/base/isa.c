#include "base/isa.h"

bool isa_is_supported(Isa isa)
{
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2");
    if (isa == ISA_AVX2)
        return avx2;
    if (isa == ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512bw");
#endif
    return isa == ISA_PORTABLE;
}

Isa isa_widest(void)
{
    Isa isa = ISA_AVX512;
    while (!isa_is_supported(isa))
        isa++;
    return isa;
}

const char *isa_name(Isa isa)
{
    static const char *const names[] = {"avx512", "avx2", "portable", "device"};
    return names[isa];
}
