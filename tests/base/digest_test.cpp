#include "base/digest.hpp"

#include <gtest/gtest.h>

namespace smelt {
namespace {

TEST(Digest, IsSha256HoweverTheBytesArrive) {
    Hasher hasher;
    hasher.add(as_bytes("a"));
    hasher.add(as_bytes("bc"));
    EXPECT_EQ(hasher.finish(), digest_of(as_bytes("abc")));
    EXPECT_EQ(digest_of(as_bytes("abc")).hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

} // namespace
} // namespace smelt
