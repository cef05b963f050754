#include "exchange/collada_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::test {
namespace {

int count_words(const std::string& words) {
    return static_cast<int>(std::ranges::count(words, ' ')) + 1;
}

} // namespace

std::string input(const std::string& semantic, const std::string& id, int offset, int set) {
    return fmt::format("<input semantic='{}' source='#{}' offset='{}' set='{}'/>\n", semantic, id, offset, set);
}

std::string source(const std::string& id, const std::string& words, int stride) {
    return fmt::format("<source id='{0}'><{1} id='{0}-array' count='{2}'>  {3}\n</{1}><technique_common>"
                       "<accessor source='#{0}-array' count='{4}' stride='{5}'/></technique_common></source>\n",
                       id, words[0] >= 'A' ? "Name_array" : "float_array", count_words(words), words,
                       count_words(words) / stride, stride);
}

std::string geometry(const std::string& id, const std::string& points, const std::string& rest) {
    const std::string triangle =
        "<triangles count='1' material='skin'>" + input("VERTEX", id + "-v") + "<p>0 1 2</p></triangles>";
    return fmt::format(
        "<library_geometries><geometry id='{0}' name='{0} shape'><mesh>{1}<vertices id='{0}-v'>{2}</vertices>"
        "{3}</mesh></geometry></library_geometries>\n",
        id, source(id + "-p", points, 3), input("POSITION", id + "-p"), rest.empty() ? triangle : rest);
}

std::string animation(const std::string& id, const std::string& target, const std::string& times,
                      const std::string& values, const std::string& interpolation, const std::string& in_tangents,
                      const std::string& out_tangents) {
    std::string sources, inputs;
    for (const auto& [semantic, words] : {std::pair{"INPUT", times},
                                          {"OUTPUT", values},
                                          {"INTERPOLATION", interpolation},
                                          {"IN_TANGENT", in_tangents},
                                          {"OUT_TANGENT", out_tangents}}) {
        if (words.empty()) continue;
        sources += source(id + semantic, words, std::max(1, count_words(words) / count_words(times)));
        inputs += input(semantic, id + semantic);
    }
    return fmt::format("<library_animations><animation id='{0}'><animation>{1}<sampler id='{0}-s'>{2}</sampler>"
                       "<channel source='#{0}-s' target='{3}'/></animation></animation></library_animations>\n",
                       id, sources, inputs, target);
}

std::string collada(const std::string& libraries, const std::string& nodes) {
    return fmt::format(
        "<?xml version='1.0'?>\n<COLLADA version='1.4.1'>\n{}<library_visual_scenes><visual_scene id='s'>\n{}"
        "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>\n",
        libraries, nodes);
}

} // namespace smelt::test
