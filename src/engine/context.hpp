#pragma once

#include "engine/action.hpp"

#include <any>

namespace smelt::engine {

struct Compiler;

/// What the actions of one batch (one source, for several platforms) leave in memory for each other.
using BatchMemory = std::map<std::string, std::any>;

/// All that a compiler sees of the world. The engine records every use, which is how it knows what to rebuild.
class Context {
public:
    /// Runs one action in this process. `inputs` are the bytes behind `action.inputs`, and `batch` is null for an
    /// action that runs alone.
    static Outcome run(const Compiler& compiler, const Action& action, std::vector<Bytes> inputs,
                       const Supplier& supplier, BatchMemory* batch = nullptr);

    const Settings& settings() const { return action_.settings; }

    /// The source's bytes; in a derived action, the first blob that its parent passed on.
    ByteView source() const;

    /// The same, to keep or to free early. `source` is empty afterwards.
    Bytes take_source();

    /// Every blob that the parent passed on.
    std::span<const Bytes> inputs() const { return inputs_; }

    /// A file, relative to the source's folder, in any letter case. That it is absent is recorded too.
    std::optional<ByteView> read(std::string path);

    /// The first product of another asset, which is built but not published. Its changes rebuild this one.
    /// A name that starts with "./" or "../" is relative to this asset's.
    ByteView embed(std::string asset);

    /// This asset's name. Using it means that a moved source is compiled again.
    std::string_view name();

    void emit(NamePattern name, Bytes bytes);

    /// A child action, keyed by `blobs` and run after this one returns. Its products are named relative to `name`.
    void derive(std::string type, Settings settings, std::vector<Bytes> blobs, NamePattern name);

    /// Says that this asset refers to another at run time. That one gets built; its changes don't rebuild this one.
    void require(std::string asset);

    /// Without a file, the place is in the source.
    void warn(std::string message, Place place = {});

    /// A line for `smelt explain`, about a choice that the compiler made.
    void note(std::string text);

    /// Null unless other actions on these same inputs run in this process just before or after. What is kept here
    /// must be a pure function of the inputs and its key, since an action can't tell what ran before it.
    BatchMemory* batch_memory() const { return batch_; }

private:
    Context(const Action& action, std::vector<Bytes> inputs, const Supplier& supplier, BatchMemory* batch)
        : action_(action), inputs_(std::move(inputs)), supplier_(supplier), batch_(batch) {}

    const std::optional<Bytes>& ask(Request request);
    Digest keep(Bytes bytes);

    const Action& action_;
    std::vector<Bytes> inputs_;
    const Supplier& supplier_;
    BatchMemory* batch_;
    std::map<Request, std::optional<Bytes>> answers_;
    Outcome outcome_;
};

} // namespace smelt::engine
