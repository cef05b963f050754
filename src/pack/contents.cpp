#include "pack/contents.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "os/files.hpp"
#include "os/interrupt.hpp"
#include "runtime/src/texture_layout.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <set>

namespace smelt::pack {
namespace {

constexpr int zstd_level = 9;
/// Unless it saves one part in so many, an entry is worth more raw, where a game needn't copy it.
constexpr std::uint64_t least_saving = 16;
/// Smaller images share a piece with their neighbours.
constexpr std::uint64_t smallest_lone_image = 8 << 10;
/// How much is in memory at once, twice over. A longer entry is judged in stretches of this size.
constexpr std::uint64_t batch_size = 32 << 20;

/// Where pieces start, and then the end. A texture's large images get their own, so that a game can leave them unread.
std::vector<std::uint64_t> cut_into_pieces(const os::InputFile& file) {
    std::set<std::uint64_t> cuts{0, file.size()};
    const Bytes start = file.size() > smallest_lone_image ? file.read_at(0, runtime::longest_texture_header) : Bytes();
    runtime::TextureLayout layout;
    if (read_texture_layout(start.data(), start.size(), file.size(), layout).code == SMELT_OK) {
        cuts.insert(runtime::texture_header_size(start.data(), start.size()));
        for (std::uint32_t i = 0; i < layout.texture.level_count; ++i) {
            const SmeltTextureLevel& level = layout.texture.levels[i];
            const std::uint64_t size = layout.is_by_slice ? level.size : layout.places[i].stored_size;
            const std::uint32_t images = size < smallest_lone_image ? 0
                                         : layout.is_by_slice       ? layout.texture.slices
                                                                    : 1;
            for (std::uint64_t slice = 0, at = layout.places[i].offset; slice < images;
                 ++slice, at += level.slice_stride)
                cuts.insert({at, at + size});
        }
    }
    std::vector<std::uint64_t> starts;
    for (const std::uint64_t cut : cuts) {
        while (!starts.empty() && cut - starts.back() > runtime::largest_piece)
            starts.push_back(starts.back() + runtime::largest_piece);
        starts.push_back(cut);
    }
    return starts;
}

class ContentWriter {
public:
    ContentWriter(os::OutputFile& file, const Reader* earlier) : file_(file), earlier_(earlier) {
        for (const Record& record : earlier ? earlier->records() : std::vector<Record>()) {
            if (!record.is_removed()) earlier_records_.emplace(std::to_array(record.digest), record);
        }
    }

    void add(const Item& item) {
        const auto [entry, is_new] = contents_.by_digest.try_emplace(item.digest);
        if (!is_new || copy_earlier(item.digest, entry->second)) return;
        ++contents_.compressed;
        const os::InputFile input(item.path);
        const std::vector<std::uint64_t> starts = cut_into_pieces(input);
        Hasher hasher;
        queue_.push_back({&entry->second});
        for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
            if (i > 0 && starts[i] / batch_size != starts[i - 1] / batch_size) {
                flush();
                queue_.push_back({&entry->second});
            }
            Piece& piece = queue_.back().pieces.emplace_back(input.read_at(starts[i], starts[i + 1] - starts[i]));
            hasher.add(piece.raw);
            queued_size_ += piece.raw.size();
        }
        if (hasher.finish() != item.digest) throw Error(Place{item.path}, "it changed while it was being packed");
        if (queued_size_ >= batch_size) flush();
    }

    Contents finish() {
        flush();
        pad();
        return std::move(contents_);
    }

private:
    struct Piece {
        Bytes raw, frame;
    };

    struct Stretch {
        Stored* stored;
        std::vector<Piece> pieces;
    };

    void pad() { file_.append(Bytes((0 - file_.size()) % runtime::entry_alignment)); }

    void begin(Stored& stored) {
        pad();
        stored.offset = file_.size();
    }

    bool copy_earlier(const Digest& digest, Stored& stored) {
        std::array<std::uint8_t, sizeof SmeltPackRecord::digest> half{};
        std::copy_n(digest.bytes.begin(), half.size(), half.begin());
        const auto found = earlier_records_.find(half);
        if (found == earlier_records_.end()) return false;
        flush();
        begin(stored);
        runtime::Memory spare(runtime::default_allocator());
        for (std::uint64_t i = 0, at = found->second.offset; i < found->second.pieces; ++i) {
            const SmeltPackPiece& piece =
                stored.pieces.emplace_back(found->second.piece(static_cast<std::uint32_t>(i)));
            const std::uint8_t* bytes = nullptr;
            const SmeltStatus status = earlier_->pack().fetch(piece, at, spare, bytes);
            if (status.code != SMELT_OK) throw Error(fmt::format("the earlier pack changed: {}", status.message));
            file_.append({bytes, piece.stored_size});
            at += piece.stored_size;
        }
        return true;
    }

    void flush() {
        if (os::interrupt_signal() != 0) throw os::Interrupted{};
        std::vector<Piece*> all;
        for (Stretch& stretch : queue_) {
            for (Piece& piece : stretch.pieces) all.push_back(&piece);
        }
        parallel_for(all.size(), 1, [&](std::size_t i, std::size_t) {
            all[i]->frame = compress(all[i]->raw, FrameChecksum::Without);
        });
        for (const Stretch& stretch : queue_) write(stretch);
        queue_.clear();
        queued_size_ = 0;
    }

    void write(const Stretch& stretch) {
        std::uint64_t size = 0, saved = 0;
        for (const auto& [raw, frame] : stretch.pieces) {
            size += raw.size();
            saved += frame.empty() ? 0 : raw.size() - frame.size();
        }
        if (stretch.stored->pieces.empty()) begin(*stretch.stored);
        for (const auto& [raw, frame] : stretch.pieces) {
            const Bytes& bytes = frame.empty() || saved * least_saving < size ? raw : frame;
            stretch.stored->pieces.push_back({static_cast<std::uint32_t>(bytes.size()),
                                              static_cast<std::uint32_t>(raw.size()),
                                              runtime::checksum(bytes.data(), bytes.size())});
            file_.append(bytes);
        }
    }

    os::OutputFile& file_;
    const Reader* earlier_;
    std::map<std::array<std::uint8_t, sizeof SmeltPackRecord::digest>, Record> earlier_records_;
    std::vector<Stretch> queue_;
    std::uint64_t queued_size_ = 0;
    Contents contents_;
};

} // namespace

Bytes compress(ByteView bytes, FrameChecksum checksum) {
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                       ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, zstd_level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, checksum == FrameChecksum::With ? 1 : 0);
    Bytes frame(ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    // With room for the worst case, only memory can run out.
    if (ZSTD_isError(size)) throw std::bad_alloc();
    frame.resize(size < bytes.size() ? size : 0);
    return frame;
}

Contents write_contents(os::OutputFile& file, std::span<const Item* const> items, const Reader* earlier) {
    ContentWriter writer(file, earlier);
    for (const Item* item : items) writer.add(*item);
    return writer.finish();
}

std::uint64_t compression_recipe() {
    const std::array<std::uint64_t, 6> all{ZSTD_versionNumber(), zstd_level, least_saving,
                                           smallest_lone_image,  batch_size, runtime::largest_piece};
    return runtime::checksum(all.data(), sizeof all);
}

} // namespace smelt::pack
