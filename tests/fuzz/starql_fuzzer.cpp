#include "reading.hpp"
#include "syntax/starql_parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    starql::fuzz::tryReading(data, size, starql::syntax::parseStarql);
    return 0;
}
