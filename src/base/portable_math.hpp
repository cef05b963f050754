#pragma once

// The C library picks these functions by CPU, and the results differ. Ours use only operations that IEEE 754 defines
// exactly, and are good to about 12 digits.

namespace smelt {

/// For a finite base above zero.
double portable_pow(double base, double exponent);

/// The natural logarithm, of a finite number above zero.
double portable_log(double x);

/// Of pi times `half_turns`.
double portable_sin_pi(double half_turns);
double portable_cos_pi(double half_turns);

/// The angle of (x, y) in half turns, from -1 to 1.
double portable_atan2_pi(double y, double x);

} // namespace smelt
