#include "model/gltf/accessor.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::gltf {
namespace {

/// The indices of the largest mesh, at two triangles for each vertex.
constexpr std::size_t most_items = 6 * most_vertices;

template <typename T>
T load(const std::uint8_t* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// Calls `use` with a zero of the component's type.
template <typename Use>
auto with_type(Component component, const Use& use) {
    switch (component) {
    case Component::Int8: return use(std::int8_t{});
    case Component::Uint8: return use(std::uint8_t{});
    case Component::Int16: return use(std::int16_t{});
    case Component::Uint16: return use(std::uint16_t{});
    case Component::Uint32: return use(std::uint32_t{});
    case Component::Float: break;
    }
    return use(float{});
}

bool is_unsigned(Component component) {
    return component == Component::Uint8 || component == Component::Uint16 || component == Component::Uint32;
}

std::size_t size_of(Component component) {
    return with_type(component, [](auto zero) { return sizeof zero; });
}

Component component_of(const Field& type) {
    using enum Component;
    for (const Component known : {Int8, Uint8, Int16, Uint16, Uint32, Float}) {
        if (type.whole() == static_cast<std::uint64_t>(known)) return known;
    }
    type.fail("isn't one of glTF's");
}

std::uint32_t load_index(const std::uint8_t* bytes, Component component) {
    if (component == Component::Uint8) return *bytes;
    return component == Component::Uint16 ? load<std::uint16_t>(bytes) : load<std::uint32_t>(bytes);
}

} // namespace

Accessor::Accessor(const Document& document, int index, Buffers& buffers)
    : field_(document.root["accessors"].item(index)), buffers_(&buffers) {
    const tinygltf::Accessor& source = document.model.accessors.at(index);
    count_ = source.count;
    if (count_ > most_items) fail(fmt::format("has {} items, and the limit is {}", count_, most_items));
    // Nothing that Smelt reads has such a type, and their columns are padded.
    if (source.type == TINYGLTF_TYPE_MAT2 || source.type == TINYGLTF_TYPE_MAT3) fail("has a type that doesn't suit it");
    width_ = tinygltf::GetNumComponentsInType(source.type);
    component_ = component_of(field_["componentType"]);
    normalized_ = source.normalized;
    item_size_ = width_ * size_of(component_);
    if (source.bufferView != none) {
        const std::size_t stride = document.model.bufferViews.at(source.bufferView).byteStride;
        stride_ = stride == 0 ? item_size_ : stride;
        if (stride_ < item_size_) fail("has items that are longer than its buffer view's stride");
        base_ = slice(source.bufferView, source.byteOffset, count_, stride_, item_size_);
    }
    if (const Field sparse = field_["sparse"]) find_substitutes(sparse, document.model.bufferViews.size());
}

ByteView Accessor::slice(int view, std::uint64_t offset, std::size_t count, std::size_t stride,
                         std::size_t size) const {
    if (view == none) fail("names no buffer view");
    const ByteView bytes = buffers_->view(view);
    const std::uint64_t length = count == 0 ? 0 : (count - 1) * stride + size;
    if (offset + length > bytes.size()) fail("reaches past the end of its buffer view");
    return bytes.subspan(offset, length);
}

void Accessor::find_substitutes(const Field& sparse, std::size_t view_count) {
    const std::size_t count = sparse["count"].whole();
    const auto packed = [&](const Field& part, std::size_t size) {
        return slice(part["bufferView"].index(view_count), part["byteOffset"].whole(), count, size, size);
    };
    const Component type = component_of(sparse["indices/componentType"]);
    if (!is_unsigned(type)) sparse.fail("has indices that aren't unsigned integers");
    const ByteView indices = packed(sparse["indices"], size_of(type));
    substitute_values_ = packed(sparse["values"], item_size_);
    buffers_->spend(count * sizeof(std::uint32_t));
    substitutes_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        substitutes_[i] = load_index(&indices[i * size_of(type)], type);
        if (substitutes_[i] >= count_) sparse.fail("has an index out of range");
        if (i > 0 && substitutes_[i] <= substitutes_[i - 1]) sparse.fail("has indices that don't ascend");
    }
}

const Accessor& Accessor::expect_count(std::size_t count) const {
    if (count_ != count) fail(fmt::format("has {} where {} belong", count_of(count_, "item"), count));
    return *this;
}

std::size_t Accessor::reserve(const Selection* chosen, std::size_t width) const {
    if (width_ != width) fail(fmt::format("has items of {} where {} belong", count_of(width_, "number"), width));
    assert(!chosen || chosen->empty() || chosen->back() < count_);
    const std::size_t count = chosen ? chosen->size() : count_;
    buffers_->spend(count * width * sizeof(float));
    return count;
}

const std::uint8_t* Accessor::bytes_of(std::size_t item) const {
    const auto found = std::ranges::lower_bound(substitutes_, item);
    if (found != substitutes_.end() && *found == item) {
        return &substitute_values_[(found - substitutes_.begin()) * item_size_];
    }
    return has_base() ? &base_[item * stride_] : nullptr;
}

void Accessor::read(std::size_t item, float* numbers) const {
    const std::uint8_t* bytes = bytes_of(item);
    if (!bytes) return;
    with_type(component_, [&]<typename T>(T) {
        constexpr auto largest = static_cast<float>(std::numeric_limits<T>::max());
        for (std::size_t i = 0; i < width_; ++i) {
            const auto number = static_cast<float>(load<T>(bytes + i * sizeof(T)));
            numbers[i] = std::is_integral_v<T> && normalized_ ? std::max(number / largest, -1.0F) : number;
        }
    });
}

std::vector<float> Accessor::numbers(std::size_t width) const {
    std::vector<float> all(reserve(nullptr, width) * width);
    for (std::size_t i = 0; i < count_; ++i) read(i, &all[i * width]);
    return all;
}

std::vector<std::uint32_t> Accessor::indices() const {
    if (!is_unsigned(component_)) fail("has indices that aren't unsigned integers");
    std::vector<std::uint32_t> all(reserve(nullptr, 1));
    for (std::size_t i = 0; i < count_; ++i) {
        if (const std::uint8_t* bytes = bytes_of(i)) all[i] = load_index(bytes, component_);
    }
    return all;
}

} // namespace smelt::model::gltf
