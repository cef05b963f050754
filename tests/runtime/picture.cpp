#include "runtime/picture.hpp"

#include "base/byte_io.hpp"

namespace smelt::test {

Picture::Picture(std::string_view file) {
    ByteReader reader(as_bytes(file));
    reader.seek(10);
    const auto start = reader.read<std::uint32_t>();
    reader.seek(18);
    width = reader.read<std::int32_t>();
    height = reader.read<std::int32_t>();
    for (int y = height - 1; y >= 0; --y) {
        reader.seek(start + y * ((width * 3 + 3) / 4 * 4));
        for (int x = 0; x < width; ++x) {
            const ByteView bgr = reader.take(3);
            pixels.push_back({bgr[2], bgr[1], bgr[0], 255});
        }
    }
}

int Picture::count(const std::function<bool(const Rgba&)>& test) const {
    return static_cast<int>(std::ranges::count_if(pixels, test));
}

int Picture::differences(const Picture& other) const {
    int total = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto apart = [&](int c) { return std::abs(pixels[i][c] - other.pixels.at(i)[c]); };
        total += std::max({apart(0), apart(1), apart(2)}) > 24 ? 1 : 0;
    }
    return total;
}

} // namespace smelt::test
