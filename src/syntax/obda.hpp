// Ontop's native mapping format. All text is UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "rdf/vocabulary.hpp"
#include "syntax/obda_passage.hpp"
#include "syntax/obda_target.hpp"

namespace starql::syntax {

struct ObdaMapping {
    std::string id;  ///< Not always unique; a repeated one gives a warning.
    Target target;
    Passage source;
};

struct ObdaDocument {
    rdf::Prefixes prefixes;  ///< The predeclared ones included.
    std::vector<ObdaMapping> mappings;
    Warnings notices;  ///< One for each section that was skipped.
    Warnings warnings;
};

/// Whether the first line that is neither blank nor a comment is one of the format's section tags.
bool looksLikeObda(std::string_view text);

/// The document with the lines of every `[SourceDeclaration]` emptied, since they hold a password.
/// It parses to the same mappings at the same lines, and is the only form fit to be stored.
std::string withoutSourceDeclaration(std::string_view text);

/// All diagnostics have a line and a column, and none shows a line of a `[SourceDeclaration]`.
ObdaDocument parseObda(std::string_view text);

}  // namespace starql::syntax
