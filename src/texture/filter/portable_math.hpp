#pragma once

namespace smelt::texture {

/// `base` to the power `exponent`, for a finite base above zero, to about 12 digits. The C library picks its `pow` by
/// CPU and the results differ; this one uses only operations that IEEE 754 defines exactly.
double portable_pow(double base, double exponent);

} // namespace smelt::texture
