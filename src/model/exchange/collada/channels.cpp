#include "model/exchange/collada/channels.hpp"

#include "base/text.hpp"
#include "model/exchange/polygons.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::collada {
namespace {

/// "arm/rotateX.ANGLE", "arm/transform(3)(0)" and "weights(2)" are each a path and a member.
struct Address {
    std::vector<std::string_view> path;
    std::optional<std::int64_t> member;
};

std::optional<std::int64_t> take_index(std::string_view& text) {
    const std::size_t open = text.rfind('(');
    if (!text.ends_with(')') || open == text.npos) return std::nullopt;
    const auto index = as_number(text.substr(open + 1, text.size() - open - 2));
    if (!index) return std::nullopt;
    text = text.substr(0, open);
    return static_cast<std::int64_t>(std::clamp<double>(*index, -1, most_vertices));
}

Address parse_address(std::string_view text) {
    constexpr std::array<std::string_view, 4> members{".X", ".Y", ".Z", ".ANGLE"};
    std::optional<std::int64_t> member = take_index(text);
    // A matrix's column comes before its row.
    if (const auto column = take_index(text)) member = *column + 4 * *member;
    for (std::size_t i = 0; i < members.size() && !member; ++i) {
        if (!text.ends_with(members[i])) continue;
        text.remove_suffix(members[i].size());
        member = i;
    }
    return {split(text, '/'), member};
}

/// The element that all but the last part of a path name: an id, and then scoped ids below it.
Element find_scope(const Document& document, std::string_view kind, std::span<const std::string_view> path) {
    Element element = document.find(kind, path.front());
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
        element = element.find_node([&](Element below) { return attribute(below, "sid") == path[i]; });
    }
    return element;
}

/// The morph whose weights a path names, by the id of their source or array, or within the controller.
Element find_morph(Document& document, std::span<const std::string_view> path) {
    Element source = document.find("source", path.back());
    if (!source) source = document.find("float_array", path.back()).parent();
    const Element morph = source ? source.parent() : find_scope(document, "controller", path).child("morph");
    return is(morph, "morph") ? morph : Element();
}

/// Sets the channel's target, and returns how many numbers that has.
std::size_t find_target(Document& document, const Address& address, Channel& channel) {
    if (const Element morph = find_morph(document, address.path)) {
        channel.target = morph;
        return document.names(required_input(morph.child("targets"), "MORPH_TARGET")).size();
    }
    const Element node = find_scope(document, "node", address.path);
    const std::vector<Step> steps = read_steps(document, node);
    const auto step = std::ranges::find(steps, address.path.back(), &Step::sid);
    if (step == steps.end()) return 0;
    channel.target = node;
    channel.step = step - steps.begin();
    channel.kind = step->kind;
    return step->numbers.size();
}

} // namespace

std::optional<Channel> read_channel(Document& document, Element element) {
    const Element sampler = document.require(element, "source", "sampler");
    const std::string_view target = attribute(element, "target");
    const Address address = parse_address(target);
    Channel channel;
    const std::size_t size = find_target(document, address, channel);
    if (!channel.target) {
        document.warn(fmt::format("the animation of {} is left out: it drives no transform or morph weight of the file",
                                  quote(target)));
        return std::nullopt;
    }
    auto curve = document.within(sampler, [&] { return read_curve(document, sampler); });
    if (!curve) return std::nullopt;
    const std::size_t width = curve->values.width();
    const std::int64_t usual_member = channel.kind == Step::Kind::Rotate && width == 1 ? Step::angle : 0;
    channel.first = checked_index(address.member.value_or(usual_member), size, "member");
    if (width > size - channel.first)
        throw Error(fmt::format("the animation of {} has more numbers than its target", quote(target)));
    curve->is_matrix = channel.kind == Step::Kind::Matrix && width == size;
    channel.curve = std::move(*curve);
    return channel;
}

} // namespace smelt::model::exchange::collada
