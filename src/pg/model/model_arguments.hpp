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

inline Duration positiveDuration(const Arguments& arguments, int position) {
    const Duration length = arguments.duration(position);
    if (length == 0) {
        throw arguments.invalid(position, "must be positive");
    }
    return length;
}

/// The caller's, so not within a `SettingsScope`.
inline Field currentSchema() {
    const Spi spi;
    return spi.read("SELECT pg_catalog.current_schema()").at(0).field(0);
}

/// The caller's current schema, if `action` may put a table there.
inline std::string schemaToCreateIn(const Field& current, std::string_view action) {
    const char* hint = "Put another schema first in search_path.";
    if (!current) {
        throw Error(ErrorCode::InvalidValue, "no schema has been selected to create in").hint(hint);
    }
    if (*current == "starql" || current->starts_with("pg_")) {
        throw Error(ErrorCode::InvalidValue, "cannot {} in schema \"{}\"", action, *current)
            .hint(hint);
    }
    return *current;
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
