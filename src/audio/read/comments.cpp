// FLAC and Ogg, which both keep their tags as Vorbis comments.

#include "audio/read/markup.hpp"
#include "base/byte_io.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <ogg/ogg.h>

#include <charconv>
#include <map>

namespace smelt::audio {
namespace {

/// By name, in lower case and with no '_' or '-': LOOP_START is as common as LOOPSTART.
using Comments = std::map<std::string, std::string_view>;

Comments read_comments(ByteView block) {
    ByteReader reader(block);
    reader.take(reader.read<std::uint32_t>()); // The encoder's name.
    Comments comments;
    for (auto count = reader.read<std::uint32_t>(); count > 0; --count) {
        const std::string_view comment = as_text(reader.take(reader.read<std::uint32_t>()));
        const std::size_t equals = comment.find('=');
        if (equals == std::string_view::npos) continue;
        std::string name = fold_case(comment.substr(0, equals));
        std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
        comments.emplace(name, trim(comment.substr(equals + 1), " \t\r\n"));
    }
    return comments;
}

/// Signed, so that two can be added as unsigned numbers.
std::optional<std::int64_t> parse_count(std::string_view text, int base = 10) {
    std::int64_t count = 0;
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), count, base);
    return failure == std::errc() && end == text.end() && count >= 0 ? std::optional(count) : std::nullopt;
}

void read_loop(const Comments& comments, Markup& markup) {
    std::map<std::string_view, std::uint64_t> given;
    for (const char* name : {"LOOPSTART", "LOOPLENGTH", "LOOPEND"}) {
        const auto comment = comments.find(fold_case(name));
        if (comment == comments.end()) continue;
        const auto count = parse_count(comment->second);
        if (!count) {
            markup.warnings.push_back(fmt::format("{} is not a count of frames, so the loop is left out", name));
            return;
        }
        given[name] = *count;
    }
    if (given.empty()) return;
    Loop loop{given["LOOPSTART"], sound_end};
    if (given["LOOPEND"] > 0) loop.end = given["LOOPEND"];
    if (given["LOOPLENGTH"] > 0) loop.end = loop.start + given["LOOPLENGTH"];
    markup.loop = loop;
}

Layout read_channel_mask(const Comments& comments) {
    const auto comment = comments.find("waveformatextensiblechannelmask");
    if (comment == comments.end() || !fold_case(comment->second).starts_with("0x")) return {};
    return layout_of_mask(parse_count(comment->second.substr(2), 16).value_or(0));
}

struct Page {
    std::uint32_t number = 0;
    std::uint32_t stream = 0;
    bool is_last = false;
    /// The sizes of the body's pieces; one below 255 ends a packet.
    ByteView lacing;
    ByteView body;
};

Page read_page(ByteReader& reader) {
    constexpr std::size_t fixed_size = 27;
    const std::size_t offset = reader.position();
    const ByteView fixed = reader.take(fixed_size);
    const ByteView lacing = reader.take(fixed.back());
    std::size_t size = 0;
    for (const std::uint8_t piece : lacing) size += piece;
    const ByteView body = reader.take(size);

    // libogg only writes checksums, so it gets a copy of the header.
    Bytes header(fixed.data(), body.data());
    ogg_page page{header.data(), std::ssize(header), const_cast<std::uint8_t*>(body.data()), std::ssize(body)};
    ogg_page_checksum_set(&page);
    if (!std::ranges::equal(fixed, std::span(header).first(fixed_size))) {
        throw Error(fmt::format("the file is damaged: the page at byte {} fails its checksum", offset));
    }
    return {static_cast<std::uint32_t>(ogg_page_pageno(&page)), static_cast<std::uint32_t>(ogg_page_serialno(&page)),
            ogg_page_eos(&page) != 0, lacing, body};
}

/// Checks every page on the way.
Bytes read_second_packet(ByteView file) {
    const Error several("the file holds several streams, in a row or side by side", "save the sound on its own");
    ByteReader reader(file);
    Bytes packet;
    int packets_ended = 0;
    for (std::optional<Page> previous; !previous || !previous->is_last;) {
        const Page page = read_page(reader);
        if (previous && page.stream != previous->stream) throw Error(several);
        if (previous && page.number != previous->number + 1) throw Error("the file is damaged: a page is missing");
        ByteReader body(page.body);
        for (const std::uint8_t size : page.lacing) {
            const ByteView piece = body.take(size);
            if (packets_ended == 1) append(packet, piece);
            if (packets_ended < 2 && size < 255) ++packets_ended;
        }
        previous = page;
    }
    if (as_text(file.subspan(reader.position())).starts_with("OggS")) throw Error(several);
    return packet;
}

} // namespace

Markup read_flac_markup(ByteView file) {
    constexpr std::uint32_t comment_block = 4;
    ByteReader reader(file);
    reader.take(4); // "fLaC".
    Markup markup;
    for (bool is_last = false; !is_last;) {
        const auto header = reader.read_big_endian<std::uint32_t>();
        const ByteView block = reader.take(header & 0xff'ffff);
        is_last = header >> 31;
        if ((header >> 24 & 0x7f) != comment_block) continue;
        const Comments comments = read_comments(block);
        read_loop(comments, markup);
        markup.layout = read_channel_mask(comments);
    }
    return markup;
}

Markup read_ogg_markup(ByteView file) {
    const Bytes packet = read_second_packet(file);
    Markup markup;
    for (const std::string_view signature : {"\3vorbis", "OpusTags"}) {
        if (!as_text(packet).starts_with(signature)) continue;
        read_loop(read_comments(std::span(packet).subspan(signature.size())), markup);
    }
    return markup;
}

} // namespace smelt::audio
