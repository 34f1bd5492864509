// The server's scalar types, for headers, which must not include postgres.h.
#pragma once

#include <cstdint>

using Datum = std::uintptr_t;
using Oid = unsigned int;
