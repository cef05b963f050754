#include "audio/write/ogg.hpp"

#include "base/byte_io.hpp"
#include "base/digest.hpp"

#include <fmt/core.h>

namespace smelt::audio {

OggFile::OggFile() {
    if (ogg_stream_init(&stream_, 0) != 0) throw std::bad_alloc();
}

OggFile::~OggFile() {
    ogg_stream_clear(&stream_);
}

void OggFile::add(ogg_packet packet) {
    if (ogg_stream_packetin(&stream_, &packet) != 0) throw std::bad_alloc();
    for (ogg_page page; ogg_stream_pageout(&stream_, &page) != 0;) keep(page);
}

void OggFile::end_page() {
    for (ogg_page page; ogg_stream_flush(&stream_, &page) != 0;) keep(page);
}

void OggFile::keep(const ogg_page& page) {
    append(file_, ByteView(page.header, page.header_len));
    append(file_, ByteView(page.body, page.body_len));
    pages_.push_back({page.header_len, page.body_len});
}

Bytes OggFile::finish() {
    constexpr std::size_t serial_offset = 14;
    end_page();
    // Some decoders keep the number in an int, where a negative one means none.
    const std::uint32_t serial = ByteReader(digest_of(file_).bytes).read<std::uint32_t>() >> 1;
    std::uint8_t* next = file_.data();
    for (const auto [header, body] : pages_) {
        ogg_page page{next, header, next + header, body};
        std::memcpy(page.header + serial_offset, &serial, sizeof serial);
        ogg_page_checksum_set(&page);
        next += header + body;
    }
    return std::move(file_);
}

std::vector<std::string> loop_comments(const std::optional<Loop>& loop) {
    if (!loop) return {};
    return {fmt::format("LOOPSTART={}", loop->start), fmt::format("LOOPLENGTH={}", loop->end - loop->start)};
}

} // namespace smelt::audio
