#include "cli/trace.hpp"

#include "front/json.hpp"

#include <fmt/format.h>

namespace smelt::cli {

void Trace::add(const engine::Span& span) {
    using Microseconds = std::chrono::duration<double, std::micro>;
    const Microseconds begin = span.begin - start_, length = std::chrono::steady_clock::now() - span.begin;
    const std::string name = front::to_text(fmt::format("{} {}", span.category, span.name));
    const std::string category = front::to_text(span.category);
    const std::lock_guard lock(mutex_);
    const std::size_t thread = threads_.emplace(std::this_thread::get_id(), threads_.size()).first->second;
    fmt::format_to(std::back_inserter(events_),
                   R"({}{{"name":{},"cat":{},"ph":"X","ts":{:.1f},"dur":{:.1f},"pid":1,"tid":{}}})",
                   events_.empty() ? "" : ",\n", name, category, begin.count(), length.count(), thread);
}

void Trace::write(const std::string& path) const {
    os::write_file(path, as_bytes("{\"traceEvents\":[\n" + events_ + "\n]}\n"));
}

} // namespace smelt::cli
