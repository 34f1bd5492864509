#include "compiling.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    starql::fuzz::tryCompiling(data, size, starql::syntax::Dialect::Starql);
    return 0;
}
