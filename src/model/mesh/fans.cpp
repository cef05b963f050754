#include "model/mesh/fans.hpp"

#include <numeric>
#include <utility>

namespace smelt::model {
namespace {

/// Real edges have two faces, or four where they are doubled. Past this, comparing all pairs would only cost time.
constexpr std::ptrdiff_t most_faces_at_an_edge = 8;

void for_each_fan(std::span<Subset* const> subsets, std::span<const VertexKeys> keys,
                  const std::function<void(Fan&)>& visit) {
    const Indices classes = classify(keys).of;
    Numbering vertices, corners;
    for (const Subset* subset : subsets) {
        vertices.add_list(subset->positions.size());
        corners.add_list(subset->indices.size());
    }
    const auto class_of = [&](std::size_t list, std::uint32_t vertex) {
        return classes[vertices.first_of(list) + vertex];
    };

    // Each class chains its corners, the earliest first.
    Indices heads(std::ranges::max(classes) + 1, no_index), links(corners.total());
    for (std::uint32_t corner = corners.total(); corner-- > 0;) {
        const auto [list, at] = corners.locate(corner);
        links[corner] = std::exchange(heads[class_of(list, subsets[list]->indices[at])], corner);
    }
    Fan fan;
    for (const std::uint32_t head : heads) {
        fan.corners.clear();
        for (std::uint32_t corner = head; corner != no_index; corner = links[corner]) {
            const auto [list, at] = corners.locate(corner);
            const std::uint32_t* triangle = &subsets[list]->indices[at - at % 3];
            const std::array around{triangle[at % 3], triangle[(at + 1) % 3], triangle[(at + 2) % 3]};
            fan.corners.push_back({{list, at}, around, class_of(list, around[1]), class_of(list, around[2])});
        }
        visit(fan);
    }
}

/// Collects the values of one subset's corners. Fans go on reading the subset, so it changes only at the end.
template <typename T>
class Splitter {
public:
    Splitter(const Subset& subset, std::vector<T>& values) : values_(&values), indices_(subset.indices) {
        is_given_.reserve(values.size());
        for (const T& value : values) is_given_.push_back(value != T{});
    }

    void assign(const Corner& corner, const T& value) {
        const std::uint32_t vertex = corner.vertices[0];
        if (is_given_[vertex]) return;
        T& own = (*values_)[vertex];
        if (own == T{}) own = value;
        if (own == value) return;
        const auto [copy, is_new] = fan_copies_.try_emplace({vertex, value}, is_given_.size() + sources_.size());
        if (is_new) {
            sources_.push_back(vertex);
            copied_values_.push_back(value);
        }
        indices_[corner.place.index] = copy->second;
    }

    void end_fan() { fan_copies_.clear(); }

    void finish(Subset& subset) {
        if (sources_.empty()) return;
        const std::size_t count = is_given_.size();
        sources_.insert(sources_.begin(), count, 0);
        std::iota(sources_.begin(), sources_.begin() + count, 0);
        gather_vertices(subset, sources_);
        std::ranges::copy(copied_values_, values_->begin() + count);
        subset.indices = std::move(indices_);
    }

private:
    std::vector<T>* values_;
    Indices indices_;
    std::vector<bool> is_given_;
    /// For each copy of a vertex.
    Indices sources_;
    std::vector<T> copied_values_;
    std::map<std::pair<std::uint32_t, T>, std::uint32_t> fan_copies_;
};

} // namespace

void Fan::group(const std::function<bool(std::size_t, std::size_t)>& may_join) {
    leaders_.resize(corners.size());
    std::iota(leaders_.begin(), leaders_.end(), 0);
    by_previous_ = leaders_;
    const auto previous = [&](std::uint32_t corner) { return corners[corner].previous; };
    std::ranges::sort(by_previous_, {}, [&](std::uint32_t corner) { return std::pair(previous(corner), corner); });
    for (std::size_t a = 0; a < corners.size(); ++a) {
        const auto across = std::ranges::equal_range(by_previous_, corners[a].next, {}, previous);
        for (const std::uint32_t b : std::span(across.begin(), std::min(std::ssize(across), most_faces_at_an_edge))) {
            if (group_of(a) != group_of(b) && may_join(a, b)) leaders_[group_of(a)] = group_of(b);
        }
    }
}

std::size_t Fan::group_of(std::size_t corner) {
    while (leaders_[corner] != corner) corner = leaders_[corner] = leaders_[leaders_[corner]];
    return corner;
}

template <typename T>
void fill_from_fans(std::span<Subset* const> subsets, std::span<const VertexKeys> keys,
                    std::vector<T> Subset::* attribute, const FanRule<T>& rule) {
    if (subsets.empty()) return;
    std::vector<Splitter<T>> splitters;
    for (Subset* subset : subsets) splitters.emplace_back(*subset, subset->*attribute);
    std::vector<T> values;
    for_each_fan(subsets, keys, [&](Fan& fan) {
        values.resize(fan.corners.size());
        rule(fan, values);
        for (std::size_t i = 0; i < values.size(); ++i) {
            splitters[fan.corners[i].place.list].assign(fan.corners[i], values[i]);
        }
        for (const Corner& corner : fan.corners) splitters[corner.place.list].end_fan();
    });
    for (std::size_t i = 0; i < subsets.size(); ++i) splitters[i].finish(*subsets[i]);
}

template void fill_from_fans(std::span<Subset* const>, std::span<const VertexKeys>, std::vector<Vec3> Subset::*,
                             const FanRule<Vec3>&);
template void fill_from_fans(std::span<Subset* const>, std::span<const VertexKeys>, std::vector<Vec4> Subset::*,
                             const FanRule<Vec4>&);

} // namespace smelt::model
