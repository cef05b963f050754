#include "model/fbx/takes.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace smelt::model::fbx {
namespace {

constexpr double default_frame_rate = 30;

/// Since 2020 a header may opt into a shorter second, which FBX 8 has by default.
double ticks_per_second(const Document& document) {
    constexpr std::int64_t classic_definition = 127, first_header_that_chooses = 1004, fbx_8 = 8000;
    const Record& header = document.root()["FBXHeaderExtension"];
    const Value definition = header["OtherFlags"]["TCDefinition"].value();
    const bool chooses = definition && header["FBXHeaderVersion"].value().integer >= first_header_that_chooses;
    const bool is_classic = chooses ? definition.integer == classic_definition : document.version() < fbx_8;
    return is_classic ? 46'186'158'000 : 141'120'000;
}

double frames_per_second(const Document& document) {
    constexpr double ntsc = 1000.0 / 1001, custom = 0, fastest = 10'000;
    constexpr std::array<double, 19> by_mode{30, 120, 100,  60,        50,     48, 30, 30,        30 * ntsc, 30 * ntsc,
                                             25, 24,  1000, 24 * ntsc, custom, 96, 72, 60 * ntsc, 120 * ntsc};
    const auto mode = static_cast<std::size_t>(document.settings().integer("TimeMode", -1));
    double rate = mode < by_mode.size() ? by_mode[mode] : custom;
    if (rate == custom) rate = document.settings().number("CustomFrameRate", 0);
    if (const auto text = document.root()["Version5"]["Settings"]["FrameRate"].value().text; rate <= 0) {
        std::from_chars(text.data(), text.data() + text.size(), rate);
    }
    return rate >= 1 && rate <= fastest ? rate : default_frame_rate;
}

/// Whether a scene has any use for that property's animation.
bool is_wanted(const Object& object, std::string_view property) {
    if (object.kind == "Deformer") return property == "DeformPercent";
    if (object.kind == "Geometry") return static_cast<bool>(object["Shape"]);
    return object.kind == "Model" && (std::ranges::count(part_names, property) > 0 || object["Shape"]);
}

glm::dvec3 rest_value(const Object& object, std::string_view property) {
    return object.properties.vector(property, property == part_names[Scaling] ? 1 : 0);
}

/// Of "X" or "d|X"; any other name means the only number there is.
int axis_of(std::string_view name) {
    if (name.starts_with("d|")) name.remove_prefix(2);
    return name == "Y" ? 1 : name == "Z" ? 2 : 0;
}

class TakeReader {
public:
    TakeReader(const Document& document, Budget& budget)
        : document_(document), budget_(budget), format_{ticks_per_second(document), document.version()},
          rate_(frames_per_second(document)) {
        for (const Record& take : document.root()["Takes"]) {
            if (take.name == "Take") summaries_.try_emplace(take.unescape(take.value().text), &take);
        }
    }

    Take read_stack(const Object& stack) {
        Take take = begin(stack.name);
        const PropertyTable& properties = stack.properties;
        offer_range(take, properties.number("LocalStart", 0), properties.number("LocalStop", 0));
        offer_range(take, properties.number("ReferenceStart", 0), properties.number("ReferenceStop", 0));
        if (const auto summary = summaries_.find(stack.name); summary != summaries_.end()) {
            offer_ranges(take, *summary->second);
        }
        for (const Object* layer : stack.parts("AnimationLayer")) {
            if (take.layers.empty() || layer->properties.integer("Mute") == 0)
                take.layers.push_back(read_layer(*layer));
        }
        return take;
    }

    /// In FBX 6, a take holds its curves itself.
    Take read_old_take(const Record& record) {
        Take take = begin(record.unescape(record.value().text));
        offer_ranges(take, record);
        Layer& layer = take.layers.emplace_back();
        for (const Record& entry : record) {
            const Object* model = entry.name == "Model" ? document_.find(entry.value()) : nullptr;
            if (model) read_channels(layer, *model, entry);
        }
        return take;
    }

    /// The first range that isn't empty counts.
    static void offer_range(Take& take, double start, double stop) {
        constexpr double latest = 1e19;
        if (take.stop > take.start || !(start <= stop && start > -latest && stop < latest)) return;
        take.start = start;
        take.stop = stop;
    }

private:
    Take begin(std::string name) const {
        return {.name = std::move(name), .ticks_per_second = format_.ticks_per_second, .frames_per_second = rate_};
    }

    static void offer_ranges(Take& take, const Record& summary) {
        for (const char* name : {"LocalTime", "ReferenceTime"}) {
            offer_range(take, summary[name].value(0).number, summary[name].value(1).number);
        }
    }

    Curve read(const Record& record, double still) {
        Curve curve = read_curve(record, format_, still);
        budget_.spend(record.descendants + curve.keys.size() * sizeof(Key), "animation");
        return curve;
    }

    Curves standing_at(const glm::dvec3& value) {
        budget_.spend(sizeof(Curves), "animation");
        return {{{.still = value.x}, {.still = value.y}, {.still = value.z}}};
    }

    Curves read_curve_node(const Object& node, const glm::dvec3& rest) {
        Curves curves = standing_at(rest);
        for (const PropertyTable::Entry& entry : node.properties.own()) {
            const Value still = entry.read().values.next();
            if (entry.name.starts_with("d|") && still.is_number()) curves[axis_of(entry.name)].still = still.number;
        }
        for (const auto& [source, property] : node.sources) {
            Curve& curve = curves[axis_of(property)];
            if (source->kind == "AnimationCurve" && curve.keys.empty()) curve = read(*source->record, curve.still);
        }
        return curves;
    }

    Layer read_layer(const Object& object) {
        const PropertyTable& properties = object.properties;
        budget_.spend(sizeof(Layer) * (1 + object.sources.size()), "animation");
        Layer layer{.blend = static_cast<Layer::Blend>(std::clamp<std::int64_t>(properties.integer("BlendMode"), 0, 2)),
                    .composes_rotations = properties.integer("RotationAccumulationMode") == 0,
                    .composes_scales = properties.integer("ScaleAccumulationMode") == 0,
                    .weight = {.still = properties.number("Weight", 100)}};
        for (const auto& [node, fed] : object.sources) {
            if (node->kind != "AnimationCurveNode") continue;
            if (fed == "Weight") layer.weight = read_curve_node(*node, glm::dvec3(layer.weight.still))[0];
            for (const auto& [target, property] : node->targets) {
                if (!is_wanted(*target, property)) continue;
                layer.curves[{target->record, property}] = read_curve_node(*node, rest_value(*target, property));
            }
        }
        return layer;
    }

    Curve read_channel(const Record& channel, double rest) {
        const Value still = channel["Default"].value();
        return read(channel, still.is_number() ? still.number : rest);
    }

    void read_channels(Layer& layer, const Object& model, const Record& group) {
        for (const Record& channel : group) {
            if (channel.name != "Channel") continue;
            std::string_view property = channel.value().text;
            if (property == "Transform") {
                read_channels(layer, model, channel);
                continue;
            }
            const std::size_t part = property.size() == 1 ? std::string_view("TRS").find(property) : part_names.size();
            if (group.name == "Channel" && part < part_names.size()) property = part_names[part];
            if (!is_wanted(model, property)) continue;

            Curves& curves = layer.curves[{model.record, property}] = standing_at(rest_value(model, property));
            curves[0] = read_channel(channel, curves[0].still);
            for (const Record& axis : channel) {
                if (axis.name != "Channel") continue;
                Curve& curve = curves[axis_of(axis.value().text)];
                curve = read_channel(axis, curve.still);
            }
        }
    }

    const Document& document_;
    Budget& budget_;
    CurveFormat format_;
    double rate_;
    std::map<std::string, const Record*> summaries_;
};

/// Drops a take without keys. One without a range gets that of its keys.
void keep(std::vector<Take>& takes, Take take) {
    double first = std::numeric_limits<double>::infinity(), last = -first;
    for (const Layer& layer : take.layers) {
        for (const auto& entry : layer.curves) {
            for (const Curve& curve : entry.second) {
                if (curve.keys.empty()) continue;
                first = std::min(first, curve.keys.front().time);
                last = std::max(last, curve.keys.back().time);
            }
        }
    }
    if (first > last) return;
    TakeReader::offer_range(take, first, last);
    takes.push_back(std::move(take));
}

} // namespace

std::vector<Take> read_takes(const Document& document, Budget& budget) {
    TakeReader reader(document, budget);
    std::vector<Take> takes;
    for (const Object& object : document.objects()) {
        if (object.kind == "AnimationStack") keep(takes, reader.read_stack(object));
    }
    if (document.has_ids()) return takes;
    for (const Record& record : document.root()["Takes"]) {
        if (record.name == "Take") keep(takes, reader.read_old_take(record));
    }
    return takes;
}

} // namespace smelt::model::fbx
