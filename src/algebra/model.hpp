// Everything that a query is compiled against. The host fills it from its catalog.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "mapping/mapping.hpp"
#include "mapping/stream.hpp"
#include "ontology/ontology.hpp"
#include "rdf/triple_store.hpp"
#include "rdf/vocabulary.hpp"
#include "syntax/dialect.hpp"

namespace starql::algebra {

/// Values for variables, by name without `?` or `$`.
using Parameters = std::map<std::string, rdf::Term, std::less<>>;

struct RegisteredQuery {
    std::string name;
    std::string text;       ///< The whole script that it was registered with.
    std::string statement;  ///< Its own name in that script; empty for the last statement.
    Parameters parameters;
    Instant registeredAt = 0;  ///< What `START = NOW` means in it.
    syntax::Dialect dialect = syntax::Dialect::Auto;
    std::string searchPath;  ///< For the tables that its text names.
};

struct Model {
    rdf::Prefixes prefixes;  ///< The standard ones included.
    std::map<std::string, ontology::Ontology> ontologies;
    std::map<std::string, rdf::TripleStore> graphs;
    std::vector<mapping::Stream> streams;
    std::vector<mapping::Mapping> mappings;
    std::vector<RegisteredQuery> queries;

    /// The instant at which the clocks of a zone show `local`; the later one if there are two.
    std::function<Instant(Instant local, const std::string& zone)> fromLocalTime;
    bool holdsUnicode = true;  ///< The database's text can have any character, not only ASCII.

    [[nodiscard]] std::vector<const ontology::Ontology*> allOntologies() const {
        std::vector<const ontology::Ontology*> all;
        all.reserve(ontologies.size());
        for (const auto& named : ontologies) {
            all.push_back(&named.second);
        }
        return all;
    }
};

}  // namespace starql::algebra
