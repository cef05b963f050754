#pragma once

#include "audio/sound.hpp"
#include "base/bytes.hpp"

#include <ogg/ogg.h>

namespace smelt::audio {

/// Gathers one stream's packets into the pages of an Ogg file.
class OggFile {
public:
    OggFile();
    OggFile(const OggFile&) = delete;
    OggFile& operator=(const OggFile&) = delete;
    ~OggFile();

    void add(ogg_packet packet);

    /// Makes the next packet start a page.
    void end_page();

    /// The serial number comes from the packets: the same sound always has the same one, and two that are joined
    /// end to end have different ones.
    Bytes finish();

private:
    void keep(const ogg_page& page);

    struct PageSize {
        long header = 0;
        long body = 0;
    };

    ogg_stream_state stream_{};
    Bytes file_;
    std::vector<PageSize> pages_;
};

/// LOOPSTART and LOOPLENGTH, if there is a loop.
std::vector<std::string> loop_comments(const std::optional<Loop>& loop);

} // namespace smelt::audio
