// Most elements are the construct of their name. The others are terms, and a few constructs have
// their first argument in an attribute.
#include "ontology/owl_xml.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "ontology/owl_graph.hpp"
#include "rdf/xml.hpp"
#include "rdf/xml_space.hpp"

namespace starql::ontology {
namespace {

using rdf::Term;
using rdf::XmlName;

constexpr std::array<std::pair<std::string_view, Sorts>, 6> entities{
    {{"Class", sort::namedClass},
     {"Datatype", sort::datatype},
     {"ObjectProperty", sort::objectProperty},
     {"DataProperty", sort::dataProperty},
     {"AnnotationProperty", sort::annotationProperty},
     {"NamedIndividual", sort::namedIndividual}}};

/// 0 if the element is not an entity.
Sorts sortOfEntity(std::string_view element) {
    for (const auto& [name, sort] : entities) {
        if (name == element) {
            return sort;
        }
    }
    return 0;
}

struct StartTag {
    std::string_view name;
    std::span<const rdf::XmlAttribute> attributes;

    [[nodiscard]] std::optional<std::string_view> find(std::string_view local,
                                                       std::string_view space = {}) const {
        for (const rdf::XmlAttribute& attribute : attributes) {
            if (attribute.name.local == local && attribute.name.space == space) {
                return attribute.value;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::string_view required(std::string_view local) const {
        if (const auto value = find(local)) {
            return rdf::trimXmlSpace(*value);
        }
        throw Error(ErrorCode::Syntax, "element {} lacks the attribute {}", name, local);
    }
};

enum class Content : std::uint8_t { Elements, Text, Nothing };

struct Element {
    std::string name;
    Content content = Content::Elements;
    bool isConstruct = false;  ///< The builder has opened it.
    std::string base;
    std::string language;
    std::string text;
    Term datatype;
};

class OwlXmlReader final : public rdf::XmlListener {
public:
    OwlXmlReader(std::string_view base, OntologyBuilder& builder)
        : builder_(&builder), open_{{.base = std::string(base)}} {}

    void open(const XmlName& name, std::span<const rdf::XmlAttribute> attributes) override {
        checkPlace(name);
        const StartTag tag{name.local, attributes};
        Element element{.name = std::string(name.local)};
        element.base = builder_->resolve(open_.back().base, "").text;
        if (const auto base = tag.find("base", rdf::xmlNamespace)) {
            element.base = builder_->resolve(*base, element.base).text;
        }
        element.language = tag.find("lang", rdf::xmlNamespace).value_or(open_.back().language);
        open_.push_back(std::move(element));
        if (open_.size() == 2) {
            openOntology(tag);
        } else if (const auto content = openTerm(tag)) {
            open_.back().content = *content;
        } else {
            openConstruct(tag);
        }
    }

    void text(std::string_view piece) override {
        Element& element = open_.back();
        if (element.content == Content::Text) {
            element.text += piece;
        } else if (!rdf::trimXmlSpace(piece).empty()) {
            throw Error(ErrorCode::Syntax, "element {} cannot contain text", element.name);
        }
    }

    void close(const XmlName& name) override {
        const Element& element = open_.back();
        if (name.local == "Literal") {
            addLiteral(element);
        } else if (name.local == "AbbreviatedIRI") {
            builder_->add(sort::iri, builder_->expand(rdf::trimXmlSpace(element.text)), name.local);
        } else if (element.content == Content::Text) {
            addIri(rdf::trimXmlSpace(element.text));
        }
        if (element.isConstruct) {
            builder_->close();
        }
        open_.pop_back();
    }

private:
    void checkPlace(const XmlName& name) const {
        const bool isOwl = name.space == rdf::owlNamespace;
        if (open_.size() == 1 && (!isOwl || name.local != "Ontology")) {
            throw Error(ErrorCode::Syntax, "the root of an OWL/XML document cannot be {}",
                        name.qualified())
                .detail(fmt::format("It is Ontology, in the namespace {}.", rdf::owlNamespace));
        }
        if (open_.back().content != Content::Elements) {
            throw Error(ErrorCode::Syntax, "element {} cannot contain elements", open_.back().name);
        }
        if (!isOwl) {
            throw Error(ErrorCode::Syntax, "element {} is not in the namespace of OWL",
                        name.qualified());
        }
    }

    void openOntology(const StartTag& tag) {
        if (const auto iri = tag.find("ontologyIRI")) {
            addIri(rdf::trimXmlSpace(*iri));
            if (open_.back().base.empty()) {
                open_.back().base = rdf::trimXmlSpace(*iri);
            }
            if (const auto version = tag.find("versionIRI")) {
                addIri(rdf::trimXmlSpace(*version));
            }
        }
    }

    /// What the element may contain, unless it is a construct.
    std::optional<Content> openTerm(const StartTag& tag) {
        if (tag.name == "Literal" || tag.name == "IRI" || tag.name == "AbbreviatedIRI") {
            if (builder_->depth() == 0) {  // The builder would take an IRI for the ontology's own.
                throw Error(ErrorCode::Syntax, "element {} cannot stand outside an axiom",
                            tag.name);
            }
            if (const auto datatype = tag.find("datatypeIRI")) {
                open_.back().datatype = resolve(rdf::trimXmlSpace(*datatype));
            }
            return Content::Text;
        }
        const Sorts entity = sortOfEntity(tag.name);
        if (entity != 0 && builder_->current().keyword != "Declaration") {
            builder_->add(entity, nameIn(tag), tag.name);
        } else if (tag.name == "AnonymousIndividual") {
            const std::string_view label = tag.required("nodeID");
            builder_->addAnonymousIndividual(label.substr(label.starts_with("_:") ? 2 : 0));
        } else if (tag.name == "Prefix" && builder_->depth() == 0) {
            const std::string_view prefix = tag.required("name");
            builder_->setPrefix(prefix.substr(0, prefix.find(':')),
                                resolve(tag.required("IRI")).text);
        } else {
            return std::nullopt;
        }
        return Content::Nothing;
    }

    void openConstruct(const StartTag& tag) {
        builder_->open(tag.name);
        open_.back().isConstruct = true;
        if (tag.name == "Import") {
            open_.back().content = Content::Text;
        } else if (tag.name.ends_with("Cardinality")) {
            builder_->addCardinality(tag.required("cardinality"));
        } else if (tag.name == "FacetRestriction") {
            addIri(tag.required("facet"));
        } else if (sortOfEntity(tag.name) != 0 || tag.name == "Variable" ||
                   tag.name == "BuiltInAtom") {
            builder_->add(sort::iri, nameIn(tag), tag.name);
        }
    }

    void addLiteral(const Element& element) {
        const std::string type = builtInName(element.datatype);
        if (element.datatype.text.empty() || type == "rdf:PlainLiteral" ||
            type == "rdf:langString") {
            builder_->addLiteral(element.text, "", element.language);
        } else {
            builder_->addLiteral(element.text, element.datatype.text, "");
        }
    }

    void addIri(std::string_view reference) { builder_->add(sort::iri, resolve(reference), "IRI"); }

    Term nameIn(const StartTag& tag) {
        const auto abbreviated = tag.find("abbreviatedIRI");
        if (abbreviated && tag.find("IRI")) {
            throw Error(ErrorCode::Syntax, "element {} has both IRI and abbreviatedIRI", tag.name);
        }
        return abbreviated ? builder_->expand(rdf::trimXmlSpace(*abbreviated))
                           : resolve(tag.required("IRI"));
    }

    /// The OWL API, and so Protégé, cuts a base that ends in `#` off the IRIs that it writes.
    Term resolve(std::string_view reference) {
        const std::string& base = open_.back().base;
        const bool isRest =
            base.ends_with('#') && reference.find_first_of(":/#") == std::string_view::npos;
        return isRest ? builder_->resolve(base + std::string(reference), "")
                      : builder_->resolve(reference, base);
    }

    OntologyBuilder* builder_;
    std::vector<Element> open_;  ///< The first stands for the document.
};

}  // namespace

void readOwlXml(std::string_view text, std::string_view base, OntologyBuilder& builder) {
    OwlXmlReader reader(base, builder);
    rdf::readXml(text, reader);
}

}  // namespace starql::ontology
