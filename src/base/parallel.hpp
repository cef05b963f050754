#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace smelt {

/// Calls `body(begin, end)` on pieces of [0, count), on as many threads as the process may use at each moment.
/// The pieces are `grain` long (the last may be shorter) whatever the thread count. Rethrows what `body` throws.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

/// How many threads this process can run at once.
int core_count();

/// Caps the threads of every `parallel_for` in the process, running ones included, for as long as it lives.
class ThreadLimit {
public:
    explicit ThreadLimit(int threads);
    ~ThreadLimit();

    void set(int threads);

private:
    struct Control;
    std::unique_ptr<Control> control_;
};

} // namespace smelt
