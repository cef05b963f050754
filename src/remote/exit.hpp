#pragma once

namespace smelt::remote {

/// For the end of `main`. Once there has been a session, transfers may still be running, and would crash on what an
/// ordinary exit destroys. So then it ends the process at once; otherwise it returns.
void exit_past_transfers(int status);

} // namespace smelt::remote
