#pragma once

namespace smelt::front {

constexpr const char* waiting_for_lock = "Another smelt is working on this project; waiting for it to finish.";

} // namespace smelt::front
