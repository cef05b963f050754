// Weighs compressed meshes against those of `gltfpack -cc`: mesh_bench
//
// Sizes are in bytes. Exits with 1 if a whole .mesh is larger than gltfpack's vertices and indices.

#include "flat/flat.hpp"
#include "mesh/peer.hpp"

#include <fmt/core.h>

#include <ctime>

namespace smelt::bench {
namespace {

/// What meshoptimizer's codecs leave, which is all that gltfpack applies.
std::size_t size_before_zstd(const flat::Reader& file, const SmeltBuffer& buffer) {
    std::size_t size = 0;
    for (const SmeltDecodeStep& step : file.items<SmeltDecodeStep>(buffer.steps)) size += step.input_size;
    return size;
}

bool print_row(const std::string& folder, const test::PackedByGltfpack& peer) {
    const model::Scene scene = test::import_gltf(folder + '/' + peer.file);
    const std::clock_t start = std::clock();
    const Bytes bytes = test::build_with(scene, test::gltfpack_precision);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

    const flat::Reader file(bytes, SMELT_MESH_MAGIC, SMELT_MESH_VERSION);
    const auto root = file.root<SmeltMesh>();
    const std::size_t theirs = peer.vertex_bytes + peer.index_bytes;
    const std::size_t automatic = test::build_with(scene, test::compression_alone).size();
    fmt::print("| {} | {} | {} | {} | {} | {} | {:.2f} s |\n", peer.file, theirs,
               size_before_zstd(file, root.vertices) + size_before_zstd(file, root.indices),
               root.vertices.bytes.count + root.indices.bytes.count, bytes.size(), automatic, seconds);
    return std::max(bytes.size(), automatic) <= theirs;
}

int run() {
    const auto folder = test::corpus_path("models/gltf");
    if (!folder) throw Error("there are no models to measure", "set SMELT_CORPUS");
    fmt::print("| Model | gltfpack | Before zstd | Geometry | Whole file | With automatic bits | CPU |\n");
    fmt::print("|---|---|---|---|---|---|---|\n");
    bool all_hold = true;
    for (const test::PackedByGltfpack& peer : test::gltfpack_sizes) all_hold = print_row(*folder, peer) && all_hold;
    return all_hold ? 0 : 1;
}

} // namespace
} // namespace smelt::bench

int main() try { return smelt::bench::run(); } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
