// Random RSP-QL, C-SPARQL and CQELS queries over the data of query_generator.hpp.
#pragma once

#include <string>

namespace starql::test {

/// Where it reads the stream `derived`, that query comes first. See `statementsOf`.
std::string generateRspQuery();

}  // namespace starql::test
