#include "texture/codec/etc/plans.hpp"

namespace smelt::texture {
namespace {

constexpr std::array two_tables{-1, 0};
constexpr std::array four_tables{-1, 0, 1, 2};
constexpr std::array all_tables{0, 1, 2, 3, 4, 5, 6, 7};
constexpr std::array centred{0.0F};
constexpr std::array three_seeds{0.0F, -0.5F, 0.5F};
constexpr std::array three_nudges{0.0F, -0.3F, 0.3F};
constexpr std::array few_eac_tables{0, 3, 13, 15};
constexpr std::array all_eac_tables{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
constexpr std::array stretches{1.0F, 1.15F};

template <typename Setting, typename Effort>
EtcPass pass(void (*kernel)(const Batch&, Setting, const Effort&, Encoded&), Setting setting, const Effort& effort,
             float good_enough) {
    return {[=](const Batch& batch, Encoded& out) { kernel(batch, setting, effort, out); }, good_enough};
}

} // namespace

std::vector<EtcPass> etc_colour_passes(const EncodeOptions& options) {
    const EtcKernels& kernels = etc_kernels(options.instruction_set);
    const Weights weights = options.weights;
    std::vector passes{pass(kernels.planar, weights, {2}, 0),
                       pass(kernels.halves, weights, {two_tables, centred, false, 1, centred}, 0)};
    if (options.quality == Quality::Fast) return passes;
    passes.push_back(pass(kernels.halves, weights, {four_tables, three_seeds, false, 2, three_nudges}, 30));
    passes.push_back(pass(kernels.paints, weights, {2, 0, 0}, 300));
    if (options.quality == Quality::Normal) return passes;
    passes.push_back(pass(kernels.halves, weights, {all_tables, {}, true, 2, three_nudges}, 30));
    passes.push_back(pass(kernels.paints, weights, {3, 2, 1}, 30));
    return passes;
}

std::vector<EtcPass> eac_passes(EacKind kind, const EncodeOptions& options) {
    const EtcKernels& kernels = etc_kernels(options.instruction_set);
    std::vector passes{pass(kernels.eac, kind, {few_eac_tables, stretches, 0, 1}, 0)};
    if (options.quality == Quality::Fast) return passes;
    passes.push_back(pass(kernels.eac, kind, {all_eac_tables, stretches, 0, 2}, 0));
    if (options.quality == Quality::Normal) return passes;
    passes.push_back(pass(kernels.eac, kind, {all_eac_tables, stretches, 2, 2}, 0));
    return passes;
}

} // namespace smelt::texture
