#include "base/digest.hpp"

#include "base/error.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

namespace smelt {

std::string Digest::hex() const {
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    // Fetching takes longer than hashing a small file, so it is done once.
    static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    if (!context_ || !EVP_DigestInit_ex(context_.get(), sha256, nullptr)) throw Error("OpenSSL offers no SHA-256");
}

void Hasher::add(ByteView bytes) {
    EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

Digest Hasher::finish() {
    Digest digest;
    EVP_DigestFinal_ex(context_.get(), digest.bytes.data(), nullptr);
    return digest;
}

Digest digest_of(ByteView bytes) {
    Hasher hasher;
    hasher.add(bytes);
    return hasher.finish();
}

} // namespace smelt
