#include "texture/filter/gamma.hpp"

#include "base/portable_math.hpp"

namespace smelt::texture {

GammaCurve::GammaCurve(double gamma) : gamma_(gamma) {
    for (int code = 1; code < 256; ++code) {
        linear_[code] = raise(code / 255.0f, gamma);
        least_[code] = raise((code - 0.5f) / 255, gamma);
    }
}

const GammaCurve& GammaCurve::of(double gamma) {
    thread_local GammaCurve latest(gamma);
    if (latest.gamma_ != gamma) latest = GammaCurve(gamma);
    return latest;
}

float GammaCurve::raise(float value, double power) {
    return value > 0 ? static_cast<float>(portable_pow(value, power)) : 0;
}

} // namespace smelt::texture
