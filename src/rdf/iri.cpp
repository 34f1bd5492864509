#include "rdf/iri.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/characters.hpp"
#include "base/interrupt.hpp"
#include "rdf/byte_set.hpp"
#include "rdf/encoding.hpp"

namespace starql::rdf {
namespace {

/// The `iunreserved` production of RFC 3987.
bool isUnreserved(char32_t code) {
    if (code < 0x80) {
        return isAsciiLetterOrDigit(code) || code == '-' || code == '.' || code == '_' ||
               code == '~';
    }
    if (code < 0x10000) {
        return (code >= 0xA0 && code <= 0xD7FF) || (code >= 0xF900 && code <= 0xFDCF) ||
               (code >= 0xFDF0 && code <= 0xFFEF);
    }
    return (code & 0xFFFFU) <= 0xFFFD && (code < 0xE0000 || (code >= 0xE1000 && code < 0xF0000));
}

/// With the colon; 0 if there is no scheme.
std::size_t schemeLength(std::string_view iri) {
    for (std::size_t at = 0; at < iri.size(); ++at) {
        const auto code = static_cast<unsigned char>(iri[at]);
        if (at > 0 && code == ':') {
            return at + 1;
        }
        const bool mayFollow =
            isAsciiLetterOrDigit(code) || code == '+' || code == '-' || code == '.';
        if (at == 0 ? !isAsciiLetter(code) : !mayFollow) {
            break;
        }
    }
    return 0;
}

/// Each keeps its delimiter, so an absent component differs from an empty one.
struct Components {
    std::string_view scheme;
    std::string_view authority;
    std::string_view path;
    std::string_view query;
    std::string_view fragment;
};

Components split(std::string_view iri) {
    const auto take = [&iri](std::size_t length) {
        const std::string_view head = iri.substr(0, length);
        iri.remove_prefix(head.size());
        return head;
    };
    Components parts;
    parts.scheme = take(schemeLength(iri));
    parts.authority = take(iri.starts_with("//") ? iri.find_first_of("/?#", 2) : 0);
    parts.path = take(iri.find_first_of("?#"));
    parts.query = take(iri.find('#'));
    parts.fragment = iri;
    return parts;
}

std::string withoutDotSegments(std::string_view path) {
    std::string result;
    while (!path.empty()) {
        checkInterrupt();
        const std::string_view segment = path.substr(0, path.find('/', 1));
        path.remove_prefix(segment.size());
        if (segment == "." || segment == "..") {
            path.remove_prefix(path.empty() ? 0 : 1);
        } else if (segment == "/." || segment == "/..") {
            if (segment == "/..") {
                const std::size_t slash = result.rfind('/');
                result.resize(slash == std::string::npos ? 0 : slash);
            }
            path = path.empty() ? "/" : path;
        } else {
            result += segment;
        }
    }
    return result;
}

std::string merge(const Components& base, std::string_view path) {
    const bool isBare = !base.authority.empty() && base.path.empty();
    return std::string(isBare ? "/" : base.path.substr(0, base.path.rfind('/') + 1)).append(path);
}

}  // namespace

bool isAbsolute(std::string_view iri) {
    return schemeLength(iri) > 0;
}

const std::string* relativeIriOf(const Term& term) {
    const std::string& iri = term.kind == TermKind::Iri ? term.text : term.datatype;
    return term.kind != TermKind::Blank && !isAbsolute(iri) ? &iri : nullptr;
}

bool hasOnlyIriCharacters(std::string_view text) {
    static constexpr ByteSet barred(R"( <>"{}|^`\)", ' ');
    return !barred.occursIn(text);
}

bool isValidIri(std::string_view iri) {
    return isAbsolute(iri) && hasOnlyIriCharacters(iri);
}

bool isWellPunctuated(std::string_view iri) {
    static const RE2 pattern(
        fmt::format(R"(([^:/?#]*://([^/?#@\[\]]*@)?\[[^/?#\[\]]+\])?{0}(#{0})?)",
                    R"(([^%#\[\]]|%[0-9A-Fa-f]{2})*)"),
        RE2::Latin1);
    return RE2::FullMatch(iri, pattern);
}

std::string resolveIri(std::string_view reference, std::string_view base) {
    if (base.empty() || isAbsolute(reference)) {
        return std::string(reference);
    }
    const Components from = split(base);
    const Components to = split(reference);
    std::string result(from.scheme);
    result += to.authority.empty() ? from.authority : to.authority;
    if (!to.authority.empty() || to.path.starts_with('/')) {
        result += withoutDotSegments(to.path);
    } else if (!to.path.empty()) {
        result += withoutDotSegments(merge(from, to.path));
    } else {
        result.append(from.path).append(to.query.empty() ? from.query : "");
    }
    return result.append(to.query).append(to.fragment);
}

void appendIriSafe(std::string& out, std::string_view value) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    while (!value.empty()) {
        checkInterrupt();
        if (const Character next = firstCharacter(value); isUnreserved(next.code)) {
            out += value.substr(0, next.size);
            value.remove_prefix(next.size);
        } else {
            // The other bytes of a longer character start none, and so come here in their turn.
            const auto byte = static_cast<unsigned char>(value.front());
            out += {'%', digits[byte >> 4U], digits[byte & 0xFU]};
            value.remove_prefix(1);
        }
    }
}

std::string encodeIriSafe(std::string_view value) {
    std::string encoded;
    appendIriSafe(encoded, value);
    return encoded;
}

std::optional<std::string> decodeIriSafe(std::string_view encoded) {
    std::string value;
    for (std::size_t at = 0; at < encoded.size(); ++at) {
        checkInterrupt();
        auto byte = static_cast<unsigned char>(encoded[at]);
        if (byte == '%') {
            const std::string_view digits = encoded.substr(at + 1, 2);
            std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
            at += digits.size();
        }
        value += static_cast<char>(byte);
    }
    // A malformed or needless escape does not survive the round trip.
    if (validPrefix(value) < value.size() || encodeIriSafe(value) != encoded) {
        return std::nullopt;
    }
    return value;
}

}  // namespace starql::rdf
