// What the functions that change the model have in common.
#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"
#include "pg/arguments.hpp"
#include "pg/spi.hpp"
#include "rdf/iri.hpp"

namespace starql::pg {

/// The name of a definition, which is always the first argument.
inline std::string definitionName(const Arguments& arguments) {
    std::string name = arguments.text(0);
    if (name.empty()) {
        throw arguments.invalid(0, "must not be empty");
    }
    return name;
}

inline std::string iriArgument(const Arguments& arguments, int position) {
    std::string iri = arguments.text(position);
    if (!rdf::isValidIri(iri)) {
        throw arguments.invalid(position, fmt::format("is not an absolute IRI: \"{}\"", iri))
            .hint("Write the whole IRI, without angle brackets.");
    }
    return iri;
}

inline Field optionalIriArgument(const Arguments& arguments, int position) {
    return arguments.isNull(position) ? Field() : iriArgument(arguments, position);
}

/// Reports that there is nothing to drop: as a notice under `if_exists`, else as 42704.
inline void reportMissing(std::string_view kind, std::string_view name, bool ifExists) {
    Error missing(ErrorCode::UndefinedObject, "{} \"{}\" does not exist", kind, name);
    if (!ifExists) {
        throw Error(missing.diagnostic());
    }
    missing.diagnostic().message += ", skipping";
    notify(missing.diagnostic());
}

}  // namespace starql::pg
