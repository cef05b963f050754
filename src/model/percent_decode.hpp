#pragma once

#include <string>

namespace smelt::model {

/// For a URI in a model file. What is no escape stays as it is, and so does %00.
std::string percent_decode(std::string_view uri);

} // namespace smelt::model
