#pragma once

#include "model/gltf/buffers.hpp"

namespace smelt::model::gltf {

/// Positions in an accessor, ascending.
using Selection = std::vector<std::uint32_t>;

/// A list of numbers, vectors or matrices, read in place. All of it is known to lie within its buffers.
class Accessor {
public:
    Accessor(const Document& document, int index, Buffers& buffers);

    std::size_t count() const { return count_; }
    /// Numbers in each item.
    std::size_t width() const { return width_; }
    bool is_quantized() const { return component_ != Component::Float; }

    /// If not, it is zero but for its `substitutes`.
    bool has_base() const { return !base_.empty(); }
    const Selection& substitutes() const { return substitutes_; }

    /// Throws Error unless it has so many items.
    const Accessor& expect_count(std::size_t count) const;

    /// The chosen items or, without a choice, all of them. Each must have N numbers.
    template <std::size_t N>
    std::vector<std::array<float, N>> vectors(const Selection* chosen = nullptr) const {
        std::vector<std::array<float, N>> items(reserve(chosen, N));
        for (std::size_t i = 0; i < items.size(); ++i) read(chosen ? (*chosen)[i] : i, items[i].data());
        return items;
    }

    /// Every number, from items of `width`.
    std::vector<float> numbers(std::size_t width) const;
    std::vector<std::uint32_t> indices() const;

    [[noreturn]] void fail(std::string_view problem) const { field_.fail(problem); }

private:
    void find_substitutes(const Field& sparse, std::size_t view_count);
    ByteView slice(int view, std::uint64_t offset, std::size_t count, std::size_t stride, std::size_t size) const;
    std::size_t reserve(const Selection* chosen, std::size_t width) const;
    /// Null for zeros.
    const std::uint8_t* bytes_of(std::size_t item) const;
    void read(std::size_t item, float* numbers) const;

    Field field_;
    Buffers* buffers_;
    std::size_t count_ = 0, width_ = 0, item_size_ = 0, stride_ = 0;
    Component component_ = Component::Float;
    bool normalized_ = false;
    ByteView base_;
    Selection substitutes_;
    ByteView substitute_values_;
};

} // namespace smelt::model::gltf
