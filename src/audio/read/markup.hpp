#pragma once

// What a file says about its sound and the decoders leave out. Decoders also take a file that was cut short for a
// shorter sound, so these functions throw Error for one.

#include "audio/sound.hpp"
#include "base/bytes.hpp"

namespace smelt::audio {

/// As the file has it: neither the loop nor the layout need fit the sound.
struct Markup {
    std::optional<Loop> loop;
    Layout layout;
    /// The length without the padding that fills the last block of ADPCM.
    std::optional<std::uint64_t> unpadded_frames;
    Warnings warnings;
};

Markup read_wav_markup(ByteView file);
Markup read_aiff_markup(ByteView file);
Markup read_flac_markup(ByteView file);
Markup read_ogg_markup(ByteView file);

} // namespace smelt::audio
