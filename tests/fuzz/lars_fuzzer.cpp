#include "reading.hpp"
#include "syntax/lars_parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    starql::fuzz::tryReading(data, size, starql::syntax::parseLars);
    return 0;
}
