#pragma once

#include "engine/claims.hpp"
#include "engine/job.hpp"
#include "engine/output_folder.hpp"

namespace smelt::engine {

/// Decides which products appear on one platform, whatever order jobs end in.
///
/// Every asset in the catalog claims the names that its record lists and, unless it may never be asked for, those that
/// its compiler declares. A job whose names nobody else claims is published at once. The others wait for the end of the
/// build, when rivals have either let go or are there to stay.
class Publisher {
public:
    /// `is_settled` says that the records have been checked against these claims, so one that makes the same names as
    /// before needs no look at the others.
    Publisher(Workspace& workspace, const Roster& roster, std::size_t platform, bool is_settled);

    /// Removes the products of an asset that is gone. Those that a living asset claims stay until the last call,
    /// so that a running game never misses one that only changes hands.
    void remove_orphan(const std::string& name, Record& record, bool last_call);

    /// For an asset that nothing asks for any more.
    void withdraw_claims(std::size_t asset, const Record& record);

    /// Replaces the job's claims by the attempt's products. Returns whether they are free of rivals.
    bool claim(const Job& job, const Record& attempt);

    /// Publishes those of the attempt's products that have no rival, and makes it the job's record.
    void publish(Job& job, Record attempt, const OutputFolder::BlobSource& blob);

    /// The claims that still have rivals. Once no job runs, each of them is a clash.
    std::vector<Claim> contested() const { return claims_.contested(); }
    std::vector<Claim> rivals(const Claim& claim) const { return claims_.rivals(claim); }

    /// Fails the job over one of its claims, and takes the product away.
    void lose_clash(Job& job, const Claim& claim);

    std::vector<std::string> removed() const { return folder_.removed(); }

private:
    std::vector<Claim> claims_of(std::size_t asset, const Record& record) const;
    void gather_claims();
    bool has_rivals(const Job& job, const Product& product);

    Workspace& workspace_;
    const Roster& roster_;
    std::size_t platform_;
    bool is_settled_;
    OutputFolder folder_;
    std::mutex mutex_;
    std::once_flag claims_gathered_;
    Claims claims_;
};

} // namespace smelt::engine
