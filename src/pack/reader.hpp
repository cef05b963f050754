#pragma once

// The runtime's reader, for tools.

#include "base/bytes.hpp"
#include "runtime/src/pack.hpp"

#include <string>

namespace smelt::pack {

using Record = runtime::PackRecord;

/// What the readers of both kinds of pack share.
class OpenPack {
public:
    std::uint64_t size() const { return file_.size(); }

protected:
    explicit OpenPack(std::string path);

    const runtime::PackFile& file() const { return file_; }
    void expect_ok(SmeltStatus status, std::string_view entry = {}) const;

private:
    std::string path_;
    runtime::PackFile file_;
};

/// Whatever is wrong with the file throws Error.
class Reader : public OpenPack {
public:
    explicit Reader(std::string path);

    const runtime::Pack& pack() const { return pack_; }
    bool is_patch() const { return pack_.header().base != 0; }

    /// By name, with those that a patch removes.
    std::vector<Record> records() const;

    /// Gives an entry's bytes piece by piece.
    void read(const Record& record, const std::function<void(ByteView)>& take) const;

    void verify() const;

private:
    runtime::Pack pack_{runtime::default_allocator()};
};

/// Goes by its first bytes.
bool is_pack(const std::string& path);

std::vector<std::string> dependencies_of(const SmeltEntry& entry);
std::uint64_t stored_size_of(const Record& record);

/// Throws Error, and makes nothing, if one of the names would lead outside it.
void make_folder_for(std::span<const std::string> names, const std::string& folder);

/// Returns the names of the files that it wrote. Writes nothing if a name would lead outside the folder.
std::vector<std::string> unpack(const Reader& reader, const std::string& folder);

} // namespace smelt::pack
