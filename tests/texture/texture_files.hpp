#pragma once

// Texture files of random bytes, and ways to inspect and alter them.

#include "texture/container/container.hpp"

namespace smelt::test {

/// Differs from the default in every field.
constexpr texture::Metadata sample_metadata{.wrap_x = texture::Wrap::Mirror,
                                            .wrap_y = texture::Wrap::Border,
                                            .border_color = {1, 0, 0.2f, 0.6f},
                                            .nearest = true,
                                            .anisotropy = 16,
                                            .top_mips = {1, 2, 4},
                                            .average_color = {0.25f, 0.5f, 300, 1}};

/// What `random_texture` puts in one image.
Bytes random_image(const texture::Layout& layout, int level, int slice);
Bytes random_texture(const texture::Layout& layout, const texture::ContainerOptions& options);

/// A 1x1 texture, an odd one with mips, a cube, an array and a cube array. They are opaque if the format is.
std::vector<texture::Layout> every_shape(texture::Format format);

/// Checks that reading and peeking give `layout`, and that the file holds the random images and `sample_metadata`.
void expect_holds_random_texture(ByteView file, const texture::Layout& layout);

/// Checks that every shorter prefix is refused, and that with any one byte changed reading works or throws Error.
void expect_broken_copies_handled(ByteView file);

std::string error_reading_texture(ByteView file);

/// The decoded channels of the first image, from 0 to 1.
std::vector<float> first_image_values(ByteView file);

std::uint32_t word_in(ByteView file, std::size_t offset);
Bytes with_words(Bytes file, std::size_t offset, const std::vector<std::uint32_t>& words);

} // namespace smelt::test
