#pragma once

// Drives the texture compiler as the engine does, so that tests speak in settings.

#include "engine/compiler.hpp"
#include "engine/context.hpp"
#include "pictures.hpp"
#include "texture/container/container.hpp"
#include "writers.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using texture::Format;

/// Files beside the source.
using Neighbours = std::map<std::string, Bytes>;

const engine::Compiler& compiler();

/// `text` is settings as `--set` takes them, with spaces between: "format=bc1 mips=false".
Settings settings_from(std::string_view text);

struct Product {
    Bytes file;
    engine::Result result;

    texture::Layout layout() const;
    texture::Metadata metadata() const;
    Bytes blocks(int level, int slice = 0) const;

    /// As Mesa decodes it.
    Pixels pixels(int level = 0, int slice = 0) const;
    std::vector<float> values(int level = 0, int slice = 0) const;

private:
    Image decoded(int level, int slice) const;
};

Product compile(const Bytes& source, std::string_view settings, const Neighbours& neighbours = {},
                engine::BatchMemory* batch = nullptr);
Product compile(const Image& image, std::string_view settings, const Neighbours& neighbours = {});

/// Uncompressed, with linear and independent channels unless `settings` say otherwise.
Product compile_plainly(const Image& image, std::string_view settings, const Neighbours& neighbours = {});

std::string error_compiling(const Image& image, std::string_view settings, const Neighbours& neighbours = {});

/// A DDS file of half floats, NaN and infinity included, from `value_at(x, y)` for red, green and blue.
Bytes float_file(Extent extent, const std::function<float(int, int)>& value_at);

} // namespace smelt::test
