#pragma once

#include "cli/harness/result.hpp"
#include "support/files.hpp"

#include <map>

namespace smelt::test {

struct Launch {
    /// Set on top of this process's environment, less whatever in that would steer smelt.
    std::map<std::string, std::string> environment;
    /// The columns of a terminal on standard error; zero gives a pipe.
    int columns = 0;
    /// Stops the first worker process as it starts, with the first asset in its hands.
    bool hold_worker = false;
    /// Takes away root's right to read everything.
    bool obey_permissions = false;
    /// Makes every write to standard output fail.
    bool full_output = false;
};

bool can_obey_permissions();

/// A running smelt, which is killed if it outlives this. Each wait throws after a minute.
class SmeltProcess {
public:
    SmeltProcess(const std::string& folder, Words words, Launch launch = {});
    SmeltProcess(const SmeltProcess&) = delete;
    SmeltProcess& operator=(const SmeltProcess&) = delete;
    ~SmeltProcess();

    /// Returns once standard error has had `text`.
    void wait_for(std::string_view text);

    /// The process number of the held worker, once it has stopped.
    int wait_for_held_worker() const;

    void send(int signal) const;
    Result finish();

private:
    /// Returns whether standard error is still open.
    bool read_more();

    TempFolder scratch_;
    int id_ = 0;
    int errors_ = -1;
    std::string err_;
};

} // namespace smelt::test
