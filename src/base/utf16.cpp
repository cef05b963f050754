#include "base/utf16.hpp"

namespace smelt {

void refuse_utf16(std::string_view text, const Place& place) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        throw Error(place, "this text is UTF-16", "save it as UTF-8");
}

} // namespace smelt
