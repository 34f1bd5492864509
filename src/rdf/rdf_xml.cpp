#include "rdf/rdf_xml.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <set>
#include <utility>

#include <re2/re2.h>

#include "base/error.hpp"
#include "rdf/vocabulary.hpp"
#include "rdf/xml.hpp"
#include "rdf/xml_literal.hpp"
#include "rdf/xml_space.hpp"

namespace starql::rdf {
namespace {

Term rdfTerm(std::string_view local) {
    return iri(std::string(rdfNamespace).append(local));
}

bool isRdf(const XmlName& name, std::initializer_list<std::string_view> locals) {
    return name.space == rdfNamespace && std::ranges::find(locals, name.local) != locals.end();
}

/// The names that belong to the syntax, now or once, and so name no class and no property.
bool isReserved(const XmlName& name) {
    return isRdf(name, {"RDF", "ID", "about", "parseType", "resource", "nodeID", "datatype",
                        "aboutEach", "aboutEachPrefix", "bagID"});
}

bool isSpace(std::string_view text) {
    return trimXmlSpace(text).empty();
}

std::string_view checkedId(std::string_view id) {
    static const RE2 name(R"([A-Za-z_\x{C0}-\x{EFFFF}][\w.\x{B7}\x{C0}-\x{EFFFF}-]*)");
    if (!RE2::FullMatch(id, name)) {
        throw Error(ErrorCode::Syntax, "identifier \"{}\" is not an XML name", id);
    }
    return id;
}

/// The attributes of one element, by their part in the grammar.
struct Attributes {
    using Value = std::optional<std::string_view>;

    Value base, language, id, about, nodeId, resource, parseType, datatype;
    std::vector<XmlAttribute> properties;

    explicit Attributes(std::span<const XmlAttribute> attributes) {
        for (XmlAttribute attribute : attributes) {
            if (attribute.name.space.empty() && isOldSpelling(attribute.name.local)) {
                attribute.name.space = rdfNamespace;
            }
            if (Value* value = slotOf(attribute.name)) {
                *value = attribute.value;
            } else if (!attribute.name.qualified().starts_with("xml")) {
                properties.push_back(attribute);
            }
        }
    }

    [[nodiscard]] bool describeObject() const { return resource || nodeId || !properties.empty(); }

private:
    static bool isOldSpelling(std::string_view local) {
        return isRdf({rdfNamespace, local}, {"ID", "about", "resource", "parseType", "type"});
    }

    Value* slotOf(const XmlName& name) {
        const std::initializer_list<std::pair<XmlName, Value*>> slots{
            {{xmlNamespace, "base"}, &base},
            {{xmlNamespace, "lang"}, &language},
            {{rdfNamespace, "ID"}, &id},
            {{rdfNamespace, "about"}, &about},
            {{rdfNamespace, "nodeID"}, &nodeId},
            {{rdfNamespace, "resource"}, &resource},
            {{rdfNamespace, "parseType"}, &parseType},
            {{rdfNamespace, "datatype"}, &datatype}};
        for (const auto& [known, slot] : slots) {
            if (known.local == name.local && known.space == name.space) {
                return slot;
            }
        }
        return nullptr;
    }
};

/// What may come inside an element.
enum class Content : std::uint8_t { Nodes, Properties, NodeOrText, Items, Markup, Nothing };

/// A triple that waits for its object.
struct Arc {
    Term subject;
    Term predicate;
    std::optional<Term> reification;
};

struct Element {
    Content content = Content::Nodes;
    std::string base;
    std::string language;

    Term node;              ///< What its property elements describe.
    std::size_t items = 0;  ///< How many of them were `rdf:li`.

    Arc arc;  ///< Of a property element; in a collection, the one that leads to the next cell.
    std::optional<Term> datatype;
    std::string text;
};

class RdfXmlReader final : public XmlListener {
public:
    RdfXmlReader(std::string_view base, GraphBuilder& graph) : graph_(&graph) {
        open_.push_back({.base = std::string(base)});
    }

    void reach(std::size_t offset) override { graph_->reach(offset); }

    void open(const XmlName& name, std::span<const XmlAttribute> all) override {
        Element& parent = open_.back();
        if (parent.content == Content::Markup) {
            const std::size_t before = markup_.lexical().size();
            markup_.open(name, all);
            graph_->charge(markup_.lexical().size() - before);
            return;
        }
        const Attributes attributes(all);
        Element element = inherit(parent, attributes);
        if (parent.content == Content::Properties) {
            openProperty(name, attributes, parent, element);
        } else if (open_.size() > 1 || !isRdf(name, {"RDF"})) {
            openNode(name, attributes, parent, element);
        }
        open_.push_back(std::move(element));
    }

    void close(const XmlName& name) override {
        if (markup_.hasOpenElement()) {
            markup_.close(name);
            return;
        }
        const Element& element = open_.back();
        if (element.content == Content::NodeOrText) {
            complete(element.arc, literalIn(element, element.text));
        } else if (element.content == Content::Items) {
            complete(element.arc, rdfTerm("nil"));
        } else if (element.content == Content::Markup) {
            complete(element.arc, literal(markup_.lexical(), rdfTerm("XMLLiteral").text));
            markup_ = {};
        }
        open_.pop_back();
    }

    void text(std::string_view piece) override {
        Element& element = open_.back();
        if (element.content == Content::Markup) {
            markup_.text(piece);
        } else if (element.content == Content::NodeOrText) {
            element.text += piece;
        } else if (!isSpace(piece)) {
            throw Error(ErrorCode::Syntax, "RDF/XML allows no text here");
        }
    }

    void remark(std::string_view markup) override {
        if (open_.back().content == Content::Markup) {
            markup_.remark(markup);
        }
    }

private:
    Element inherit(const Element& parent, const Attributes& attributes) {
        static const RE2 tag("|[A-Za-z]+(-[A-Za-z0-9]+)*");
        if (attributes.language && !RE2::FullMatch(*attributes.language, tag)) {
            throw Error(ErrorCode::Syntax, "invalid language tag \"{}\"", *attributes.language);
        }
        graph_->declareBase(attributes.base.value_or(""));
        graph_->charge(parent.base.size() + parent.language.size());
        return {.base = attributes.base ? graph_->resolve(*attributes.base, parent.base).text
                                        : parent.base,
                .language = std::string(attributes.language.value_or(parent.language))};
    }

    void openNode(const XmlName& name, const Attributes& attributes, Element& parent,
                  Element& element) {
        const int names =
            (attributes.id ? 1 : 0) + (attributes.about ? 1 : 0) + (attributes.nodeId ? 1 : 0);
        if (names > 1 || attributes.resource || attributes.parseType || attributes.datatype) {
            throw Error(ErrorCode::Syntax, "invalid attributes on node element \"{}\"",
                        name.qualified())
                .detail(
                    "A node has at most one of rdf:about, rdf:ID and rdf:nodeID, and no "
                    "rdf:resource, rdf:parseType or rdf:datatype.");
        }
        element.content = Content::Properties;
        element.node = attributes.id ? identify(*attributes.id, element)
                                     : nodeOf(attributes.about, attributes.nodeId, element);
        attach(element.node, name, parent);
        if (!isRdf(name, {"Description"})) {
            graph_->add({element.node, iri(type), termOf(name, {"li"})});
        }
        describe(element.node, attributes, element);
    }

    void attach(const Term& node, const XmlName& name, Element& parent) {
        if (parent.content == Content::Items) {
            const Term cell = graph_->freshBlank();
            complete(parent.arc, cell);
            graph_->add({cell, rdfTerm("first"), node});
            parent.arc = {cell, rdfTerm("rest")};
        } else if (parent.content == Content::NodeOrText && !parent.datatype &&
                   isSpace(parent.text)) {
            complete(parent.arc, node);
            parent.content = Content::Nothing;
        } else if (parent.content != Content::Nodes) {
            throw Error(ErrorCode::Syntax, "RDF/XML allows no element \"{}\" here",
                        name.qualified())
                .detail("A property element has one value.");
        }
    }

    void openProperty(const XmlName& name, const Attributes& attributes, Element& parent,
                      Element& element) {
        const int values = (attributes.parseType ? 1 : 0) + (attributes.datatype ? 1 : 0) +
                           (attributes.describeObject() ? 1 : 0);
        if (values > 1 || attributes.about || (attributes.resource && attributes.nodeId)) {
            throw Error(ErrorCode::Syntax, "invalid attributes on property element \"{}\"",
                        name.qualified())
                .detail(
                    "A property has at most one of rdf:resource, rdf:nodeID, rdf:parseType and "
                    "rdf:datatype, and no rdf:about.");
        }
        element.arc = {parent.node, isRdf(name, {"li"})
                                        ? rdfTerm(fmt::format("_{}", ++parent.items))
                                        : termOf(name, {"Description"})};
        if (attributes.id) {
            element.arc.reification = identify(*attributes.id, element);
        }
        if (attributes.parseType == "Resource" || attributes.describeObject()) {
            element.content = attributes.parseType ? Content::Properties : Content::Nothing;
            element.node = nodeOf(attributes.resource, attributes.nodeId, element);
            complete(element.arc, element.node);
            describe(element.node, attributes, element);
        } else if (attributes.parseType) {
            element.content =
                attributes.parseType == "Collection" ? Content::Items : Content::Markup;
        } else {
            element.content = Content::NodeOrText;
            if (attributes.datatype) {
                element.datatype = graph_->resolve(*attributes.datatype, element.base);
            }
        }
    }

    void describe(const Term& node, const Attributes& attributes, const Element& element) {
        for (const auto& [name, value] : attributes.properties) {
            graph_->add({node, termOf(name, {"Description", "li"}),
                         isRdf(name, {"type"}) ? graph_->resolve(value, element.base)
                                               : literalIn(element, value)});
        }
    }

    void complete(const Arc& arc, const Term& object) {
        graph_->add({arc.subject, arc.predicate, object});
        if (arc.reification) {
            graph_->add({*arc.reification, iri(type), rdfTerm("Statement")});
            graph_->add({*arc.reification, rdfTerm("subject"), arc.subject});
            graph_->add({*arc.reification, rdfTerm("predicate"), arc.predicate});
            graph_->add({*arc.reification, rdfTerm("object"), object});
        }
    }

    Term termOf(const XmlName& name, std::initializer_list<std::string_view> barred) {
        if (name.space.empty()) {
            throw Error(ErrorCode::Syntax, "name \"{}\" has no namespace", name.local);
        }
        if (isReserved(name) || isRdf(name, barred)) {
            throw Error(ErrorCode::Syntax, "RDF/XML allows no \"{}\" here", name.qualified());
        }
        return graph_->resolve(name.iri(), "");
    }

    Term nodeOf(Attributes::Value reference, Attributes::Value label, const Element& element) {
        if (reference) {
            return graph_->resolve(*reference, element.base);
        }
        return label ? graph_->labelledBlank(checkedId(*label)) : graph_->freshBlank();
    }

    Term identify(std::string_view id, const Element& element) {
        Term term = graph_->resolve(fmt::format("#{}", checkedId(id)), element.base);
        if (!ids_.insert(term.text).second) {
            throw Error(ErrorCode::Syntax, "rdf:ID \"{}\" is used twice", id)
                .hint("Refer to it again with rdf:about.");
        }
        return term;
    }

    static Term literalIn(const Element& element, std::string_view text) {
        if (element.datatype) {
            return literal(text, element.datatype->text);
        }
        return element.language.empty() ? literal(text, xsd::string)
                                        : languageLiteral(text, element.language);
    }

    GraphBuilder* graph_;
    std::vector<Element> open_;  ///< The first stands for the document.
    XmlLiteral markup_;
    std::set<std::string> ids_;
};

}  // namespace

void readRdfXml(std::string_view text, std::string_view base, GraphBuilder& graph) {
    RdfXmlReader reader(base, graph);
    readXml(text, reader);
}

}  // namespace starql::rdf
