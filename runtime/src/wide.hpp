#pragma once

// Vectors, quaternions and transforms, four at a time: one in each lane.

#include "lanes.hpp"

#include <smelt_formats.h>

#include <cstddef>
#include <cstring>

namespace smelt::runtime {

struct WideVector {
    Lanes x, y, z;
};

SMELT_INLINE WideVector operator+(const WideVector& a, const WideVector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

SMELT_INLINE WideVector operator-(const WideVector& a, const WideVector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

SMELT_INLINE WideVector operator*(const WideVector& a, Lanes factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
}

SMELT_INLINE Lanes dot(const WideVector& a, const WideVector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SMELT_INLINE WideVector cross(const WideVector& a, const WideVector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

SMELT_INLINE WideVector lerp(const WideVector& from, const WideVector& to, Lanes fraction) {
    return from + (to - from) * fraction;
}

struct WideRotation {
    WideVector v;
    Lanes w;
};

SMELT_INLINE WideRotation operator*(const WideRotation& a, const WideRotation& b) {
    return {b.v * a.w + a.v * b.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}

SMELT_INLINE Lanes dot(const WideRotation& a, const WideRotation& b) {
    return dot(a.v, b.v) + a.w * b.w;
}

SMELT_INLINE WideRotation normalized(const WideRotation& q) {
    const Lanes factor = Lanes::of(1) / sqrt(dot(q, q));
    return {q.v * factor, q.w * factor};
}

/// A weighted sum, the short way round and not normalised.
SMELT_INLINE WideRotation mix(const WideRotation& a, Lanes a_weight, const WideRotation& b, Lanes b_weight) {
    b_weight = times_sign_of(b_weight, dot(a, b));
    return {a.v * a_weight + b.v * b_weight, a.w * a_weight + b.w * b_weight};
}

struct WideTransform {
    WideVector translation;
    WideRotation rotation;
    WideVector scale;
};

/// A transform's ten floats move as three runs of four, of which the last two overlap.
SMELT_INLINE void load_run(const SmeltTransform* from, int first, Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    const auto run = [&](int i) { return Lanes::load(reinterpret_cast<const float*>(from + i) + first); };
    a = run(0), b = run(1), c = run(2), d = run(3);
    transpose(a, b, c, d);
}

SMELT_INLINE void store_run(SmeltTransform* to, int first, Lanes a, Lanes b, Lanes c, Lanes d) {
    const auto run = [&](int i) { return reinterpret_cast<float*>(to + i) + first; };
    transpose(a, b, c, d);
    a.store(run(0)), b.store(run(1)), c.store(run(2)), d.store(run(3));
}

/// The first four, or all if there are fewer.
SMELT_INLINE WideTransform load_transforms(const SmeltTransform* from, std::size_t count) {
    SmeltTransform padded[4];
    if (count < 4) {
        for (std::size_t i = 0; i < 4; ++i) padded[i] = from[i < count ? i : 0];
        from = padded;
    }
    WideTransform wide;
    auto& [t, r, s] = wide;
    load_run(from, 0, t.x, t.y, t.z, r.v.x);
    load_run(from, 4, r.v.y, r.v.z, r.w, s.x);
    load_run(from, 6, r.w, s.x, s.y, s.z);
    return wide;
}

SMELT_INLINE void store_transforms(const WideTransform& wide, SmeltTransform* to, std::size_t count) {
    SmeltTransform padded[4];
    SmeltTransform* four = count < 4 ? padded : to;
    const auto& [t, r, s] = wide;
    store_run(four, 0, t.x, t.y, t.z, r.v.x);
    store_run(four, 4, r.v.y, r.v.z, r.w, s.x);
    store_run(four, 6, r.w, s.x, s.y, s.z);
    if (count < 4) std::memcpy(to, padded, count * sizeof *to);
}

} // namespace smelt::runtime
