#include "pg/documents.hpp"

#include <algorithm>
#include <functional>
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

/// Checks the digests on every use, so neither a rollback nor another session can make it stale.
template <typename Parsed>
class Cache {
public:
    using Parser = std::function<Parsed(const Document&)>;

    Cache(std::string_view table, Parser parse) : table_(table), parse_(std::move(parse)) {}

    std::map<std::string, Parsed>& load(const Spi& spi) {
        std::map<std::string, std::string> stored;
        for (const Row& row : spi.read(fmt::format("SELECT name, digest FROM {}", table_))) {
            stored.emplace(row.text(0), row.text(1));
        }
        std::erase_if(parsed_, [&](const auto& entry) {
            const auto current = stored.find(entry.first);
            return current == stored.end() || current->second != digests_[entry.first];
        });
        digests_ = std::move(stored);
        for (const auto& [name, digest] : digests_) {
            if (!parsed_.contains(name)) {
                parsed_.emplace(name, parse_(fetch(spi, name)));
            }
        }
        return parsed_;
    }

    [[nodiscard]] const std::string& digest(const std::string& name) const {
        return digests_.at(name);
    }

    [[nodiscard]] Document fetch(const Spi& spi, const std::string& name) const {
        const auto sql =
            fmt::format("SELECT document, format, base FROM {} WHERE name = $1", table_);
        const Row row = spi.read(sql, {name}).at(0);
        return {.name = name, .text = row.text(0), .format = row.text(1), .base = row.field(2)};
    }

private:
    std::string_view table_;
    Parser parse_;
    std::map<std::string, std::string> digests_;
    std::map<std::string, Parsed> parsed_;
};

/// A document is read alone to learn what it imports, and again whenever that has changed.
class OntologyCache {
public:
    const ontology::Ontologies& load(const Spi& spi) {
        ontology::Ontologies& ontologies = documents_.load(spi);
        std::erase_if(readWith_, [&](const auto& it) { return !ontologies.contains(it.first); });
        const ontology::Imports imports(ontologies);
        for (auto& [name, ontology] : ontologies) {
            std::vector<std::string> digests;
            for (const std::string& imported : imports.closureOf(name)) {
                if (imported != name) {
                    digests.push_back(documents_.digest(imported));
                }
            }
            if (digests != readWith_[name]) {
                ontology =
                    parseOntology(documents_.fetch(spi, name), imports.declarationsFor(name));
                readWith_[name] = std::move(digests);
            }
        }
        return ontologies;
    }

private:
    Cache<ontology::Ontology> documents_{ontologyTable, [this](const Document& document) {
                                             readWith_.erase(document.name);
                                             return parseOntology(document, {});
                                         }};
    std::map<std::string, std::vector<std::string>> readWith_;  ///< The digests of the imports.
};

}  // namespace

std::vector<rdf::Triple> parseGraph(const Document& document) {
    auto triples = rdf::readTriples(document.text, rdf::formatOf(document.format, document.text),
                                    document.base.value_or(""), blankScope('g', document.name));
    std::sort(triples.begin(), triples.end());
    triples.erase(std::unique(triples.begin(), triples.end()), triples.end());
    return triples;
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

const std::map<std::string, std::vector<rdf::Triple>>& loadGraphs(const Spi& spi) {
    static Cache<std::vector<rdf::Triple>> cache(graphTable, parseGraph);
    return cache.load(spi);
}

}  // namespace starql::pg
