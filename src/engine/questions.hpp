#pragma once

// What a compiler may ask besides the bytes of files. A question is asked again by every build, and a different
// answer rebuilds the asset.

#include "engine/action.hpp"

namespace smelt::engine {

/// The topics that are answered wherever a compiler runs. A catalog adds its own.
namespace topic {

/// The subject's value; empty if it is unset.
constexpr std::string_view environment = "environment variable";
constexpr std::string_view platform = "platform";
/// From the project's root. Asking means that a moved source is compiled again.
constexpr std::string_view source_path = "source path";
/// The source's last two extensions in lower case, such as ".frag.hlsl", which tell less than its path.
constexpr std::string_view source_extensions = "source extension";
/// Of the compiler whose type is the subject.
constexpr std::string_view compiler_version = "compiler";

} // namespace topic

Request make_question(std::string_view topic, std::string_view subject);

/// The topic and the subject in a question's name.
std::pair<std::string_view, std::string_view> split_question(std::string_view name);

/// What `answer` returns, or the Error that it throws, as a supplier hands it over.
Bytes write_answer(const std::function<std::string()>& answer);

/// Throws Error if the answer is one.
std::string read_answer(ByteView bytes);

} // namespace smelt::engine
