#pragma once

// docs/api.md describes these.

#include "agent/http.hpp"

namespace smelt::agent {

class Follower;
class Hub;

http::Routes page_routes();
http::Routes asset_routes(Hub& hub, Follower& follower);
http::Routes product_routes(Hub& hub);
http::Routes settings_routes(Hub& hub);
http::Routes import_routes(Hub& hub);
http::Routes mca_routes(Hub& hub);

} // namespace smelt::agent
