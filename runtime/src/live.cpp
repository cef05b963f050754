// One connection waits for the agent to name changed products. The other asks for products, or fetches them.

#include "exchange.hpp"
#include "store.hpp"

#include <algorithm>
#include <cstdlib>

namespace smelt::runtime {
namespace {

constexpr std::uint64_t retry_milliseconds = 250;
constexpr std::size_t longest_name = 1024;
constexpr int http_ok = 200, http_unauthorized = 401;

/// Names in the order that they came.
class NameQueue {
public:
    explicit NameQueue(const SmeltAllocator& allocator) : allocator_(allocator), bytes_(allocator) {}

    /// Null if it is empty.
    const char* front() const {
        return start_ == end_ ? nullptr : reinterpret_cast<const char*>(bytes_.data() + start_);
    }
    void pop() { start_ += std::strlen(front()) + 1; }

    bool contains(const char* name) const {
        const auto* all = reinterpret_cast<const char*>(bytes_.data());
        for (std::size_t at = start_; at < end_; at += std::strlen(all + at) + 1) {
            if (std::strcmp(all + at, name) == 0) return true;
        }
        return false;
    }

    SmeltStatus push(const char* name, std::size_t size) {
        if (end_ + size + 1 > bytes_.size()) {
            Memory larger(allocator_);
            if (const SmeltStatus status = larger.allocate(2 * (end_ - start_ + size + 1)); status.code) return status;
            if (start_ != end_) std::memcpy(larger.data(), front(), end_ - start_);
            bytes_.swap(larger);
            end_ -= std::exchange(start_, 0);
        }
        std::memcpy(bytes_.data() + end_, name, size);
        bytes_.data()[end_ + size] = 0;
        end_ += size + 1;
        return ok;
    }

private:
    SmeltAllocator allocator_;
    Memory bytes_;
    std::size_t start_ = 0, end_ = 0;
};

/// What follows a key in the agent's file, which is flat JSON.
const char* value_after(const char* text, const char* key) {
    const char* found = std::strstr(text, key);
    return found ? found + std::strlen(key) + std::strspn(found + std::strlen(key), " :\"") : "";
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

struct SmeltLive {
    SmeltLive(SmeltStore& into, const SmeltLiveOptions& options)
        : store(into), port_(options.port), fetches_(options.fetch != 0), changes_(into.allocator),
          errands_(into.allocator), changed_(into.allocator), wanted_(into.allocator), unfetched_(into.allocator) {
        if (options.agent_file) agent_file_.add(options.agent_file);
        if (options.token) token_.add(options.token, std::strcspn(options.token, "\r\n"));
        if (options.platform) platform_.add("&platform=").add_escaped(options.platform);
    }

    const char* poll() {
        if (!changed_.front()) follow_changes();
        if (!changed_.front() && is_connected) run_errands();
        if (!changed_.front()) return nullptr;
        current_.clear();
        current_.add(changed_.front());
        changed_.pop();
        return current_.text();
    }

    SmeltStatus request(const char* product) {
        const std::size_t size = std::strlen(product);
        if (size == 0 || size > longest_name) return {SMELT_BAD_ARGUMENT, "the name is empty or too long"};
        return wanted_.contains(product) ? ok : wanted_.push(product, size);
    }

    SmeltStore& store;
    bool is_connected = false;

private:
    void read_agent_file() {
        const SmeltFileReader reader = system_reader();
        char text[1024]{};
        std::uint64_t size = 0;
        void* file = reader.open(nullptr, agent_file_.text(), &size);
        if (!file) return;
        reader.read(nullptr, file, 0, text, static_cast<std::size_t>(std::min<std::uint64_t>(size, sizeof text - 1)));
        reader.close(nullptr, file);
        port_ = static_cast<std::uint16_t>(std::strtoul(value_after(text, "\"port\""), nullptr, 10));
        const char* token = value_after(text, "\"token\"");
        token_.clear();
        token_.add(token, std::strcspn(token, "\"\r\n"));
    }

    void ask_for_changes() {
        if (!is_connected && agent_file_.size() > 0) read_agent_file();
        // With no cursor yet, what counts is all since the game made this client.
        Line request;
        request.add("GET /api/changes?wait=").add(is_connected ? "1" : "0").add(platform_.text());
        cursor_ != 0 ? request.add("&since=").add(cursor_) : request.add("&age=").add(steady_milliseconds() - created_);
        if (port_ != 0) changes_.start(port_, token_.text(), request);
        next_attempt_ = steady_milliseconds() + retry_milliseconds;
    }

    void follow_changes() {
        if (changes_.is_idle() && (is_connected || steady_milliseconds() >= next_attempt_)) ask_for_changes();
        const Exchange::State state = changes_.advance();
        if (state == Exchange::State::Failed) is_connected = false;
        if (state != Exchange::State::Answered) return;
        is_connected = changes_.status() == http_ok;
        if (is_connected) take_changes(reinterpret_cast<const char*>(changes_.body().data()), changes_.body().size());
    }

    /// The next cursor, then a name on each line.
    void take_changes(const char* text, std::size_t size) {
        std::uint64_t cursor = 0;
        for (const char *line = text, *end = text + size, *stop; (stop = std::find(line, end, '\n')) != end;
             line = stop + 1) {
            const auto length = static_cast<std::size_t>(stop - line);
            if (line == text) cursor = std::strtoull(line, nullptr, 10);
            if (line == text || length > longest_name || std::memchr(line, 0, length)) continue;
            // Without the new cursor, they all come again.
            if ((fetches_ ? unfetched_ : changed_).push(line, length).code) return;
        }
        cursor_ = cursor;
    }

    void run_errands() {
        if (errands_.is_idle()) {
            errand_ = wanted_.front() ? &wanted_ : &unfetched_;
            if (!errand_->front()) return;
            Line request;
            request.add(errand_ == &wanted_ ? "POST /api/request?name=" : "GET /api/product?name=");
            errands_.start(port_, token_.text(), request.add_escaped(errand_->front()).add(platform_.text()));
        }
        const Exchange::State state = errands_.advance();
        // The name stays for the next agent.
        if (state != Exchange::State::Answered || errands_.status() == http_unauthorized) return;
        const char* name = errand_->front();
        if (errand_ == &unfetched_ && errands_.status() == http_ok &&
            !override_product(store, name, errands_.body()).code)
            changed_.push(name, std::strlen(name));
        errands_.body().clear();
        errand_->pop();
    }

    Line agent_file_, token_, platform_, current_;
    std::uint16_t port_;
    bool fetches_;
    std::uint64_t created_ = steady_milliseconds(), next_attempt_ = 0, cursor_ = 0;
    Exchange changes_, errands_;
    NameQueue changed_, wanted_, unfetched_;
    NameQueue* errand_ = nullptr;
};

SmeltStatus smelt_live_create(SmeltLive** live, SmeltStore* store, const SmeltLiveOptions* options) {
    *live = nullptr;
    if (!options->agent_file && (options->port == 0 || !options->token))
        return {SMELT_BAD_ARGUMENT, "give the agent's file, or its port and token"};
    *live = create<SmeltLive>(store->allocator, *store, *options);
    return *live ? ok : no_memory;
}

void smelt_live_destroy(SmeltLive* live) {
    if (live) destroy(live->store.allocator, live);
}

const char* smelt_live_poll(SmeltLive* live) {
    return live->poll();
}

SmeltStatus smelt_live_request(SmeltLive* live, const char* product) {
    return live->request(product);
}

int smelt_live_is_connected(const SmeltLive* live) {
    return live->is_connected;
}
