// The small languages inside a term, and the bytes of a document.
#include <cstdlib>

#include "base/mishaps.hpp"
#include "rdf/iri.hpp"
#include "rdf/regex.hpp"
#include "rdf/spelling.hpp"
#include "rdf/value_space.hpp"
#include "rdf/xsd.hpp"
#include "reading.hpp"

namespace {

using namespace starql;
using namespace starql::rdf;

void require(bool promise) {
    if (!promise) {
        std::abort();
    }
}

void readLiterals(std::string_view text) {
    for (int number = 1; number <= static_cast<int>(Datatype::UnsignedByte); ++number) {
        const auto datatype = static_cast<Datatype>(number);
        if (isValid(text, datatype)) {
            const Term value = canonicalValue(literal(text, iriOf(datatype)));
            require(canonicalValue(value) == value);
        }
    }
}

void readIris(std::string_view text) {
    const std::size_t space = std::min(text.find(' '), text.size());
    isWellPunctuated(
        resolveIri(text.substr(0, space), text.substr(std::min(space + 1, text.size()))));
    require(decodeIriSafe(encodeIriSafe(text)) == text);
    if (const std::optional<std::string> decoded = decodeIriSafe(text)) {
        require(encodeIriSafe(*decoded) == text);
    }
}

void readTerm(std::string_view text) {
    std::string buffer;
    if (const std::optional<TermView> term = readSpelling(text, buffer)) {
        std::string spelling;
        appendSpelling(spelling, {term->kind, std::string(term->text), std::string(term->datatype),
                                  std::string(term->language)});
        require(spelling == text);
    }
}

/// The flags follow the last slash.
void readRegex(std::string_view text) {
    if (const std::size_t slash = text.rfind('/'); slash != std::string_view::npos) {
        compileRegex(text.substr(0, slash), text.substr(slash + 1));
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const auto read : {readLiterals, readIris, readTerm, readRegex}) {
        fuzz::tryReading(data, size, read);
    }
    fuzz::tryReading(data, size, [&](std::string_view /*text*/) {
        const std::string_view bytes(reinterpret_cast<const char*>(data), size);
        refuseWebPage(bytes);
        const std::string text = decodeDocument(bytes, Fallback::Latin1);
        require(validPrefix(text) == text.size());
    });
    return 0;
}
