#pragma once

#include "texture/container/layout.hpp"
#include "texture/container/metadata.hpp"
#include "texture/container/vtf_options.hpp"

#include <optional>

namespace smelt::texture {

enum class Container { Dds, Ktx2, Png, Vtf };

/// "dds", "ktx2", "png" or "vtf".
std::string_view name_of(Container container);

struct ContainerOptions {
    Container container = Container::Dds;
    /// DDS: the header from before Direct3D 10, wherever it can describe the format and shape. It can't say sRGB.
    bool legacy_header = false;
    /// KTX2: the level of zstd's supercompression; zero for none.
    int zstd_level = 0;
    VtfOptions vtf;
};

/// DDS has no ETC2 or ASTC. PNG has R8, L8, La8, Rgba8, R16 and Rgba16, where R is written as grey. For VTF, see
/// `all_vtf_formats`.
bool can_hold(Container container, Format format);

/// Writes a texture file. Encoders put their blocks straight into it, wherever the container allows.
class TextureWriter {
public:
    /// The container must be able to hold the format. For PNG the layout is one level of one slice.
    TextureWriter(const Layout& layout, const ContainerOptions& options);

    /// Room for one image, `layout.level_size(level)` long.
    std::span<std::uint8_t> image(int level, int slice);

    /// The file, once every image is filled.
    Bytes finish(const Metadata& metadata) &&;

private:
    Layout layout_;
    ContainerOptions options_;
    BlankFile file_;
};

/// A DDS, KTX2 or VTF file. Its images lie in the bytes that it was read from or in `storage`, which a move keeps
/// valid.
struct TextureFile {
    Container container = Container::Dds;
    Layout layout;
    /// Only DDS and KTX2 files that Smelt wrote have it.
    std::optional<Metadata> metadata;
    /// By level, then by slice.
    std::vector<ByteView> images;
    /// Holds the images that had to be inflated or converted.
    Bytes storage;

    ByteView image(int level, int slice) const { return images[level * layout.slices() + slice]; }
};

/// Whether the bytes start as a DDS, KTX2 or VTF file does.
bool is_texture_file(ByteView file);

/// Throws Error for a file that is broken, or holds a format or shape that Smelt doesn't have.
TextureFile read_texture(ByteView file);

/// The layout from the header alone, for estimates. It may say Bc1 where a DDS file's blocks turn out to be Bc1a.
/// Nothing for other or broken files; never throws.
std::optional<Layout> peek_texture(const ReadAt& file) noexcept;

/// The metadata of any file that TextureWriter made, PNG included and VTF not; nothing for other files.
std::optional<Metadata> read_metadata(ByteView file);

/// The versions of the libraries that shape written files.
std::string writer_versions();

} // namespace smelt::texture
