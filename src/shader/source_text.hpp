#pragma once

// Readies a file's text for glslang. No edit here moves a line, so messages point at the right one.

#include "shader/recipe.hpp"

namespace smelt::shader {

struct GlslVersion {
    /// Zero if the file has no `#version`.
    int number = 0;
    bool es = false;
};

struct SourceText {
    /// With plain line ends, and without the directives that Smelt carries out itself.
    std::string text;
    GlslVersion version;
    /// Whether it said `#pragma once`.
    bool once = false;
};

/// Throws Error if the bytes aren't text.
SourceText read_source_text(ByteView bytes);

/// The oldest version that glslang turns into SPIR-V and that holds all of `declared`.
GlslVersion version_for_spirv(GlslVersion declared);

/// A shader's own text and the lines that go before it.
struct Unit {
    std::string preamble;
    std::string text;
};

/// Adds the recipe's macros and, for GLSL, what lets it include files, choose an entry point and use old keywords.
Unit make_unit(const SourceText& source, const Recipe& recipe);

} // namespace smelt::shader
