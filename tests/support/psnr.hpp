#pragma once

#include "base/bytes.hpp"

namespace smelt::test {

/// The peak signal-to-noise ratio in dB between two 8-bit RGBA images of one size, over their first `channels`
/// channels with equal weights. Infinite if they are the same. It may differ between CPUs in its last digits.
double psnr(ByteView a, ByteView b, int channels);

} // namespace smelt::test
