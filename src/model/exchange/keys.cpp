#include "model/exchange/keys.hpp"

#include <cmath>
#include <numeric>

namespace smelt::model::exchange {

double rate_from_frame_time(double seconds) {
    // Half of the gap between 29.97 and 30.
    constexpr double tolerance = 5e-4;
    const double rate = 1 / seconds, whole = std::round(rate);
    return std::abs(rate - whole) < tolerance * rate ? whole : rate;
}

void append_rotation(std::vector<float>& values, const Quat& rotation) {
    const bool is_opposite =
        !values.empty() && std::inner_product(rotation.begin(), rotation.end(), values.end() - 4, 0.0) < 0;
    for (const float part : rotation) values.push_back(is_opposite ? -part : part);
}

} // namespace smelt::model::exchange
