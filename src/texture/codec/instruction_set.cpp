#include "texture/codec/instruction_set.hpp"

namespace smelt::texture {

std::vector<InstructionSet> supported_instruction_sets() {
    std::vector sets{InstructionSet::Baseline};
#ifdef __x86_64__
    // Each set builds on the one before. The compiler's checks also ask whether the system saves the wide registers.
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("pclmul") || !__builtin_cpu_supports("aes")) {
        return sets;
    }
    sets.push_back(InstructionSet::Sse4);
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma")) {
        return sets;
    }
    sets.push_back(InstructionSet::Avx2);
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        sets.push_back(InstructionSet::Avx512);
    }
#endif
    return sets;
}

InstructionSet fastest_instruction_set() {
    static const InstructionSet fastest = supported_instruction_sets().back();
    return fastest;
}

} // namespace smelt::texture
