#include "pack.hpp"

#include <algorithm>

namespace smelt::runtime {
namespace {

constexpr SmeltStatus damaged_directory = corrupt("the pack's directory is damaged");
constexpr SmeltStatus damaged_entry = corrupt("the entry doesn't match its checksum");

/// Calls `visit(piece, stored_at, start)` for those that hold some of the range, until it fails.
template <typename Visit>
SmeltStatus for_each_piece(const PackRecord& record, std::uint64_t offset, std::uint64_t size, const Visit& visit) {
    if (offset > record.size || size > record.size - offset) return truncated;
    std::uint64_t stored_at = record.offset, start = 0;
    for (std::uint32_t i = 0; i < record.pieces && start < offset + size; ++i) {
        const SmeltPackPiece piece = record.piece(i);
        if (start + piece.size > offset) {
            if (const SmeltStatus status = visit(piece, stored_at, start); status.code) return status;
        }
        stored_at += piece.stored_size;
        start += piece.size;
    }
    return ok;
}

bool has_sound_pieces(const PackRecord& record, std::uint64_t data_end) {
    std::uint64_t stored = 0, size = 0;
    for (std::uint32_t i = 0; i < record.pieces; ++i) {
        const SmeltPackPiece piece = record.piece(i);
        if (piece.size > largest_piece || piece.stored_size > piece.size) return false;
        stored += piece.stored_size;
        size += piece.size;
    }
    const bool is_compressed = (record.flags & SMELT_ENTRY_COMPRESSED) != 0;
    return size == record.size && is_compressed == (stored < size) && record.offset <= data_end &&
           stored <= data_end - record.offset;
}

/// Fills in the entry.
bool find_texts(PackRecord& record, const char* text, const char* end) {
    const auto next = [&] {
        const void* nul = text ? std::memchr(text, 0, static_cast<std::size_t>(end - text)) : nullptr;
        return std::exchange(text, nul ? static_cast<const char*>(nul) + 1 : nullptr);
    };
    record.entry = {next(), next(), next(), text, record.dependencies, record.size};
    for (std::uint32_t i = 0; i < record.dependencies && text; ++i) next();
    return text && record.entry.type == record.entry.name + record.name_size + 1;
}

} // namespace

SmeltStatus Pack::open(const PackFile& file) {
    file_ = &file;
    SmeltStatus status = file.read(0, &header_, sizeof header_);
    if (!status.code) status = check_header(file.size());
    return status.code ? status
                       : file.fetch(header_.directory, header_.size - header_.directory, own_directory_, directory_);
}

SmeltStatus Pack::check_header(std::uint64_t available) const {
    if (std::memcmp(header_.magic, SMELT_PACK_MAGIC, sizeof header_.magic) != 0)
        return {SMELT_WRONG_KIND, "this is no pack"};
    if (header_.version != SMELT_PACK_VERSION) return unknown_version;
    const std::uint64_t tables = (std::uint64_t{header_.slots} + header_.entries) * sizeof(SmeltPackSlot);
    const bool is_sound = header_.checksum == header_checksum(header_) && header_.slots != 0 &&
                          (header_.slots & (header_.slots - 1)) == 0 && header_.directory <= header_.size &&
                          tables <= header_.size - header_.directory;
    if (!is_sound) return corrupt("the pack's header is damaged");
    return header_.size <= available ? ok : truncated;
}

SmeltStatus Pack::slot_at(std::uint64_t position, std::uint32_t& record) const {
    const auto slot = load<SmeltPackSlot>(directory_ + position * sizeof(SmeltPackSlot));
    record = slot.record;
    return slot.check == slot_check(slot.record, static_cast<std::uint32_t>(position)) ? ok : damaged_directory;
}

SmeltStatus Pack::record_at(std::uint32_t place, PackRecord& record) const {
    const std::uint64_t start = std::uint64_t{place} * 8, room = header_.size - header_.directory;
    if (start + sizeof(SmeltPackRecord) > room) return damaged_directory;
    const std::uint8_t* bytes = directory_ + start;
    static_cast<SmeltPackRecord&>(record) = load<SmeltPackRecord>(bytes);
    record.piece_bytes = bytes + sizeof(SmeltPackRecord);
    const std::uint64_t texts = sizeof(SmeltPackRecord) + std::uint64_t{record.pieces} * sizeof(SmeltPackPiece);
    if (texts >= record.record_size || start + record.record_size > room) return damaged_directory;
    const auto* text = reinterpret_cast<const char*>(bytes);
    const bool is_sound = record.checksum == record_checksum(bytes, record.record_size) &&
                          has_sound_pieces(record, header_.directory) &&
                          find_texts(record, text + texts, text + record.record_size);
    return is_sound ? ok : damaged_directory;
}

SmeltStatus Pack::find(KeyKind kind, const char* key, PackRecord& record) const {
    const std::uint64_t first = hash_key(kind, key, std::strlen(key));
    for (std::uint32_t probe = 0; probe < header_.slots && *key != 0; ++probe) {
        std::uint32_t place = 0;
        if (const SmeltStatus status = slot_at((first + probe) & (header_.slots - 1), place); status.code)
            return status;
        if (place == 0) break;
        if (const SmeltStatus status = record_at(place, record); status.code) return status;
        if (std::strcmp(kind == KeyKind::Name ? record.entry.name : record.entry.id, key) == 0) return ok;
    }
    return not_found;
}

SmeltStatus Pack::at(std::uint32_t index, PackRecord& record) const {
    std::uint32_t place = 0;
    const SmeltStatus status = slot_at(std::uint64_t{header_.slots} + index, place);
    return status.code ? status : record_at(place, record);
}

SmeltStatus Pack::fetch(const SmeltPackPiece& piece, std::uint64_t stored_at, Memory& spare,
                        const std::uint8_t*& bytes) const {
    if (const SmeltStatus status = file_->fetch(stored_at, piece.stored_size, spare, bytes); status.code) return status;
    return checksum(bytes, piece.stored_size) == piece.checksum ? ok : damaged_entry;
}

SmeltStatus Pack::view(const PackRecord& record, std::uint64_t offset, std::uint64_t size,
                       const std::uint8_t*& entry) const {
    entry = file_->bytes() + record.offset;
    return for_each_piece(
        record, offset, size, [&](const SmeltPackPiece& piece, std::uint64_t stored_at, std::uint64_t) {
            return checksum(file_->bytes() + stored_at, piece.stored_size) == piece.checksum ? ok : damaged_entry;
        });
}

SmeltStatus Pack::read(const PackRecord& record, std::uint64_t offset, std::uint8_t* buffer, std::size_t size) const {
    Memory spare(allocator_), inflated(allocator_);
    return for_each_piece(
        record, offset, size, [&](const SmeltPackPiece& piece, std::uint64_t stored_at, std::uint64_t start) {
            const std::uint64_t from = std::max(start, offset), to = std::min(start + piece.size, offset + size);
            std::uint8_t* destination = buffer + (from - offset);
            const std::uint8_t* bytes = nullptr;
            SmeltStatus status = fetch(piece, stored_at, spare, bytes);
            if (!status.code && piece.stored_size < piece.size) {
                if (to - from == piece.size)
                    return inflate(allocator_, bytes, piece.stored_size, destination, piece.size);
                status = inflated.allocate(piece.size);
                if (!status.code) status = inflate(allocator_, bytes, piece.stored_size, inflated.data(), piece.size);
                bytes = inflated.data();
            }
            if (!status.code) std::memcpy(destination, bytes + (from - start), static_cast<std::size_t>(to - from));
            return status;
        });
}

SmeltStatus Pack::verify_entry(const PackRecord& record) const {
    Memory spare(allocator_);
    std::uint64_t end = record.offset;
    const SmeltStatus status =
        for_each_piece(record, 0, record.size, [&](const SmeltPackPiece& piece, std::uint64_t stored_at, auto) {
            const std::uint8_t* bytes = nullptr;
            end = stored_at + piece.stored_size;
            return fetch(piece, stored_at, spare, bytes);
        });
    if (status.code) return status;

    // No checksum covers the zeros up to the next entry.
    static constexpr std::uint8_t zeros[entry_alignment]{};
    const auto size = static_cast<std::uint32_t>((entry_alignment - end % entry_alignment) % entry_alignment);
    const std::uint8_t* padding = nullptr;
    return end + size > header_.directory ? damaged_directory
                                          : fetch({size, size, checksum(zeros, size)}, end, spare, padding);
}

SmeltStatus Pack::verify() const {
    for (std::uint32_t position = 0, place = 0; position < header_.slots; ++position) {
        if (const SmeltStatus status = slot_at(position, place); status.code) return status;
    }
    for (std::uint32_t index = 0; index < header_.entries; ++index) {
        PackRecord record;
        SmeltStatus status = at(index, record);
        if (!status.code) status = verify_entry(record);
        if (status.code) return status;
    }
    return ok;
}

} // namespace smelt::runtime
