#include "reading.hpp"
#include "syntax/sparql_parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    starql::fuzz::tryReading(data, size,
                             [](std::string_view text) { starql::syntax::parseSparql(text); });
    return 0;
}
