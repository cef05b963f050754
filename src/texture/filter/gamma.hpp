#pragma once

#include "texture/image.hpp"

#include <array>

namespace smelt::texture {

/// A power curve between stored values and linear light. Eight-bit channels go through tables.
class GammaCurve {
public:
    /// Valid until this thread asks for another.
    static const GammaCurve& of(double gamma);

    template <typename Channel>
    float decode(Channel value) const {
        if constexpr (std::is_same_v<Channel, std::uint8_t>) return linear_[value];
        return raise(to_unit(value), gamma_);
    }

    template <typename Channel>
    Channel encode(float linear) const {
        if constexpr (!std::is_same_v<Channel, std::uint8_t>) return from_unit<Channel>(raise(linear, 1 / gamma_));
        int code = 0;
        for (int bit = 128; bit > 0; bit /= 2) code += linear >= least_[code + bit] ? bit : 0;
        return static_cast<Channel>(code);
    }

private:
    explicit GammaCurve(double gamma);
    static float raise(float value, double power);

    double gamma_;
    std::array<float, 256> linear_{};
    /// The least linear value that rounds to each code.
    std::array<float, 256> least_{};
};

} // namespace smelt::texture
