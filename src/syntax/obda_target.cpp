#include "syntax/obda_target.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/regex/pending/unicode_iterator.hpp>
#include <boost/spirit/home/x3.hpp>

#include "base/interrupt.hpp"

namespace starql::syntax {
namespace {

using rdf::TermKind;
using Text = std::string_view;

constexpr Text rdfsLiteral = "http://www.w3.org/2000/01/rdf-schema#Literal";

/// The last part of a dotted SQL name that ends in a quoted identifier, without its quotes.
std::string lastQuotedPart(std::string name) {
    // Inside a string, the quotes may be escaped.
    if (name.find("\\\"") < name.find('"')) {
        boost::replace_all(name, "\\\"", "\"");
    }
    std::size_t start = 0;
    bool inQuotes = false;
    for (std::size_t at = 0; at < name.size(); ++at) {
        inQuotes = inQuotes != (name[at] == '"');
        start = !inQuotes && name[at] == '.' ? at + 1 : start;
    }
    return boost::replace_all_copy(name.substr(start + 1, name.size() - start - 2), "\"\"", "\"");
}

/// Builds the target. The grammar hands it the text of each token once that token is certain.
class TargetBuilder {
public:
    TargetBuilder(Target& target, const rdf::Prefixes& prefixes)
        : target_(&target), prefixes_(&prefixes) {}

    void beginIri(Text /*bracket*/) { term_ = {}; }
    void beginBlank(Text /*underscore*/) { term_ = {.kind = TermKind::Blank}; }
    void beginColumn(Text /*nothing*/) { term_ = {.kind = TermKind::Literal}; }
    void beginString(Text /*quote*/) { constant("", rdf::xsd::string); }

    void beginName(Text prefix) {
        const auto found = prefixes_->find(prefix.substr(0, prefix.size() - 1));
        if (found == prefixes_->end()) {
            throw Error(ErrorCode::UndefinedObject, "prefix \"{}\" is not declared", prefix)
                .at(spanOf(prefix))
                .hint(
                    "Declare it under [PrefixDeclaration] in an .obda document, and with "
                    "starql_set_prefix for starql_add_mapping.");
        }
        term_ = {.fixed = {found->second}};
    }

    void text(Text text) { term_.fixed.back() += text; }
    void lastCharacter(Text escape) { term_.fixed.back() += escape.back(); }

    void controlEscape(Text escape) {
        term_.fixed.back() += Text("\t\b\n\r\f")[Text("tbnrf").find(escape.back())];
    }

    void unicodeEscape(Text escape) {
        const auto code = std::stoul(std::string(escape.substr(2)), nullptr, 16);
        if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
            throw Error(ErrorCode::Syntax, "{} is not a valid character", escape)
                .at(spanOf(escape));
        }
        boost::utf8_output_iterator out(std::back_inserter(term_.fixed.back()));
        *out = static_cast<std::uint32_t>(code);
    }

    void column(Text name) {
        const bool quoted = name.ends_with('"');
        term_.columns.push_back(
            {.name = quoted ? lastQuotedPart(std::string(name)) : std::string(name),
             .quoted = quoted,
             .span = spanOf(name)});
        term_.fixed.emplace_back();
    }

    void integer(Text digits) { constant(digits, rdf::xsd::integer); }
    void decimal(Text digits) { constant(digits, rdf::xsd::decimal); }
    void floating(Text digits) { constant(digits, rdf::xsd::doubleFloat); }
    void boolean(Text word) { constant(word.size() == 4 ? "true" : "false", rdf::xsd::boolean); }
    void typeKeyword(Text /*a*/) { term_ = {.fixed = {std::string(rdf::type)}}; }

    void language(Text tag) {
        term_.language = boost::to_lower_copy(std::string(tag), std::locale::classic());
        term_.datatype = rdf::langString;
    }

    void beginDatatype(Text /*carets*/) { literal_ = term_; }

    void datatype(Text written) {
        if (!term_.columns.empty()) {
            fromColumn(written);
        }
        if (term_.fixed[0] == rdf::langString) {
            throw Error(ErrorCode::Syntax, "rdf:langString needs a language tag")
                .at(spanOf(written))
                .hint("Write the tag in place of the datatype, as in {name}@en.");
        }
        if (term_.fixed[0] != rdfsLiteral) {
            literal_.datatype = term_.fixed[0];
        }
        term_ = literal_;
    }

    [[noreturn]] void fromColumn(Text written) {
        throw Error(ErrorCode::Unsupported,
                    "a language tag or datatype taken from a column is not supported")
            .at(spanOf(written))
            .hint("Write one mapping for each, and select its rows with WHERE.");
    }

    [[noreturn]] void obsoleteTerm(Text written) {
        throw Error(ErrorCode::Syntax, "the <\"...\"> notation for terms is obsolete")
            .at(spanOf(written))
            .hint("For <\"&p;x{$id}\"> write p:x{id}.");
    }

    void subject(Text written) { subject_ = resource(written, "subject"); }

    void predicate(Text written) {
        predicate_ = resource(written, "predicate");
        if (predicate_.kind == TermKind::Blank) {
            throw Error(ErrorCode::Syntax, "a blank node cannot be a predicate").at(term_.span);
        }
    }

    void object(Text written) {
        term_.span = spanOf(written);
        if (target_->triples.empty()) {
            target_->time = time_;
        } else if (!sameColumn(target_->time, time_)) {
            throw Error(ErrorCode::Unsupported, "the triples of a target must share one time")
                .at(subject_.span)
                .hint("Put them all inside one GRAPH {column} { ... }, or write two mappings.");
        }
        target_->triples.push_back({subject_, predicate_, term_, graph_});
    }

    void beginGraph(Text written) {
        if (term_.kind == TermKind::Literal && term_.isColumn()) {
            time_ = term_.columns[0];
            return;
        }
        graph_ = resource(written, "graph name");
    }

    void endGraph(Text /*brace*/) {
        time_.reset();
        graph_.reset();
    }

    [[nodiscard]] Span spanOf(Text part) const {
        const auto begin = static_cast<std::size_t>(part.data() - target_->passage.text().data());
        return {begin, begin + part.size()};
    }

private:
    static bool sameColumn(const std::optional<Placeholder>& left,
                           const std::optional<Placeholder>& right) {
        return left && right ? left->name == right->name : !left && !right;
    }

    void constant(Text lexical, Text datatype) {
        term_ = {.kind = TermKind::Literal,
                 .fixed = {std::string(lexical)},
                 .datatype = std::string(datatype)};
    }

    const TargetTerm& resource(Text written, Text role) {
        term_.span = spanOf(written);
        if (term_.kind == TermKind::Literal) {
            throw Error(ErrorCode::Syntax, "a literal cannot be a {}", role)
                .at(term_.span)
                .hint(
                    "Make an IRI with a template such as :thing{id}, or with <{column}> if the "
                    "column holds a whole IRI.");
        }
        return term_;
    }

    Target* target_;
    const rdf::Prefixes* prefixes_;
    TargetTerm term_;
    TargetTerm literal_;  ///< Set aside while its datatype is read.
    TargetTerm subject_;
    TargetTerm predicate_;
    std::optional<TargetTerm> graph_;
    std::optional<Placeholder> time_;
};

// The grammar has no recursion, and no skipper: every token takes the blanks that follow it.
namespace grammar {

namespace x3 = boost::spirit::x3;
using B = TargetBuilder;
using x3::char_;
using x3::lit;

template <void (B::*Method)(Text)>
struct Handover {
    template <typename Context>
    void operator()(const Context& context) const {
        checkInterrupt();
        const auto& range = x3::_attr(context);
        (x3::get<B>(context).*Method)(Text(range.begin(), range.end()));
    }
};

/// Hands the text that `parser` matches to the builder.
template <void (B::*Method)(Text), typename Parser>
auto to(const Parser& parser) {
    return x3::raw[parser][Handover<Method>{}];
}

/// Gives `parser` the name that an error says was expected.
template <typename Parser>
auto named(const char* name, const Parser& parser) {
    return x3::rule<struct Named>{name} = parser;
}

const x3::rule<struct Blanks> blanks = "blanks";
const x3::rule<struct NameCharacter> nameCharacter = "a name";
const x3::rule<struct Column> placeholder = "a placeholder";
const x3::rule<struct UnicodeEscape> unicodeEscape = "an escape sequence";
const x3::rule<struct Escape> escape = "an escape sequence";
const x3::rule<struct LocalPart> localPart = "a local name";
const x3::rule<struct Iri> iri = "an IRI";
const x3::rule<struct String> string = "a string";
const x3::rule<struct Suffix> suffix = "a datatype or a language tag";
const x3::rule<struct Bare> bareConstant = "a number or a boolean";
const x3::rule<struct Term> term = "a term";
const x3::rule<struct Object> object = "an object";
const x3::rule<struct Property> property = "a predicate";
const x3::rule<struct Triples> triples = "a subject";
const x3::rule<struct Statement> statement = "a subject";

// NOLINTBEGIN(readability-identifier-naming): X3 chooses these names.
const auto blank = char_(" \t\r\n") | lit("\u00A0");
const auto blanks_def = *blank;
const auto nameCharacter_def = char_("a-zA-Z0-9_-") | (~char_('\0', '\x7F') - blank);
const auto endOfWord = !(nameCharacter | ':');
const auto digits = +char_('0', '9');
const auto hexDigit = char_("0-9a-fA-F");

const auto columnName = +(('"' >> *~char_('"') >> '"') | (~char_("{}\"") - blank));
const auto placeholder_def = ('{' >> blanks) >
                             named("a column name", to<&B::column>(columnName)) > blanks >
                             named("\"}\"", lit('}'));

const auto unicodeEscape_def =
    to<&B::unicodeEscape>(("\\u" >> x3::repeat(4)[hexDigit]) | ("\\U" >> x3::repeat(8)[hexDigit]));

const auto iriText = to<&B::text>(+(~char_("<>\"{}|^`\\") - char_('\0', ' ')));
const auto bracketedIri = to<&B::beginIri>(lit('<')) > *(iriText | placeholder | unicodeEscape) >
                          named("\">\"", lit('>'));
const auto localCharacter = nameCharacter | char_(":/#?=%~+");
const auto localPart_def = to<&B::text>(+localCharacter) | placeholder |
                           to<&B::lastCharacter>('\\' >> char_("_~.!$&'()*+,;=/?#@%-")) |
                           to<&B::text>(+char_(".;&") >> &(localCharacter | '{' | '\\'));
const auto prefix = -(nameCharacter >> *(nameCharacter | '.')) >> ':';
const auto iri_def =
    to<&B::obsoleteTerm>(lit("<\"")) | bracketedIri | (to<&B::beginName>(prefix) >> *localPart);
const auto labelPart = localPart | unicodeEscape;
const auto blankNode = to<&B::beginBlank>(lit("_:")) > named("a label", labelPart) > *labelPart;

// Turtle's escapes come first and the template's second, which doubles the template's backslashes.
const auto escape_def =
    to<&B::lastCharacter>(lit(R"(\\\\)") | (R"(\\)" >> char_("{}")) | ('\\' >> char_("\\\"'{}"))) |
    to<&B::controlEscape>('\\' >> char_("tbnrf")) | unicodeEscape;
const auto string_def = to<&B::beginString>(lit('"')) >
                        *(to<&B::text>(+~char_("\"\\{")) | placeholder | (&lit('\\') > escape)) >
                        named("a closing quote", lit('"'));

const auto languageTag = +char_("a-zA-Z") >> *('-' >> +char_("a-zA-Z0-9"));
const auto suffix_def =
    (to<&B::beginDatatype>(lit("^^")) > blanks >
     named("a datatype IRI", to<&B::fromColumn>(lit('{')) | to<&B::datatype>(iri))) |
    ('@' > named("a language tag", to<&B::fromColumn>(lit('{')) | to<&B::language>(languageTag)));

const auto sign = -char_("+-");
const auto mantissa = (digits >> -('.' >> -digits)) | ('.' >> digits);
const auto truthValue = lit("true") | "True" | "TRUE" | "false" | "False" | "FALSE";
const auto bareConstant_def = to<&B::floating>(sign >> mantissa >> char_("eE") >> sign >> digits) |
                              to<&B::decimal>(sign >> -digits >> '.' >> digits) |
                              to<&B::integer>(sign >> digits) |
                              to<&B::boolean>(truthValue >> endOfWord);
const auto bareColumn = to<&B::beginColumn>(&lit('{')) >> placeholder;
const auto term_def =
    blankNode | iri | ((string | bareColumn) >> -(blanks >> suffix)) | bareConstant;

const auto object_def = to<&B::object>(term) >> blanks;
const auto predicate = to<&B::predicate>(to<&B::typeKeyword>('a' >> endOfWord) | term);
const auto property_def = predicate > blanks > object > *(',' > blanks > object);
const auto triples_def = to<&B::subject>(term) > blanks > property > *(';' >> blanks >> -property);
const auto dot = '.' >> blanks;

const auto graph = ((lit("GRAPH") | "Graph" | "graph") >> endOfWord >> blanks) >
                   named("a time column or a graph name", to<&B::beginGraph>(term)) > blanks >
                   named("\"{\"", lit('{')) > blanks > triples > *(dot >> triples) > -dot >
                   named(R"("." or "}")", to<&B::endGraph>(lit('}'))) > blanks > -dot;
const auto statement_def = graph | (triples > named(R"(".", ";" or ",")", dot));
const auto target = blanks > statement > *statement > named("a subject", x3::eoi);

BOOST_SPIRIT_DEFINE(blanks, nameCharacter, placeholder, unicodeEscape, escape, localPart, iri,
                    string, suffix, bareConstant, term, object, property, triples, statement)

// NOLINTEND(readability-identifier-naming)

}  // namespace grammar

void read(Target& target, const rdf::Prefixes& prefixes) {
    namespace x3 = boost::spirit::x3;
    const Text text = target.passage.text();
    TargetBuilder builder(target, prefixes);
    try {
        const char* first = text.data();
        x3::parse(first, first + text.size(), x3::with<TargetBuilder>(builder)[grammar::target]);
    } catch (const x3::expectation_failure<const char*>& failure) {
        throw Error(ErrorCode::Syntax, "syntax error in target: expected {}", failure.which())
            .at(builder.spanOf(Text(failure.where(), failure.where())));
    }
}

}  // namespace

Target parseTarget(Passage passage, const rdf::Prefixes& prefixes) {
    Target target{.passage = std::move(passage)};
    target.passage.locating([&] { read(target, prefixes); });
    return target;
}

}  // namespace starql::syntax
