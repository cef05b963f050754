#pragma once

// Pieces of Collada files.

#include <string>

namespace smelt::test {

/// An <input>, and the <source> that it names. Words that start with a letter make it a list of names.
std::string input(const std::string& semantic, const std::string& id, int offset = 0, int set = 0);
std::string source(const std::string& id, const std::string& words, int stride = 1);

/// A <geometry> in its library. Its default is one triangle, with the material symbol "skin".
std::string geometry(const std::string& id, const std::string& points = "0 0 0 1 0 0 0 1 0",
                     const std::string& rest = "");

/// An <animation> in its library.
std::string animation(const std::string& id, const std::string& target, const std::string& times,
                      const std::string& values, const std::string& interpolation = "LINEAR",
                      const std::string& in_tangents = "", const std::string& out_tangents = "");

/// A whole file.
std::string collada(const std::string& libraries, const std::string& nodes);

} // namespace smelt::test
