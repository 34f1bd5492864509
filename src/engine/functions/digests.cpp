#include "engine/functions/digests.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "base/error.hpp"
#include "engine/functions/text.hpp"

namespace starql::engine {
namespace {

using algebra::LibraryFunction;

const EVP_MD* algorithmOf(LibraryFunction function) {
    switch (function) {
    case LibraryFunction::Md5: return EVP_md5();
    case LibraryFunction::Sha1: return EVP_sha1();
    case LibraryFunction::Sha256: return EVP_sha256();
    case LibraryFunction::Sha384: return EVP_sha384();
    default: return EVP_sha512();
    }
}

constexpr std::string_view hexDigits = "0123456789abcdef";

std::string hexDigest(LibraryFunction function, std::string_view text) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
    unsigned size = 0;
    if (EVP_Digest(text.data(), text.size(), bytes.data(), &size, algorithmOf(function), nullptr) !=
        1) {
        // The server reads the same queue of errors after its TLS calls.
        ERR_clear_error();
        throw Error(ErrorCode::Unsupported, "OpenSSL does not provide {} on this server",
                    algebra::prototypeOf(function).name);
    }
    std::string hex;
    hex.reserve(std::size_t{2} * size);
    for (const unsigned byte : std::span(bytes).first(size)) {
        hex += hexDigits[byte >> 4U];
        hex += hexDigits[byte & 0xFU];
    }
    return hex;
}

/// 128 bits in hexadecimal. No term holds a NUL, so different seeds give different texts.
std::string hashOf(std::span<const Value> seed, TermPool& pool) {
    TextBuilder text(pool);
    for (const Value& value : seed) {
        const bool shared = value.kind() == Value::Kind::Shared;
        const std::array sort{static_cast<char>(value.datatype()), static_cast<char>(isIri(value)),
                              static_cast<char>(isBlank(value))};
        text.append({sort.data(), sort.size()});
        if (value.bound()) {
            text.appendLexical(value);
        }
        *text.extend(1) = '\0';
        text.append(shared ? value.asShared().annotation() : "");
        *text.extend(1) = '\0';
    }
    return hexDigest(LibraryFunction::Sha256, text.view()).substr(0, 32);
}

}  // namespace

Value checksum(LibraryFunction function, const Value& string, TermPool& pool) {
    return isSimpleString(string) ? pool.string(hexDigest(function, textOf(string))) : Value();
}

Value seededFraction(std::span<const Value> seed, TermPool& pool) {
    constexpr int bits = 52;
    const std::uint64_t number = std::stoull(hashOf(seed, pool).substr(0, bits / 4), nullptr, 16);
    return Value::real(std::ldexp(static_cast<double>(number), -bits));
}

std::string seededUuid(std::span<const Value> seed, TermPool& pool) {
    const std::string hex = hashOf(seed, pool);
    const char variant = hexDigits[8 + hexDigits.find(hex[16]) % 4];
    return fmt::format("{}-{}-4{}-{}{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3),
                       variant, hex.substr(17, 3), hex.substr(20));
}

Value seededBlank(std::span<const Value> seed, TermPool& pool) {
    return pool.blank('b' + hashOf(seed, pool));
}

}  // namespace starql::engine
