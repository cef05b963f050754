// In both versions, a key describes the whole segment after it, the next key's incoming handle included.

#include "model/fbx/curve.hpp"
#include "model/fbx/tangents.hpp"

#include <algorithm>
#include <bit>

namespace smelt::model::fbx {
namespace {

namespace flag {
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t cubic = 0x8;
constexpr std::uint32_t takes_next_value = 0x100;
constexpr std::uint32_t tcb = 0x200;
constexpr std::uint32_t user = 0x400;
constexpr std::uint32_t clamp = 0x1000;
constexpr std::uint32_t time_independent = 0x2000;
constexpr std::uint32_t clamp_progressive = 0x4000;
constexpr std::uint32_t weighted_out = 0x1000000;
constexpr std::uint32_t weighted_next_in = 0x2000000;
} // namespace flag

constexpr std::size_t numbers_per_style = 4;
constexpr float weight_unit = 1e-4F;
/// From here on, text holds a style's floats as the integers with the same bits.
constexpr std::int64_t first_version_with_float_bits = 7200;

/// What a run of keys shares.
struct Style {
    Key::Segment segment = Key::Segment::Linear;
    TangentRule rule;
    float slope_out = 0;
    float next_slope_in = 0;
    float weight_out = Key::even_weight;
    float next_weight_in = Key::even_weight;
};

struct KeyList {
    std::vector<Key> keys;
    std::vector<TangentRule> rules;
    Style last;

    void add(double time, float value, const Style& style) {
        keys.push_back(
            {time, value, last.next_slope_in, style.slope_out, last.next_weight_in, style.weight_out, style.segment});
        rules.push_back(style.rule);
        last = style;
    }
};

Style decode_style(std::uint32_t flags, std::span<const float> numbers) {
    using enum TangentRule::Kind;
    if (flags & flag::constant) return {flags & flag::takes_next_value ? Key::Segment::Jump : Key::Segment::Hold};
    if (!(flags & flag::cubic)) return {};
    if (flags & flag::tcb) return {Key::Segment::Cubic, {.kind = Tcb, .tcb = {numbers[0], numbers[1], numbers[2]}}};
    Style style{.segment = Key::Segment::Cubic,
                .rule = {.kind = flags & flag::user ? Given : Automatic,
                         .flat_beside_equal = (flags & flag::clamp) != 0,
                         .no_overshoot = (flags & flag::clamp_progressive) != 0,
                         .ignores_spacing = (flags & flag::time_independent) != 0},
                .slope_out = numbers[0],
                .next_slope_in = numbers[1]};
    const auto weights = std::bit_cast<std::array<std::uint16_t, 2>>(numbers[2]);
    if (flags & flag::weighted_out) style.weight_out = weights[0] * weight_unit;
    if (flags & flag::weighted_next_in) style.next_weight_in = weights[1] * weight_unit;
    return style;
}

std::vector<float> read_style_numbers(const Record& record, std::int64_t version) {
    if (record.values.syntax != Syntax::Text || version < first_version_with_float_bits) return record.numbers<float>();
    std::vector<float> numbers;
    for (const auto bits : record.numbers<std::int64_t>()) {
        numbers.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    }
    return numbers;
}

/// FBX 7 has parallel arrays, and counts of the keys that share each style.
KeyList read_key_arrays(const Record& curve, std::int64_t version) {
    const auto times = curve["KeyTime"].numbers<std::int64_t>();
    const auto values = curve["KeyValueFloat"].numbers<float>();
    const auto flags = curve["KeyAttrFlags"].numbers<std::int64_t>();
    const auto runs = curve["KeyAttrRefCount"].numbers<std::int32_t>();
    const auto numbers = read_style_numbers(curve["KeyAttrDataFloat"], version);
    if (values.size() != times.size() || runs.size() != flags.size() ||
        numbers.size() < flags.size() * numbers_per_style) {
        curve.fail("an animation curve's lists differ in length");
    }
    KeyList list;
    list.keys.reserve(times.size());
    list.rules.reserve(times.size());
    Style style;
    std::int64_t left_in_run = 0;
    for (std::size_t key = 0, run = 0; key < times.size(); ++key, --left_in_run) {
        for (; left_in_run <= 0 && run < runs.size(); left_in_run = runs[run++]) {
            style = decode_style(static_cast<std::uint32_t>(flags[run]),
                                 std::span(numbers).subspan(run * numbers_per_style));
        }
        list.add(static_cast<double>(times[key]), values[key], style);
    }
    return list;
}

/// FBX 6 has one list of times, values, and letters that each say what follows them.
class KeyStream {
public:
    explicit KeyStream(const Record& channel)
        : record_(channel["Key"]), values_(record_.values), key_version_(channel["KeyVer"].value().integer) {}

    KeyList read() {
        KeyList list;
        while (const Value time = values_.next()) {
            const float value = number();
            list.add(time.number, value, read_style());
        }
        return list;
    }

private:
    static constexpr std::int64_t version_without_weights = 4003, version_with_few_weights = 4004;

    Value next() {
        const Value value = values_.next();
        if (!value.is_number()) record_.fail("an animation key is incomplete");
        return value;
    }
    float number() { return static_cast<float>(next().number); }
    bool is_at_most(std::int64_t version) const { return key_version_ > 0 && key_version_ <= version; }

    Style read_style() {
        switch (next().integer) {
        case 'L': return {};
        case 'U': return read_cubic();
        case 'C':
            if (is_at_most(version_without_weights)) return {Key::Segment::Hold};
            return {next().integer == 'n' ? Key::Segment::Jump : Key::Segment::Hold};
        default: record_.fail("an animation key has an unknown interpolation");
        }
    }

    Style read_cubic() {
        Style style{Key::Segment::Cubic,
                    {.kind = TangentRule::Kind::Automatic, .no_overshoot = true, .ignores_spacing = true}};
        const bool is_old = is_at_most(version_with_few_weights);
        switch (next().integer) {
        case 's':
        case 'b':
            style = {Key::Segment::Cubic, {}, number(), number()};
            if (!is_at_most(version_without_weights)) read_weights(style);
            break;
        case 'a':
            if (!is_old) read_weights(style);
            break;
        case 'p':
        case 'q':
            number();
            number();
            read_weights(style);
            if (!is_old) read_weights(style);
            break;
        case 'd':
            number();
            read_weights(style);
            break;
        case 't': style.rule = {.kind = TangentRule::Kind::Tcb, .tcb = {number(), number(), number()}}; break;
        default: record_.fail("an animation key has an unknown kind of tangent");
        }
        return style;
    }

    void read_weights(Style& style) {
        const std::int64_t sides = next().integer;
        if (sides == 'a' || sides == 'r') style.weight_out = number();
        if (sides == 'a' || sides == 'l') style.next_weight_in = number();
    }

    const Record& record_;
    Values values_;
    std::int64_t key_version_;
};

Extrapolation read_extrapolation(const Record& record) {
    if (!record) return {};
    const Value repeats = record["Repetition"].value();
    return {static_cast<Extrapolation::Mode>(record["Type"].value().integer), repeats ? repeats.integer : -1};
}

bool stands_still(std::span<const Key> keys) {
    return std::ranges::all_of(keys, [&](const Key& key) {
        return key.value == keys.front().value && key.slope_in == 0 && key.slope_out == 0;
    });
}

} // namespace

Curve read_curve(const Record& record, const CurveFormat& format, double still) {
    KeyList list = record["KeyTime"] ? read_key_arrays(record, format.version) : KeyStream(record).read();
    solve_slopes(list.keys, list.rules, format.ticks_per_second);
    if (list.keys.size() > 1 && stands_still(list.keys)) return {.keys = {list.keys.front()}};
    if (!std::ranges::is_sorted(list.keys, {}, &Key::time)) record.fail("an animation curve's times don't ascend");
    return {std::move(list.keys), still, read_extrapolation(record["Pre-Extrapolation"]),
            read_extrapolation(record["Post-Extrapolation"])};
}

} // namespace smelt::model::fbx
