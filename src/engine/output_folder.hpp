#pragma once

#include "engine/workspace.hpp"

#include <set>
#include <unordered_map>

namespace smelt::engine {

/// One platform's products on disk. A file is Smelt's while some record lists it; no other is replaced or removed.
/// Any thread may call. In a read-only workspace it only works out what would happen.
class OutputFolder {
public:
    using BlobSource = std::function<Bytes(const Digest&)>;

    OutputFolder(Workspace& workspace, std::string platform);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

    /// Turns an asset's products from `held` into those of `next`, and stamps them. Files that are right already
    /// stay untouched. Whether it returns or throws, `held` ends up listing what the asset owns.
    void replace(const std::string& asset, std::vector<Product>& held, Record& next, const BlobSource& blob);

    /// Gives up those of `held` that `unwanted` picks, removing each file unless another record lists it too.
    void release(std::vector<Product>& held, const std::function<bool(const Product&)>& unwanted);

    /// As "platform/name".
    std::vector<std::string> removed() const;

private:
    /// How many records list each name: two, while a product passes from one asset to another. It is counted at first
    /// need, under the mutex, since replacing files that an asset has already needs none of it.
    std::unordered_map<std::string, int>& holders();
    bool is_in_place(Product& product, const Product* before);
    void release_locked(std::vector<Product>& held, const std::function<bool(const Product&)>& unwanted);

    Workspace& workspace_;
    std::string platform_;
    std::string folder_;
    std::string staging_folder_;

    std::mutex mutex_;
    std::optional<std::unordered_map<std::string, int>> holders_;
    std::set<std::string> removed_;
};

} // namespace smelt::engine
