#pragma once

// SmeltBuffer, both ways.

#include "flat/flat.hpp"

namespace smelt::model {

class BufferWriter {
public:
    explicit BufferWriter(bool compress) : compress_(compress) {}

    /// Each returns where the items will lie in the buffer. `item_size` is a multiple of 4.
    SmeltBufferRange add(Bytes items, std::size_t item_size);
    SmeltBufferRange add_triangles(std::span<const std::uint32_t> indices, std::size_t index_size);

    template <typename T>
    SmeltBufferRange add(const std::vector<T>& items) {
        const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
        return add(Bytes(first, first + items.size() * sizeof(T)), sizeof(T));
    }

    /// Adds a step that changes, in place, what was added before.
    void add_filter(SmeltCodec codec, SmeltBufferRange items, std::size_t item_size);

    SmeltBuffer finish(flat::Writer& file) &&;

private:
    SmeltBufferRange reserve(std::size_t count, std::size_t item_size);
    void add_step(SmeltCodec codec, SmeltBufferRange items, std::size_t item_size, ByteView input);
    void store(std::uint32_t offset, Bytes bytes);

    bool compress_;
    std::uint32_t size_ = 0;
    /// The buffer itself or, if it is compressed, the steps' input.
    Bytes bytes_;
    std::vector<SmeltDecodeStep> steps_;
};

/// The buffer as the GPU takes it. Throws Error if it is damaged.
Bytes read_buffer(const flat::Reader& file, const SmeltBuffer& buffer);

/// Throws Error, which says that the file is damaged and how, unless something holds.
void expect_intact(bool holds, std::string_view problem);

} // namespace smelt::model
