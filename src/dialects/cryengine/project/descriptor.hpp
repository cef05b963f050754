#pragma once

#include "base/bytes.hpp"

#include <string>

namespace smelt::cryengine {

constexpr std::string_view descriptor_extension = ".cryasset";

/// A .cryasset. Its source and its files start at its own folder.
struct Descriptor {
    std::string type;
    std::string guid;
    std::string source;
    std::vector<std::string> files;
    std::vector<std::pair<std::string, std::string>> details;
    std::vector<std::string> dependencies;
};

/// All but the details and the dependencies, which follow from the data. Throws Error, placed in `file`.
Descriptor read_descriptor(Bytes bytes, const std::string& file);

Bytes write_descriptor(const Descriptor& descriptor);

/// The type, details and dependencies for a data file. The type is empty if such a file is no asset of its own.
Descriptor describe_data(const std::string& name, ByteView bytes);

} // namespace smelt::cryengine
