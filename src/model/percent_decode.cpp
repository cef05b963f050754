#include "model/percent_decode.hpp"

#include <charconv>
#include <cstdint>

namespace smelt::model {

std::string percent_decode(std::string_view uri) {
    std::string path;
    path.reserve(uri.size());
    for (std::size_t i = 0; i < uri.size(); ++i) {
        auto byte = static_cast<std::uint8_t>(uri[i]);
        if (byte == '%' && i + 2 < uri.size()) {
            const char* digits = &uri[i + 1];
            if (std::uint8_t spelt = 0;
                std::from_chars(digits, digits + 2, spelt, 16).ptr == digits + 2 && spelt != 0) {
                byte = spelt;
                i += 2;
            }
        }
        path += static_cast<char>(byte);
    }
    return path;
}

} // namespace smelt::model
