#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace smelt::engine {

struct Claim {
    /// A position in the catalog.
    std::size_t asset = 0;
    std::string product;

    auto operator<=>(const Claim&) const = default;
};

/// Which assets want which product names on one platform. Names that differ only in letter case are one name,
/// since they are one file on Windows and macOS.
class Claims {
public:
    void reserve(std::size_t count) { by_folded_name_.reserve(count); }
    void add(Claim claim);
    void remove(const Claim& claim);

    /// Whether some asset wants the name in exactly this spelling.
    bool is_claimed(const std::string& product) const;

    /// Other assets' claims on the same name, sorted.
    std::vector<Claim> rivals(const Claim& claim) const;

    /// Every claim that has rivals, sorted.
    std::vector<Claim> contested() const;

private:
    std::unordered_multimap<std::string, Claim> by_folded_name_;
};

} // namespace smelt::engine
