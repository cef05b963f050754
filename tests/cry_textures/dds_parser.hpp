#pragma once

// Reads extended DDS files by their byte offsets, sharing nothing with the writer.

#include <algorithm>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace smelt::test {

struct ParsedDds {
    using Data = std::vector<std::uint8_t>;

    Data file;
    /// A DXGI number, a FourCC, or the bits of a texel with its red and alpha masks.
    std::string format;
    std::uint32_t width = 0, height = 0, levels = 0, faces = 0, flags = 0;
    /// By face, then by the levels that this file holds.
    std::vector<std::vector<Data>> images;
    Data trailer;
    std::map<std::string, Data> chunks;

    explicit ParsedDds(Data bytes) : file(std::move(bytes)) {
        if (text(0) != "DDS " || word(4) != 124 || word(76) != 32 || text(124) != "FYRC") fail("bad header");
        height = word(12);
        width = word(16);
        levels = std::max(word(28), 1U);
        flags = word(36);
        faces = word(112) == 0xfe00 ? 6 : 1;
        const bool dx10 = text(84) == "DX10";
        format = dx10           ? std::to_string(word(128))
                 : word(80) & 4 ? text(84)
                                : std::to_string(word(88)) + (word(92) ? "c" : "") + (word(104) ? "a" : "");

        std::size_t at = dx10 ? 148 : 128;
        images.resize(faces);
        for (auto& face : images) {
            for (std::uint32_t level = flags & 0x200000 ? levels - file.at(116) : 0; level < levels; ++level) {
                face.push_back(part(at, level_size(level)));
                at += face.back().size();
            }
        }
        trailer = part(at, file.size() - at);
        if (trailer.empty()) return;
        if (text(at) != "CExt") fail("no CExt after the texels");
        for (at += 4; text(at) != "CEnd"; at += 8 + word(at + 4)) chunks[text(at)] = part(at + 8, word(at + 4));
        if (at + 4 != file.size()) fail("bytes after CEnd");
    }

    std::uint32_t word(std::size_t at) const {
        return file.at(at) | file.at(at + 1) << 8 | file.at(at + 2) << 16 | std::uint32_t{file.at(at + 3)} << 24;
    }

private:
    [[noreturn]] static void fail(const char* why) { throw std::runtime_error(why); }

    Data part(std::size_t at, std::size_t size) const {
        if (at + size > file.size()) fail("truncated");
        return {file.data() + at, file.data() + at + size};
    }

    std::string text(std::size_t at) const {
        const Data letters = part(at, 4);
        return {letters.begin(), letters.end()};
    }

    bool is_among(const std::string& names) const { return names.find('|' + format + '|') != std::string::npos; }

    std::size_t level_size(std::uint32_t level) const {
        const std::size_t w = std::max(width >> level, 1U), h = std::max(height >> level, 1U);
        const std::size_t blocks = ((w + 3) / 4) * ((h + 3) / 4);
        if (is_among("|71|72|80|81|DXT1|ATI1|ET2 |EAR |")) return blocks * 8;
        if (is_among("|74|75|77|78|83|84|95|98|99|DXT3|DXT5|ATI2|ET2A|EARG|")) return blocks * 16;
        if (is_among("|65|8a|8c|")) return w * h;
        if (is_among("|49|8ca|")) return w * h * 2;
        if (is_among("|35|67|32c|32ca|")) return w * h * 4;
        if (is_among("|10|")) return w * h * 8;
        fail("unknown format");
    }
};

} // namespace smelt::test
