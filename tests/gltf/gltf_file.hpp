#pragma once

#include "model/gltf/gltf.hpp"

#include <nlohmann/json_fwd.hpp>

#include <memory>

namespace smelt::model::test {

/// A glTF that a test puts together. It starts with one node that draws one triangle, whose positions are accessor 0.
class GltfFile {
public:
    GltfFile();

    /// Takes a GLB apart.
    explicit GltfFile(ByteView glb);

    /// Both take a JSON pointer, and values are JSON text. `get` gives "" for nothing.
    GltfFile& set(const std::string& pointer, const std::string& value);
    std::string get(const std::string& pointer) const;
    GltfFile& remove(const std::string& pointer);

    /// These return the new index as JSON text.
    std::string add_view(ByteView bytes);
    template <typename T>
    std::string add(const std::vector<T>& numbers, const std::string& type, bool normalized = false) {
        constexpr int component = std::is_floating_point_v<T> ? 5126
                                  : sizeof(T) == 4            ? 5125
                                                              : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
        const ByteView bytes(reinterpret_cast<const std::uint8_t*>(numbers.data()), numbers.size() * sizeof(T));
        return add_accessor(bytes, component, numbers.size(), type, normalized);
    }

    const Bytes& buffer() const { return buffer_; }
    Bytes glb() const;
    /// With the buffer at `uri` or, without one, in a data URI.
    std::string text(const std::string& uri = {}) const;

private:
    std::string add_accessor(ByteView bytes, int component, std::size_t numbers, const std::string& type,
                             bool normalized);

    std::shared_ptr<nlohmann::json> json_;
    Bytes buffer_;
};

inline const std::string primitive = "/meshes/0/primitives/0";

std::string base64(ByteView bytes);

/// Imports and validates. Warnings go to `warnings`; without that, one fails the test.
Scene read(ByteView file, std::vector<std::string>* warnings = nullptr);
Scene read(const GltfFile& file, std::vector<std::string>* warnings = nullptr);

/// The message with which a file is refused, or "".
std::string refusal_of(ByteView file);
std::string refusal_of(const GltfFile& file);

/// What a shell command prints, followed by a remark if it fails.
std::string output_of(const std::string& command);

/// What Khronos's validator objects to, or "".
std::string validator_errors(const std::map<std::string, Bytes>& files);

} // namespace smelt::model::test
