// The classes and properties that a query can ask for, and what supplies each.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mapping/stated_triples.hpp"
#include "ontology/tbox.hpp"

namespace starql::mapping {

enum class NameKind : std::uint8_t { Class, ObjectProperty, DataProperty };

/// "class", "object property" or "data property".
std::string_view toString(NameKind kind);

struct VocabularyEntry {
    std::string iri;
    NameKind kind = NameKind::Class;
    std::string datatype;               ///< Of a data property whose values all have one.
    std::vector<std::string> mappings;  ///< Those that supply it, directly or by inference; sorted.
};

/// Every name of the TBox, the mappings and the assertions, in the order of the IRIs. Names that a
/// mapping takes from its data are not listed.
std::vector<VocabularyEntry> vocabulary(const ontology::TBox& tbox,
                                        std::span<const Mapping> mappings,
                                        StatedTriples assertions);

}  // namespace starql::mapping
