#include "base/mask.h"

sm_isa sm_best_isa(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return SM_ISA_BASELINE;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2"))
        return SM_ISA_AVX512;
    return SM_ISA_AVX2;
#else
    return SM_ISA_BASELINE;
#endif
}
