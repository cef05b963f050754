#pragma once

#include <string>

namespace smelt::remote {

/// The value of the header.
std::string basic_authorization(const std::string& user, const std::string& password);

/// With each "%20" worked out.
std::string unescape_url(std::string_view text);

} // namespace smelt::remote
