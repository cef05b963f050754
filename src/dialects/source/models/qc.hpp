#pragma once

// What a QC file makes, and the files that it names. All else in it is for studiomdl to judge.

#include "base/bytes.hpp"
#include "base/error.hpp"

#include <optional>
#include <vector>

namespace smelt::source {

/// Of the paths that a QC file may have studiomdl try.
constexpr std::size_t max_qc_paths = 100'000;

/// A mesh, an animation or the like. Paths start at the folder of the QC file, or are absolute.
struct QcInput {
    std::string path;
    Place place;
    /// All that it may mean. Branches of studiomdl differ in which extension they try first.
    std::vector<std::string> candidates;
};

struct Qc {
    /// Below the game's `models/`, with ".mdl". Empty if there is no `$modelname`.
    std::string model;
    std::vector<std::string> includes;
    std::vector<QcInput> inputs;
    /// The game looks for these two when it loads the model.
    std::vector<std::string> material_folders;
    std::vector<std::string> included_models;
    std::vector<Diagnostic> warnings;
};

/// Takes a path as in QcInput, in any letter case. The bytes must last until `read_qc` returns.
using QcReader = std::function<std::optional<ByteView>(const std::string& path)>;

/// Places name `file_name`, or the path of an include. Throws Error, with one, for an include that is missing, a
/// `$modelname` that leaves `models/`, and all that QcScript does.
Qc read_qc(ByteView text, const std::string& file_name, const QcReader& reader);

/// The same for a file on the disk. An Error's place starts where `path` does.
Qc read_qc_file(const std::string& path);

/// Whether its extension is that of a file that QC files name.
bool is_model_input(std::string_view path);

} // namespace smelt::source
