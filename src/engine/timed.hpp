#pragma once

#include "engine/build.hpp"

namespace smelt::engine {

/// Reports its own life as a span. The texts must outlive it.
class Timed {
public:
    Timed(const BuildOptions& options, std::string_view category, std::string_view name)
        : options_(options), category_(category), name_(name) {}
    Timed(const Timed&) = delete;

    ~Timed() {
        if (options_.on_span) options_.on_span({category_, std::string(name_), begin_});
    }

    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin_).count(); }

private:
    const BuildOptions& options_;
    std::string_view category_;
    std::string_view name_;
    std::chrono::steady_clock::time_point begin_ = std::chrono::steady_clock::now();
};

} // namespace smelt::engine
