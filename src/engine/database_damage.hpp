#pragma once

#include "base/error.hpp"

namespace smelt::engine {

/// A failure that lies in a database's bytes, and so would come again: not in the disk, or in another process.
class DatabaseDamage : public Error {
public:
    using Error::Error;
};

} // namespace smelt::engine
