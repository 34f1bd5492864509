#include "reading.hpp"
#include "syntax/obda.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    starql::fuzz::tryReading(data, size, starql::syntax::parseObda);
    starql::fuzz::tryReading(data, size, starql::syntax::withoutSourceDeclaration);
    return 0;
}
