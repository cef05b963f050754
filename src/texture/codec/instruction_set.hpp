#pragma once

#include <vector>

namespace smelt::texture {

/// A Highway target that the kernels are compiled for. `Baseline` is whatever the compiler may assume of every CPU.
enum class InstructionSet { Baseline, Sse4, Avx2, Avx512 };

/// Those that this CPU runs, slowest first.
std::vector<InstructionSet> supported_instruction_sets();

InstructionSet fastest_instruction_set();

} // namespace smelt::texture
