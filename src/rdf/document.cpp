#include "rdf/document.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <re2/re2.h>

#include "base/error.hpp"
#include "rdf/encoding.hpp"
#include "rdf/graph_builder.hpp"
#include "rdf/rdf_xml.hpp"
#include "rdf/turtle.hpp"
#include "rdf/turtle_scanner.hpp"
#include "rdf/vocabulary.hpp"
#include "rdf/xml.hpp"

namespace starql::rdf {
namespace {

constexpr std::array<std::pair<std::string_view, Format>, 5> formats{
    {{"turtle", Format::Turtle},
     {"ntriples", Format::NTriples},
     {"trig", Format::TriG},
     {"nquads", Format::NQuads},
     {"rdfxml", Format::RdfXml}}};

/// The root of OWL/XML is `owl:Ontology`. So may that of RDF/XML be, but with RDF's attributes.
class XmlRoot final : public XmlListener {
public:
    void open(const XmlName& name, std::span<const XmlAttribute> attributes) override {
        const bool isOwlXml = name.space == owlNamespace && name.local == "Ontology" &&
                              std::ranges::none_of(attributes, [](const XmlAttribute& attribute) {
                                  return attribute.name.space == rdfNamespace;
                              });
        format_ = isOwlXml ? "owlxml" : "rdfxml";
    }
    [[nodiscard]] bool satisfied() const override { return !format_.empty(); }
    [[nodiscard]] std::string_view format() const { return format_; }

private:
    std::string_view format_;
};

/// Turtle includes N-Triples. Only TriG has braces, and only N-Quads four plain terms in a row.
std::string_view detectTurtleDialect(std::string_view text) {
    using Kind = TurtleScanner::Kind;
    TurtleScanner scanner(text);
    bool isPlain = true;
    int terms = 0;
    for (auto token = scanner.next(); token.kind != Kind::End; token = scanner.next()) {
        if (token.text == "{") {
            return "trig";
        }
        if (token.kind == Kind::Iri || token.kind == Kind::String || token.text.starts_with("_:")) {
            ++terms;
        } else if (token.text == "^^") {
            --terms;  // The datatype is a part of the literal.
        } else if (token.text == ".") {
            if (isPlain && terms == 4) {
                return "nquads";
            }
            terms = 0;
        } else if (token.kind != Kind::Space && (terms == 0 || !token.text.starts_with('@'))) {
            isPlain = false;
        }
    }
    return "turtle";
}

/// Matches a text that starts with `pattern`, after any space and comments.
std::string atStart(std::string_view pattern) {
    return fmt::format(R"(^\x{{FEFF}}?([\s\x{{A0}}]|#[^\r\n]*[\r\n])*({}))", pattern);
}

void refuseOtherSyntaxes(std::string_view text) {
    static const RE2 manchester(atStart(R"((Prefix|Ontology|Class|(Object|Data)Property):\s)"));
    static const RE2 obo(atStart(R"(format-version:|\[(Term|Typedef)\])"));
    static const RE2 json(atStart(R"((\[\s*)?\{\s*")"));
    for (const auto& [syntax, name] : {std::pair{&manchester, "the Manchester syntax of OWL"},
                                       {&obo, "the OBO format"},
                                       {&json, "JSON-LD"}}) {
        if (RE2::PartialMatch(text, *syntax)) {
            throw Error(ErrorCode::Unsupported, "{} is not supported", name)
                .hint("Convert the document to Turtle or RDF/XML.");
        }
    }
}

std::string_view detect(std::string_view text) {
    // An IRI has no space in it, and the root of either XML syntax declares a namespace.
    static const RE2 xml(
        R"(^\x{FEFF}?[\s\x{A0}]*<(\?[\w-]+[\s\x{A0}]|!|[^>]*[\s\x{A0}]xmlns|\w+:RDF[\s\x{A0}>]))");
    static const RE2 functional(atStart(R"((?i:Prefix|Ontology)([\s\x{A0}]|#[^\r\n]*[\r\n])*\()"));
    requireUtf8(text);
    if (RE2::PartialMatch(text, xml)) {
        XmlRoot root;
        readXml(text, root);
        return root.format();
    }
    refuseOtherSyntaxes(text);
    try {
        return RE2::PartialMatch(text, functional) ? "functional" : detectTurtleDialect(text);
    } catch (const Error&) {
        return "turtle";  // Its reader may find an earlier fault.
    }
}

}  // namespace

std::string_view detectedFormat(std::string_view name, std::string_view text) {
    return name == "auto" ? locatingErrors(text, [&] { return detect(text); }) : name;
}

Format formatOf(std::string_view name, std::string_view text) {
    name = detectedFormat(name, text);
    for (const auto& [known, format] : formats) {
        if (known == name) {
            return format;
        }
    }
    if (name == "owlxml" || name == "functional") {
        throw Error(ErrorCode::InvalidValue, "{} is a syntax of ontologies, not of RDF graphs",
                    name == "owlxml" ? "OWL/XML" : "the functional syntax of OWL")
            .hint("Load the document with starql_load_ontology; its assertions become facts.");
    }
    throw Error(ErrorCode::InvalidValue, "\"{}\" is not a format of RDF documents", name)
        .hint(
            "Use auto, turtle, ntriples, trig, nquads or rdfxml; for an ontology, also owlxml or "
            "functional.");
}

std::vector<Triple> readTriples(std::string_view text, Format format, std::string_view base,
                                std::string_view scope) {
    return readGraph(text, format, base, scope).triples;
}

Graph readGraph(std::string_view text, Format format, std::string_view base,
                std::string_view scope) {
    requireUtf8(text);
    GraphBuilder graph(text.size(), scope);
    locatingErrors(text, [&] {
        if (format == Format::RdfXml) {
            readRdfXml(text, base, graph);
        } else {
            readTurtle(text, format, base, graph);
        }
    });
    return std::move(graph).finish();
}

}  // namespace starql::rdf
