#pragma once

#include "load.hpp"
#include "pack_coding.hpp"
#include "pack_file.hpp"

namespace smelt::runtime {

/// A record whose checksum and bounds hold.
struct PackRecord : SmeltPackRecord {
    const std::uint8_t* piece_bytes;
    SmeltEntry entry;

    SmeltPackPiece piece(std::uint32_t index) const {
        return load<SmeltPackPiece>(piece_bytes + std::size_t{index} * sizeof(SmeltPackPiece));
    }

    bool is_removed() const { return (flags & SMELT_ENTRY_REMOVED) != 0; }
};

/// One pack or patch. Opening checks only the header, and each record or piece is checked when it is used.
/// Nothing need be aligned, since a pack inside an archive may not be.
class Pack {
public:
    explicit Pack(const SmeltAllocator& allocator) : allocator_(allocator), own_directory_(allocator) {}

    /// Call it once. The file must outlive this.
    SmeltStatus open(const PackFile& file);

    const SmeltPackHeader& header() const { return header_; }

    SmeltStatus find(KeyKind kind, const char* key, PackRecord& record) const;

    /// In the order of their names.
    SmeltStatus at(std::uint32_t index, PackRecord& record) const;

    /// Whether `view` can give the entry's bytes where they lie.
    bool can_view(const PackRecord& record) const {
        return file_->bytes() && (record.flags & SMELT_ENTRY_COMPRESSED) == 0;
    }

    /// Checks the pieces that hold the range, and gives the start of the entry.
    SmeltStatus view(const PackRecord& record, std::uint64_t offset, std::uint64_t size,
                     const std::uint8_t*& entry) const;

    SmeltStatus read(const PackRecord& record, std::uint64_t offset, std::uint8_t* buffer, std::size_t size) const;

    /// A piece as it is stored, once checked. `spare` may come to hold it.
    SmeltStatus fetch(const SmeltPackPiece& piece, std::uint64_t stored_at, Memory& spare,
                      const std::uint8_t*& bytes) const;

    SmeltStatus verify() const;

private:
    SmeltStatus check_header(std::uint64_t available) const;
    SmeltStatus slot_at(std::uint64_t position, std::uint32_t& record) const;
    SmeltStatus record_at(std::uint32_t place, PackRecord& record) const;
    SmeltStatus verify_entry(const PackRecord& record) const;

    SmeltAllocator allocator_;
    SmeltPackHeader header_{};
    const PackFile* file_ = nullptr;
    const std::uint8_t* directory_ = nullptr;
    Memory own_directory_;
};

} // namespace smelt::runtime
