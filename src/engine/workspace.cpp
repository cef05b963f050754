#include "engine/workspace.hpp"

#include "base/paths.hpp"

namespace smelt::engine {

Workspace::Workspace(Layout layout, std::optional<os::FileLock> lock)
    : layout_(std::move(layout)), lock_(std::move(lock)), store_(join_path(layout_.root, layout_.cache)) {}

Workspace Workspace::for_writing(Layout layout, const std::function<void()>& before_waiting) {
    os::FileLock lock(join_path(join_path(layout.root, layout.state), "lock"), before_waiting);
    return {std::move(layout), std::move(lock)};
}

Workspace Workspace::for_reading(Layout layout) {
    return {std::move(layout), std::nullopt};
}

void Workspace::load() {
    if (state_) return;
    state_.emplace(join_path(join_path(root(), layout_.state), "state.db"), layout_.output, read_only());
    journal_.emplace(join_path(root(), layout_.output), *state_, read_only());
    journal_->recover();
}

bool Workspace::lock_again(const std::function<void()>& before_waiting) {
    if (!lock_) lock_ = std::move(for_writing(layout_, before_waiting).lock_);
    return state().is_current() && journal().is_current();
}

std::string Workspace::platform_folder(const std::string& platform) const {
    return join_path(join_path(root(), layout_.output), platform);
}

} // namespace smelt::engine
