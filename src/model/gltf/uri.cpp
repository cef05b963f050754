#include "base/error.hpp"
#include "base/text.hpp"
#include "model/gltf/format.hpp"
#include "model/percent_decode.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <charconv>
#include <limits>

namespace smelt::model::gltf {
namespace {

Bytes decode_base64(std::string text) {
    if (text.size() > std::numeric_limits<int>::max() - 3) throw Error("a data URI is longer than 2 GiB");
    const std::size_t digits = text.find_last_not_of('=') + 1;
    text.resize((digits + 3) / 4 * 4, '=');
    Bytes bytes(text.size() / 4 * 3);
    if (EVP_DecodeBlock(bytes.data(), as_bytes(text).data(), static_cast<int>(text.size())) != std::ssize(bytes)) {
        throw Error("a data URI isn't valid base64");
    }
    bytes.resize(digits * 3 / 4);
    return bytes;
}

} // namespace

bool is_data_uri(std::string_view uri) {
    constexpr std::string_view scheme = "data:";
    return fold_case(uri.substr(0, scheme.size())) == scheme;
}

Bytes decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) throw Error("a data URI has no comma before its data");
    std::string data = percent_decode(uri.substr(comma + 1));
    return fold_case(uri.substr(0, comma)).ends_with(";base64") ? decode_base64(std::move(data)) : to_bytes(data);
}

std::string percent_encode(std::string_view path) {
    constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    std::string uri;
    for (const char c : path) {
        uri += plain.find(c) == std::string_view::npos ? fmt::format("%{:02X}", static_cast<std::uint8_t>(c))
                                                       : std::string(1, c);
    }
    return uri;
}

} // namespace smelt::model::gltf
