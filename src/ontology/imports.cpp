#include "ontology/imports.hpp"

#include "base/interrupt.hpp"

namespace starql::ontology {

Imports::Imports(const Ontologies& ontologies) : ontologies_(&ontologies) {
    decltype(namesByIri_) byVersionIri;
    decltype(namesByIri_) byOntologyIri;
    for (const auto& [name, ontology] : ontologies) {
        checkInterrupt();
        namesByIri_[name].push_back(name);
        byVersionIri[ontology.versionIri].push_back(name);
        byOntologyIri[ontology.iri].push_back(name);
    }
    namesByIri_.merge(byVersionIri);
    namesByIri_.merge(byOntologyIri);
    namesByIri_.erase("");
}

std::set<std::string> Imports::closureOf(const std::string& iri) const {
    std::set<std::string> closure;
    for (std::vector<std::string> pending{iri}; !pending.empty();) {
        checkInterrupt();
        const auto found = namesByIri_.find(pending.back());
        pending.pop_back();
        if (found == namesByIri_.end()) {
            continue;
        }
        for (const std::string& name : found->second) {
            if (closure.insert(name).second) {
                const std::vector<std::string>& imports = ontologies_->at(name).imports;
                pending.insert(pending.end(), imports.begin(), imports.end());
            }
        }
    }
    return closure;
}

std::set<std::string> Imports::missingFrom(const Ontology& ontology) const {
    std::set<std::string> missing;
    for (const std::string& iri : ontology.imports) {
        checkInterrupt();
        if (!namesByIri_.contains(iri)) {
            missing.insert(iri);
        }
    }
    return missing;
}

std::vector<rdf::Triple> Imports::declarationsFor(const std::string& name) const {
    std::vector<rdf::Triple> declarations;
    for (const std::string& imported : closureOf(name)) {
        if (imported != name) {
            const std::vector<rdf::Triple>& more = ontologies_->at(imported).declarations;
            declarations.insert(declarations.end(), more.begin(), more.end());
        }
    }
    return declarations;
}

}  // namespace starql::ontology
