#pragma once

#include "base/bytes.hpp"

#include <array>
#include <compare>
#include <memory>
#include <string>

struct evp_md_ctx_st;

namespace smelt {

/// A SHA-256 value.
struct Digest {
    std::array<std::uint8_t, 32> bytes{};

    std::string hex() const;

    auto operator<=>(const Digest&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.bytes); }
};

/// Digests data that arrives in pieces.
class Hasher {
public:
    Hasher();

    void add(ByteView bytes);
    Digest finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

Digest digest_of(ByteView bytes);

} // namespace smelt
