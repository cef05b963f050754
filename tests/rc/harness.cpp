#include "rc/harness.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/textures/crytif.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

namespace smelt::test {

const char* const rc_path = RC_PATH;

Bytes tif(const std::string& settings, Rgba color, int width, int height) {
    return cryengine::with_crytif_settings(cryengine::convert_to_tiff(flat_png(color, width, height)), settings);
}

std::string walking_collada(int lift) {
    const auto source = [](const char* id, const char* kind, int count, int stride, const std::string& values) {
        return fmt::format(R"(<source id="{0}"><{1}_array id="{0}-a" count="{2}">{5}</{1}_array><technique_common>
<accessor source="#{0}-a" count="{3}" stride="{4}"/></technique_common></source>)",
                           id, kind, count * stride, count, stride, values);
    };
    const auto raised = [](int z) { return fmt::format("1 0 0 0 0 1 0 0 0 0 1 {} 0 0 0 1 ", z); };
    return fmt::format(R"(<COLLADA version="1.4.1"><asset><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>{}<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_controllers><controller id="c"><skin source="#g">{}{}{}
<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
<vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
<vcount>1 1 1</vcount><v>0 0 0 0 1 0</v></vertex_weights></skin></controller></library_controllers>
<library_animations><animation id="a">{}{}<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#m"/></sampler>
<channel source="#s" target="spine/matrix"/></animation></library_animations>
<library_visual_scenes><visual_scene id="scene"><node id="root" sid="root" name="root" type="JOINT">
<node id="spine" sid="spine" name="spine" type="JOINT"><matrix sid="matrix">{}</matrix></node></node>
<node id="body" name="body"><instance_controller url="#c"><skeleton>#root</skeleton></instance_controller></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
                       source("p", "float", 3, 3, "0 0 0 1 0 0 0 0 1"), source("j", "Name", 2, 1, "root spine"),
                       source("b", "float", 2, 16, raised(0) + raised(-1)), source("w", "float", 1, 1, "1"),
                       source("t", "float", 2, 1, "0 1"), source("m", "float", 2, 16, raised(1) + raised(1 + lift)),
                       raised(1));
}

Result Rc::rc(const std::string& line, const std::string& before) const {
    const TempFolder scratch;
    const int status = std::system(
        fmt::format("cd '{}' && SMELT_RC_DIR=rc SMELT_CACHE_DIR= SMELT_RC_DRIVES= {} '{}' </dev/null {} >'{}' 2>&1",
                    path(), before, rc_path, line, scratch / "out")
            .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, scratch.read("out")};
}

Words Rc::created() const {
    Words names;
    const std::string text = read("rc/rc_createdfiles.txt");
    for (const std::string_view line : split(text, '\n')) {
        if (!line.empty()) names.emplace_back(line.substr(path().size() + 1));
    }
    return names;
}

} // namespace smelt::test
