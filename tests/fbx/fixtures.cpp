#include "fixtures.hpp"

#include "base/error.hpp"
#include "model/fbx/fbx.hpp"
#include "model/validate.hpp"
#include "support/seeds.hpp"

#include <cmath>

namespace smelt::test::fbx {
namespace {

Pose pose_of(const Scene& scene, std::optional<double> time) {
    return time ? pose_at(scene, scene.clips.at(0), *time) : rest_pose(scene);
}

void add_old_take(File& file) {
    const Entry x{"Channel", {"X"}, {{"KeyVer", {4005}}, {"Key", {ticks(0), 1.0, 'L', ticks(1), 3.0, 'L'}}}};
    const Entry transform{"Channel", {"Transform"}, {{"Channel", {"T"}, {x}}}};
    const Entry bulge{
        "Channel", {"bulge"}, {{"Key", {ticks(0), 0.0, 'U', 's', 0.0, 0.0, 'n', ticks(1), 100.0, 'C', 's'}}}};
    file.takes.push_back({"Take",
                          {"wave"},
                          {{"LocalTime", {ticks(0), ticks(1)}},
                           {"Model", {ObjectName{"Model", "bone"}}, {transform}},
                           {"Model", {ObjectName{"Model", "body"}}, {bulge}}}});
}

} // namespace

Scene load_scene(ByteView bytes, std::vector<std::string>* warnings) {
    ImportHost host;
    if (warnings) host.warn = [&](std::string message) { warnings->push_back(std::move(message)); };
    Scene scene = fbx_importer().read(bytes, host);
    validate(scene);
    keep_seed("fbx", bytes);
    return scene;
}

std::string failure_of(ByteView bytes) {
    try {
        load_scene(bytes);
        return {};
    } catch (const Error& error) {
        return std::to_string(error.diagnostic().place.line) + ": " + error.what();
    }
}

Setting triple(const std::string& name, double x, double y, double z) {
    return {name, {x, y, z}, "Vector"};
}

Id add_model(File& file, const std::string& name, const std::vector<Setting>& properties, std::optional<Id> parent) {
    const Id model = file.add("Model", name, "Null", properties);
    if (parent) file.connect(model, *parent);
    return model;
}

std::vector<Entry> square(const std::vector<Entry>& more) {
    std::vector<Entry> entries{{"Vertices", {Reals{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}}},
                               {"PolygonVertexIndex", {Integers{0, 1, 2, ~3}}}};
    entries.insert(entries.end(), more.begin(), more.end());
    return entries;
}

Entry layer(const std::string& name, const std::string& mapping, std::vector<Entry> arrays, int number) {
    arrays.push_back({"ReferenceInformationType", {arrays.size() > 1 ? "IndexToDirect" : "Direct"}});
    arrays.push_back({"MappingInformationType", {mapping}});
    return {"LayerElement" + name, {number}, arrays};
}

Id add_mesh(File& file, Id model, const std::vector<Entry>& geometry) {
    if (file.layout.version < 7000) {
        file[model].children.insert(file[model].children.end(), geometry.begin(), geometry.end());
        return model;
    }
    const Id mesh = file.add("Geometry", "", "Mesh", {}, geometry);
    file.connect(mesh, model);
    return mesh;
}

void add_cluster(File& file, Id skin, Id bone, const Integers& points, const Reals& weights, double bone_x) {
    const Reals bind{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -bone_x, 0, 0, 1};
    const Id cluster = file.add("Deformer", "cluster" + std::to_string(bone), "Cluster", {},
                                {{"Indexes", {points}}, {"Weights", {weights}}, {"Transform", {bind}}});
    file.connect(cluster, skin);
    file.connect(bone, cluster);
}

std::int64_t ticks(double seconds) {
    return std::llround(seconds * File::ticks_per_second);
}

Id add_take(File& file, const std::string& name, double start, double stop) {
    const Id stack =
        file.add("AnimationStack", name, "", {{"LocalStart", {ticks(start)}}, {"LocalStop", {ticks(stop)}}});
    const Id base = file.add("AnimationLayer", "base", "");
    file.connect(base, stack);
    return base;
}

Id animate(File& file, Id in_layer, Id object, const std::string& property, const std::string& axis,
           const std::vector<TestKey>& keys) {
    Longs times;
    Reals values;
    Integers flags;
    FloatBits numbers;
    for (const TestKey& key : keys) {
        times.push_back(ticks(key.seconds));
        values.push_back(key.value);
        flags.push_back(key.flags);
        numbers.numbers.insert(numbers.numbers.end(), key.numbers.begin(), key.numbers.end());
    }
    const Id node = file.add("AnimationCurveNode", "", "");
    const Id curve = file.add("AnimationCurve", "", "", {},
                              {{"KeyTime", {times}},
                               {"KeyValueFloat", {values}},
                               {"KeyAttrFlags", {flags}},
                               {"KeyAttrDataFloat", {numbers}},
                               {"KeyAttrRefCount", {Integers(keys.size(), 1)}}});
    file.connect(node, in_layer);
    file.connect(node, object, property);
    file.connect(curve, node, "d|" + axis);
    return curve;
}

File whole_model(Layout layout) {
    File file(layout);
    const Id bone = file.add("Model", "bone", "LimbNode", {triple("Lcl Translation", 1, 0, 0), {"InheritType", {2}}});
    const Id body = add_model(file, "body");
    file.connect(bone, body);
    const Id mesh = add_mesh(file, body,
                             square({layer("Normal", "AllSame", {{"Normals", {Reals{0, 0, 1}}}}),
                                     layer("UV", "ByPolygonVertex",
                                           {{"UV", {Reals{0, 0, 1, 0.25}}}, {"UVIndex", {Integers{0, 1, 1, 0}}}})}));
    const Id skin = file.add("Deformer", "skin", "Skin");
    file.connect(skin, mesh);
    add_cluster(file, skin, bone, {1, 2}, {1, 1}, 1);

    const Id material = file.add("Material", "paint", "", {triple("EmissiveColor", 0.5, 0, 0)});
    const Id texture = file.add("Texture", "file", "", {}, {{"RelativeFilename", {"maps\\paint.png"}}});
    file.connect(material, body);
    file.connect(file.add("Video", "file", "Clip", {}, {{"Content", {Blob{"aW1hZ2U=", "image"}}}}), texture);

    const std::vector<Entry> offsets{{"Indexes", {Integers{3}}}, {"Vertices", {Reals{0, 0, 2}}}};
    if (layout.version < 7000) {
        file[mesh].children.push_back({"Shape", {"bulge"}, offsets});
        file[mesh].children.push_back(layer("Texture", "AllSame", {{"TextureId", {Integers{0}}}}));
        file.connect(texture, body);
        add_old_take(file);
        return file;
    }
    file.connect(texture, material, "DiffuseColor");
    const Id shapes = file.add("Deformer", "shapes", "BlendShape");
    const Id channel = file.add("Deformer", "shapes.bulge", "BlendShapeChannel");
    file.connect(shapes, mesh);
    file.connect(channel, shapes);
    file.connect(file.add("Geometry", "bulge", "Shape", {}, offsets), channel);
    const Id take = add_take(file, "wave", 0, 1);
    animate(file, take, bone, "Lcl Translation", "X", {{0, 1}, {1, 3}});
    animate(file, take, channel, "DeformPercent", "DeformPercent", {{0, 0, style::user}, {1, 100, style::hold}});
    return file;
}

int node_named(const Scene& scene, const std::string& name) {
    const auto node = std::ranges::find(scene.nodes, name, &Node::name);
    if (node == scene.nodes.end()) throw Error("no node is called " + name);
    return static_cast<int>(node - scene.nodes.begin());
}

Vec3 world_point(const Scene& scene, const std::string& node, const Vec3& point, std::optional<double> time) {
    return to_floats(move_point(world_matrices(scene, pose_of(scene, time))[node_named(scene, node)], point));
}

std::vector<Vec3> world_vertices(const Scene& scene, const std::string& node, std::optional<double> time) {
    const Pose pose = pose_of(scene, time);
    return posed_positions(scene, node_named(scene, node), pose, world_matrices(scene, pose));
}

testing::Matcher<Vec3> is_near(float x, float y, float z, float tolerance) {
    return testing::Pointwise(testing::FloatNear(tolerance), Vec3{x, y, z});
}

} // namespace smelt::test::fbx
