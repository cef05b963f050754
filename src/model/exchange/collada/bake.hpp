#pragma once

// Curves drive single numbers of a node's steps, in ways that a track can't. This samples them.

#include "model/exchange/collada/channels.hpp"

namespace smelt::model::exchange::collada {

/// A stretch of the timeline, in seconds.
struct Range {
    float start = 0;
    float end = 0;
};

/// Makes the tracks of a file's clips. Throws Error once they have too many keys in all.
class Baker {
public:
    /// Whatever isn't straight is sampled `rate` times a second.
    Baker(Document& document, Scene& scene, double rate) : document_(document), scene_(scene), rate_(rate) {}

    /// The channels all have one target, of which `nodes` are the instances.
    void bake(std::span<const Channel* const> channels, std::span<const int> nodes, Range range, Clip& clip);

private:
    std::vector<float> choose_times(std::span<const Channel* const> channels, Range range);
    void add_times(const Channel& channel, Range range, std::vector<float>& times);
    void check_room(double keys) const;

    Document& document_;
    Scene& scene_;
    double rate_;
    double keys_ = 0;
};

} // namespace smelt::model::exchange::collada
