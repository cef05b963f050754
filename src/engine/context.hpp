#pragma once

#include "engine/action.hpp"

#include <any>
#include <chrono>

namespace smelt::engine {

/// What the actions of one batch (one source, for several platforms) leave in memory for each other.
using BatchMemory = std::map<std::string, std::any>;

/// The conditions of a run, none of which may shape its products.
struct Conditions {
    /// Null for an action that runs alone.
    BatchMemory* batch = nullptr;
    std::chrono::duration<double> time_limit = std::chrono::hours(1);
};

/// All that a compiler sees of the world. The engine records every use, which is how it knows what to rebuild.
class Context {
public:
    /// Runs one action in this process. `inputs` are the bytes behind `action.inputs`.
    static Outcome run(const std::function<void(Context&)>& compile, const Action& action, std::vector<Bytes> inputs,
                       const Supplier& supplier, Conditions conditions = {});

    const Settings& settings() const { return action_.settings; }
    const std::string& arguments() const { return action_.arguments; }

    /// The source's bytes; in a derived action, the first blob that its parent passed on.
    ByteView source() const;

    /// The same, to keep or to free early. `source` is empty afterwards.
    Bytes take_source();

    /// Every blob that the parent passed on.
    std::span<const Bytes> inputs() const { return inputs_; }

    /// A file, in any letter case: relative to the source's folder or, after "//", to the project's root. That it is
    /// absent is recorded too.
    std::optional<ByteView> read(std::string path);

    /// Makes the products depend on the bytes of a program, as `os::find_program` finds it. Returns whether it does.
    bool depend_on_program(std::string name);

    /// Something that the project knows; `questions.hpp` has the engine's topics. A different answer rebuilds the
    /// asset. Throws Error if the answer is one.
    std::string ask(std::string_view topic, std::string_view subject = {});

    /// Passes on the request of an action that runs inside this one.
    const std::optional<Bytes>& request(Request request);

    /// The first product of another asset, which is built but not published. Its changes rebuild this one.
    /// A name that starts with "./" or "../" is relative to this asset's.
    ByteView embed(std::string asset, std::string product = {});

    /// The names of another asset's products, any of which `embed` can give instead of the first.
    std::vector<std::string> products_of(std::string asset);

    /// This asset's name. Using it means that a moved source is compiled again.
    std::string_view name();

    void emit(NamePattern name, Bytes bytes);

    /// A child action, keyed by `blobs` and run after this one returns. Its products are named relative to `name`.
    void derive(std::string type, Settings settings, std::vector<Bytes> blobs, NamePattern name);

    /// Says that this asset refers to another at run time. That one gets built; its changes don't rebuild this one.
    void require(std::string asset);

    /// Here and in an Error, a place's file is named as for `read`. Without one, the place is in the source.
    void warn(std::string message, Place place = {});

    /// A line for `smelt explain`, about a choice that the compiler made.
    void note(std::string text);

    /// Null unless other actions on these same inputs run in this process just before or after. What is kept here
    /// must be a pure function of the inputs and its key, since an action can't tell what ran before it.
    BatchMemory* batch_memory() const { return conditions_.batch; }

    /// A compiler that can stop itself by then says more than the engine, which ends the worker a moment later.
    std::chrono::steady_clock::time_point deadline() const;
    std::chrono::duration<double> time_limit() const { return conditions_.time_limit; }

private:
    Context(const Action& action, std::vector<Bytes> inputs, const Supplier& supplier, Conditions conditions)
        : action_(action), inputs_(std::move(inputs)), supplier_(supplier), conditions_(conditions) {}

    Digest keep(Bytes bytes);

    const Action& action_;
    std::vector<Bytes> inputs_;
    const Supplier& supplier_;
    Conditions conditions_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::map<Request, std::optional<Bytes>> answers_;
    Outcome outcome_;
};

} // namespace smelt::engine
