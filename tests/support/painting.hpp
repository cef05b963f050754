#pragma once

#include "base/bytes.hpp"

#include <array>
#include <functional>

namespace smelt::test {

using Pixel = std::array<int, 4>;

struct Painting {
    int width = 0;
    int height = 0;
    Bytes rgba;

    Painting(int across, int down, const std::function<Pixel(int, int)>& paint) : width(across), height(down) {
        for (int i = 0; i < width * height; ++i) {
            for (const int value : paint(i % width, i / width)) rgba.push_back(value);
        }
    }
};

} // namespace smelt::test
