#pragma once

#include <array>
#include <vector>

namespace smelt::texture {

/// A Highway target that the kernels are compiled for. `Baseline` is whatever the compiler may assume of every CPU.
enum class InstructionSet { Baseline, Sse4, Avx2, Avx512 };

/// Those that this CPU runs, slowest first.
std::vector<InstructionSet> supported_instruction_sets();

InstructionSet fastest_instruction_set();

/// The one of `variants`, which are in the order of `InstructionSet`, to run. Highway leaves out targets that the
/// baseline already includes.
template <typename T>
T* choose_kernel(InstructionSet set, const std::array<T*, 4>& variants) {
    T* const wanted = variants[static_cast<std::size_t>(set)];
    return wanted ? wanted : variants.front();
}

/// The address of `name` as Highway compiled it for an instruction set.
#define SMELT_KERNEL(set, name)                                                                                        \
    choose_kernel<std::remove_reference_t<decltype(HWY_STATIC_DISPATCH(name))>>(                                       \
        set, {&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)})

} // namespace smelt::texture
