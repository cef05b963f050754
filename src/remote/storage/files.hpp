#pragma once

#include "base/bytes.hpp"
#include "remote/trouble.hpp"

#include <memory>

namespace smelt::remote {

/// Files named "ac/HASH" and "cas/HASH", somewhere. A call tells the pace of its progress, and may block for ever.
class Files {
public:
    virtual ~Files() = default;

    /// Stops once it has more than `most` bytes.
    virtual std::optional<Bytes> read(const std::string& name, std::uint64_t most, Pace& pace) = 0;
    virtual bool has(const std::string& name) = 0;
    virtual void write(const std::string& name, ByteView bytes, Pace& pace) = 0;
};

/// How much is moved between two words to the pace.
constexpr std::size_t piece_size = 256 << 10;

std::shared_ptr<Files> make_folder_files(const Server& server);
std::shared_ptr<Files> make_http_files(const Server& server);

} // namespace smelt::remote
