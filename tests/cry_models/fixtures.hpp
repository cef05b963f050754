#pragma once

#include "base/settings.hpp"
#include "cry_models/parser.hpp"

#include <functional>

namespace smelt::test::cry {

using Files = std::map<std::string, File>;

struct Products {
    Files files;
    std::vector<std::string> warnings;

    std::vector<std::string> names() const;
};

File bytes(std::string_view text);
std::string text(const File& file);

/// "FILE: MESSAGE" of the Error that `action` throws; empty if it throws none.
std::string failure_of(const std::function<void()>& action);

Products compile_model(const std::string& name, const File& source, const Settings& settings = {});

/// Compiles Animations/hero/walk.i_caf. `files` are named from there, in lower case.
Products compile_clip(const File& source, const Files& files, bool big_endian = false);

/// Z up and in metres, with these libraries and this scene.
File collada(const std::string& libraries, const std::string& nodes);

/// A unit square in the XY plane, with the id "square", whose u follows x and whose v, counted upwards, follows y.
extern const std::string square;

/// The joints root > hip > {knee > foot, tail}, each a metre above its parent, with `more` as a child of the root.
std::string skeleton_nodes(const std::string& more = "");

/// An <animation> of TARGET, such as "hip/t.X" or "hip/z.ANGLE", with a key at each of these frames.
std::string channel(const std::string& target, const Numbers& frames, const Numbers& values);

/// What a clip needs to be compiled: this skeleton under the alias "hero", and these members of "compression".
Files project(const File& skeleton, const std::string& compression = "", const std::string& build = "");

} // namespace smelt::test::cry
