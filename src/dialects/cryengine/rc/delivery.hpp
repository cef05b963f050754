#pragma once

#include "dialects/cryengine/rc/session.hpp"
#include "engine/record.hpp"

namespace smelt::cryengine::rc {

/// Writes a file unless it is there already, and dates it as its source, which is how the editor tells that it is
/// current.
void put_file(const Job& job, const std::string& path, ByteView bytes, const std::string& source);

/// Puts products where RC would. Those folders are the team's, not Smelt's: they get no journal, and what is there is
/// overwritten. It remembers its files only to spare reading them, and to remove those that a source no longer gives.
class Delivery {
public:
    using Blob = std::function<Bytes(const Digest&)>;

    explicit Delivery(const Job& job) : job_(job) {}

    /// Returns the products' paths.
    std::vector<std::string> deliver(const Source& source, std::span<const engine::Product> products, const Blob& blob);

private:
    const Job& job_;
    /// The source of each product of this run, in folded case.
    std::map<std::string, std::string> makers_;
};

} // namespace smelt::cryengine::rc
