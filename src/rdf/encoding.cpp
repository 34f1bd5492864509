#include "rdf/encoding.hpp"

#include <iconv.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <memory>
#include <type_traits>

#include <re2/re2.h>

#include "base/characters.hpp"
#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace starql::rdf {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view bytes;
    std::string_view encoding;
};

/// Byte order marks, longest first, and the start of an XML declaration in UTF-16.
constexpr std::array<Signature, 7> signatures{{{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                               {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                               {byteOrderMark, "UTF-8"},
                                               {"\xFF\xFE", "UTF-16LE"},
                                               {"\xFE\xFF", "UTF-16BE"},
                                               {"<\0?\0"sv, "UTF-16LE"},
                                               {"\0<\0?"sv, "UTF-16BE"}}};

/// `before` is the valid text that precedes the byte, in UTF-8.
Error invalidByte(std::string_view before, char byte, std::string_view encoding) {
    Error error(ErrorCode::Syntax, "invalid byte 0x{:02x} for encoding {}",
                static_cast<unsigned char>(byte), encoding);
    error.diagnostic().position = positionOf(before, before.size());
    return std::move(error).hint("Save the document as UTF-8.");
}

Error unsupportedEncoding(std::string_view name) {
    return Error(ErrorCode::Unsupported, "encoding \"{}\" is not supported", name)
        .hint("Save the document as UTF-8.");
}

/// Empty unless an XML declaration names one.
std::string declaredEncoding(std::string_view bytes) {
    static const RE2 declaration(R"(^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]{1,40})["'])",
                                 RE2::Latin1);
    // Only these stateless encodings reach iconv, which loads a module for any name that it knows.
    static const RE2 offered(
        R"((?i)ISO-8859-\d+|latin\d|(windows-|cp)125\d|(US-)?ASCII|KOI8-[RU]|Shift_JIS|EUC-(JP|KR))"
        R"(|GBK|GB2312|GB18030|Big5)");
    static const RE2 unicode("(?i)UTF-?(8|16|32)(LE|BE)?");

    std::string name;
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    if (!RE2::PartialMatch(bytes, declaration, &name) || RE2::FullMatch(name, unicode)) {
        return {};
    }
    if (!RE2::FullMatch(name, offered)) {
        throw unsupportedEncoding(name);
    }
    return name;
}

std::string convert(std::string_view bytes, const std::string& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw unsupportedEncoding(encoding);
    }
    const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                      iconv_close);
    std::string text;
    std::array<char, 4096> buffer{};
    char* in = const_cast<char*>(bytes.data());
    for (std::size_t left = bytes.size(); left > 0;) {
        checkInterrupt();
        char* out = buffer.data();
        std::size_t room = buffer.size();
        const bool failed =
            iconv(converter.get(), &in, &left, &out, &room) == static_cast<std::size_t>(-1) &&
            errno != E2BIG;
        text.append(buffer.data(), out);
        if (failed) {
            requireUtf8(text);
            throw invalidByte(text, *in, encoding);
        }
    }
    return text;
}

std::string encodingOf(std::string_view bytes, Fallback fallback) {
    for (const Signature& signature : signatures) {
        if (bytes.starts_with(signature.bytes)) {
            return std::string(signature.encoding);
        }
    }
    if (std::string declared = declaredEncoding(bytes); !declared.empty()) {
        return declared;
    }
    const bool isLatin1 = fallback == Fallback::Latin1 && validPrefix(bytes) < bytes.size();
    return isLatin1 ? "ISO-8859-1" : "UTF-8";
}

/// Whether the first eight bytes are all from 1 to 127.
bool startsWithAsciiWord(std::string_view text) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    std::uint64_t word = 0;
    if (text.size() >= sizeof word) {
        std::memcpy(&word, text.data(), sizeof word);
    }
    return ((word | (word - ones)) & (ones << 7U)) == 0;
}

}  // namespace

std::string decodeDocument(std::string_view bytes, Fallback fallback) {
    const std::string encoding = encodingOf(bytes, fallback);
    std::string text = encoding == "UTF-8" ? std::string(bytes) : convert(bytes, encoding);
    if (text.starts_with(byteOrderMark)) {
        text.erase(0, byteOrderMark.size());
    }
    requireUtf8(text);
    return text;
}

Character firstCharacter(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80U) {
        return {lead, 1};
    }
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size < 2 || size > 4 || size > text.size()) {
        return {};
    }
    char32_t code = lead & (0x7FU >> size);
    for (const char byte : text.substr(1, size - 1)) {
        const auto bits = static_cast<unsigned char>(byte);
        if (startsCharacter(byte)) {
            return {};
        }
        code = code << 6U | (bits & 0x3FU);
    }
    constexpr std::array<char32_t, 3> smallest{0x80, 0x800, 0x10000};
    return code >= smallest[size - 2] && isStorable(code) ? Character{code, size} : Character{};
}

std::size_t validPrefix(std::string_view text) {
    std::size_t length = 0;
    while (true) {
        checkInterrupt();
        if (startsWithAsciiWord(text.substr(length))) {
            length += sizeof(std::uint64_t);
            continue;
        }
        const Character next = firstCharacter(text.substr(length));
        if (next.code == 0) {
            return length;
        }
        length += next.size;
    }
}

void requireUtf8(std::string_view text) {
    if (const std::size_t length = validPrefix(text); length < text.size()) {
        throw invalidByte(text.substr(0, length), text[length], "UTF-8");
    }
}

}  // namespace starql::rdf
