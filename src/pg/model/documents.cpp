#include "pg/model/documents.hpp"

#include <algorithm>
#include <span>
#include <string_view>

#include "rdf/document.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "common/hashfn.h"
}

namespace starql::pg {
namespace {

constexpr std::string_view ontologyTable = "starql.stored_ontologies";
constexpr std::string_view graphTable = "starql.stored_graphs";

/// Of a document whose text, format and base are the parameters 2 to 4.
constexpr std::string_view digestOfParameters =
    "encode(sha256(convert_to(concat($3, ' ', $4, ' ', $2), 'UTF8')), 'hex')";

/// The start of a document's blank node labels, the same in every session.
std::string blankScope(char kind, const std::string& name) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(name.data());
    return fmt::format("{}{:016x}", kind,
                       hash_bytes_extended(bytes, static_cast<int>(name.size()), 0));
}

ontology::Ontology parseOntology(const Document& document, std::span<const rdf::Triple> imported) {
    return ontology::readOntology(document.text, document.format, document.base.value_or(""),
                                  blankScope('o', document.name), imported);
}

DocumentDigests digestsIn(const Spi& spi, std::string_view table) {
    DocumentDigests digests;
    for (const Row& row : spi.read(fmt::format("SELECT name, digest FROM {}", table))) {
        digests.emplace(row.text(0), row.text(1));
    }
    return digests;
}

Document fetch(const Spi& spi, std::string_view table, const std::string& name) {
    const auto sql = fmt::format("SELECT document, format, base FROM {} WHERE name = $1", table);
    const Row row = spi.read(sql, {name}).at(0);
    return {.name = name, .text = row.text(0), .format = row.text(1), .base = row.field(2)};
}

/// Checks the digests on every use, so neither a rollback nor another session can make it stale.
/// A document is read alone to learn what it imports, and again whenever that has changed.
class OntologyCache {
public:
    const ontology::Ontologies& load(const Spi& spi) {
        readChanged(spi);
        const ontology::Imports imports(ontologies_);
        for (auto& [name, ontology] : ontologies_) {
            std::vector<std::string> digests;
            for (const std::string& imported : imports.closureOf(name)) {
                if (imported != name) {
                    digests.push_back(digests_.at(imported));
                }
            }
            if (digests != readWith_[name]) {
                ontology =
                    parseOntology(fetch(spi, ontologyTable, name), imports.declarationsFor(name));
                readWith_[name] = std::move(digests);
            }
        }
        return ontologies_;
    }

private:
    void readChanged(const Spi& spi) {
        DocumentDigests stored = digestsIn(spi, ontologyTable);
        std::erase_if(ontologies_, [&](const auto& entry) {
            const auto current = stored.find(entry.first);
            return current == stored.end() || current->second != digests_[entry.first];
        });
        std::erase_if(readWith_, [&](const auto& it) { return !ontologies_.contains(it.first); });
        digests_ = std::move(stored);
        for (const auto& [name, digest] : digests_) {
            if (!ontologies_.contains(name)) {
                ontologies_.emplace(name, parseOntology(fetch(spi, ontologyTable, name), {}));
            }
        }
    }

    DocumentDigests digests_;
    ontology::Ontologies ontologies_;
    std::map<std::string, std::vector<std::string>> readWith_;  ///< The digests of the imports.
};

}  // namespace

rdf::TripleStore parseGraph(const Document& document) {
    return rdf::TripleStore(
        rdf::readTriples(document.text, rdf::formatOf(document.format, document.text),
                         document.base.value_or(""), blankScope('g', document.name)));
}

const ontology::Ontologies& storeOntology(ModelChange& change, const Document& document) {
    change.write(fmt::format("DELETE FROM {} WHERE name = $1", ontologyTable), {document.name});
    change.write(fmt::format(R"(
        INSERT INTO {} (name, document, format, base, digest) VALUES ($1, $2, $3, $4, {}))",
                             ontologyTable, digestOfParameters),
                 {document.name, document.text, document.format, document.base});
    return loadOntologies(change.spi());
}

void storeGraph(ModelChange& change, const Document& document, std::size_t triples) {
    change.write(fmt::format("DELETE FROM {} WHERE name = $1", graphTable), {document.name});
    change.write(
        fmt::format(R"(
            INSERT INTO {} (name, document, format, base, size, digest)
            VALUES ($1, $2, $3, $4, $5::bigint, {}))",
                    graphTable, digestOfParameters),
        {document.name, document.text, document.format, document.base, std::to_string(triples)});
}

const ontology::Ontologies& loadOntologies(const Spi& spi) {
    static OntologyCache cache;
    return cache.load(spi);
}

DocumentDigests loadGraphDigests(const Spi& spi) {
    return digestsIn(spi, graphTable);
}

rdf::TripleStore loadGraph(const Spi& spi, const std::string& name) {
    return parseGraph(fetch(spi, graphTable, name));
}

}  // namespace starql::pg
