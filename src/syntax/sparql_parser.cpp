// The grammar of SPARQL (SPARQL 1.1 Query Language, section 19.8) and of its stream dialects.
#include "syntax/sparql_parser.hpp"

#include "base/misspelling.hpp"
#include "syntax/grammar.ipp"
#include "syntax/sparql_restrictions.hpp"
#include "syntax/sparql_tokens.hpp"

namespace starql::syntax {
namespace {

using namespace grammar;

// NOLINTBEGIN(readability-identifier-naming): BOOST_SPIRIT_DEFINE looks for `<rule>_def`.

constexpr x3::rule<struct IriRule> iri = "iri";
constexpr x3::rule<struct ConstantRule> constant = "constant";
constexpr x3::rule<struct TermRule> term = "term";
constexpr x3::rule<struct CompoundRule> compound = "compound";
constexpr x3::rule<struct PathPrimaryRule> pathPrimary = "pathPrimary";
constexpr x3::rule<struct PathStepRule> pathStep = "pathStep";
constexpr x3::rule<struct PathRule> path = "path";
constexpr x3::rule<struct PredicateRule> predicate = "predicate";
constexpr x3::rule<struct PredicatesRule> predicates = "predicates";
constexpr x3::rule<struct BlockRule> block = "block";
constexpr x3::rule<struct BracketedRule> bracketed = "bracketed";
constexpr x3::rule<struct AggregateRule> aggregate = "aggregate";
constexpr x3::rule<struct CallRule> call = "call";
constexpr x3::rule<struct UnaryRule> unary = "unary";
constexpr x3::rule<struct SumRule> sum = "sum";
constexpr x3::rule<struct RelationRule> relation = "relation";
constexpr x3::rule<struct ExpressionRule> expression = "expression";
constexpr x3::rule<struct LengthRule> length = "length";
constexpr x3::rule<struct ScopeRule> scope = "scope";
constexpr x3::rule<struct OptionRule> option = "option";
constexpr x3::rule<struct ExtentRule> extent = "extent";
constexpr x3::rule<struct StreamRule> stream = "stream";
constexpr x3::rule<struct ValuesRule> values = "values";
constexpr x3::rule<struct PatternRule> pattern = "pattern";
constexpr x3::rule<struct GroupRule> group = "group";
constexpr x3::rule<struct ConditionRule> condition = "condition";
constexpr x3::rule<struct ModifiersRule> modifiers = "modifiers";
constexpr x3::rule<struct SelectRule> select = "select";
constexpr x3::rule<struct SourceRule> source = "source";
constexpr x3::rule<struct FormRule> form = "form";

/// One of some keywords, as a leaf of `kind`.
template <typename... Words>
constexpr auto oneOf(Kind kind, Words... words) {
    return (... | keyword(words).as(kind));
}

// Terms

constexpr auto variable = leaf(Kind::Variable, scanVariable, "a variable");
constexpr auto integer = leaf(Kind::Number, scanInteger, "an integer");
constexpr auto iri_def = anyIri;
constexpr auto literal = literalWith(iri);
constexpr auto constant_def = iri | literal | number | boolean;

/// A term that stands for triples of its own, and so needs no predicate.
constexpr auto compound_def =
    node(Kind::BlankNode, (symbol("[") >> nested(predicates)) > symbol("]")) |
    node(Kind::Collection, (open >> nested(+term)) > close);
constexpr auto term_def = described(
    "a term", variable | constant | leaf(Kind::BlankLabel, scanBlankLabel, "a blank node") |
                  compound | node(Kind::BlankNode, symbol("[") > symbol("]")) |
                  node(Kind::Collection, open > close));

// Paths and triples

constexpr auto property = described("a predicate", typeVerb | iri);
constexpr auto excluded = property | node(Kind::Inverse, symbol("^") > property);
constexpr auto pathPrimary_def =
    property | (open > nested(path) > close) |
    node(Kind::PathNegation, symbol("!") > (excluded | (open > -(excluded % symbol("|")) > close)));
/// The longest token wins: `+1` is a number, and `?x` a variable.
constexpr auto repetition = op("*") | (!number >> op("+")) | (!variable >> op("?"));
constexpr auto repeated = chain(Kind::PathRepetition, pathPrimary >> -unnamed(repetition));
constexpr auto pathStep_def =
    described("a predicate", repeated | node(Kind::Inverse, symbol("^") > repeated));
constexpr auto sequence = chain(Kind::PathSequence, pathStep >> *(unnamed(symbol("/")) > pathStep));
constexpr auto path_def =
    chain(Kind::PathAlternative, sequence >> *(unnamed(symbol("|")) > sequence));

constexpr auto predicate_def =
    node(Kind::Predicate, described("a predicate", variable | path) > term > *(comma > term));
constexpr auto predicates_def = predicate >> *(symbol(";") >> -predicate);
constexpr auto triples =
    described("a triple", node(Kind::Subject, (compound >> -predicates) | (term > predicates)));
constexpr auto block_def = -((triples % dot) >> -dot);

// Expressions

constexpr auto bracketed_def = open > expression > close;
constexpr auto arguments = -(expression >> *(comma > expression));
constexpr auto distinct = -keyword("DISTINCT").as(Kind::Keyword);
constexpr auto separator = node(Kind::Separator, symbol(";") > keyword("SEPARATOR") > symbol("=") >
                                                     leaf(Kind::String, scanString, "a string"));
constexpr auto aggregate_def =
    (oneOf(Kind::Name, "COUNT") > open > distinct > (star | expression)) |
    (oneOf(Kind::Name, "GROUP_CONCAT") > open > distinct > expression > -separator) |
    (oneOf(Kind::Name, "SUM", "AVG", "MIN", "MAX", "SAMPLE") > open > distinct > expression);
constexpr auto exists = node(Kind::Exists, keyword("EXISTS") > group);
constexpr auto call_def = described(
    "a function",
    exists | node(Kind::Not, keyword("NOT") > exists) |
        node(Kind::Call, (aggregate | (oneOf(Kind::Name, "BOUND") > open > variable) |
                          ((leaf(Kind::Name, scanFunctionName, "a name") >> open) > arguments) |
                          ((iri >> unnamed(open)) > distinct > arguments)) > close));
constexpr auto unary_def = nested(described(
    "a value", variable | bracketed | call | constant | node(Kind::Not, symbol("!") > unary) |
                   node(Kind::Positive, symbol("+") > unary) |
                   node(Kind::Negative, symbol("-") > unary)));
constexpr auto sum_def = arithmeticOver(unary);

/// The longest token wins here too, so `?a<?b&&?c>?d` has an IRI in it.
constexpr auto comparing = described("an operator", !fullIri >> comparator);
constexpr auto membership =
    described("an operator", -keyword("NOT").as(Kind::Keyword) >> keyword("IN").as(Kind::Operator));
constexpr auto relation_def =
    chain(Kind::Comparison, sum >> -((comparing > sum) | (membership > open > arguments > close)));
constexpr auto conjunction =
    chain(Kind::And, relation >> *(described("an operator", symbol("&&")) > relation));
constexpr auto expression_def =
    chain(Kind::Or, conjunction >> *(described("an operator", symbol("||")) > conjunction));

// Windows

constexpr auto length_def =
    described("a duration", leaf(Kind::IsoDuration, scanIsoDuration, "a duration") |
                                node(Kind::Amount, leaf(Kind::Number, scanUnsigned, "a number") >>
                                                       -leaf(Kind::Name, scanUnit, "a unit")));
constexpr auto upToNow = keyword("TO") > keyword("NOW") >
                         -refused("a window that ends before NOW", symbol("-"));
constexpr auto scope_def = node(Kind::Elements, ((-keyword("RANGE") >> keyword("TRIPLES")) |
                                                 keyword("ELEMENTS")) > integer) |
                           node(Kind::Range, (keyword("RANGE") | keyword("SLIDING")) > length) |
                           node(Kind::Range, (keyword("NOW") >> symbol("-")) > length > -upToNow) |
                           node(Kind::Now, keyword("NOW")) | keyword("ALL").as(Kind::Unbounded);
constexpr auto tumbling = keyword("TUMBLING").as(Kind::Tumbling);
constexpr auto slide = node(Kind::Slide, (keyword("STEP") | keyword("SLIDE")) > length);
constexpr auto policy =
    oneOf(Kind::Keyword, "ON_WINDOW_CLOSE", "ON_CONTENT_CHANGE", "NON_EMPTY_CONTENT", "PERIODIC");
constexpr auto option_def =
    node(Kind::Start, keyword("START") > literal) |
    node(Kind::Report, keyword("REPORT") > (policy % -comma)) |
    node(Kind::Tick,
         keyword("TICK") > oneOf(Kind::Keyword, "TIME_DRIVEN", "TUPLE_DRIVEN", "BATCH_DRIVEN"));
constexpr auto movingScope =
    (scope >> -(slide | tumbling)) | reversed(tumbling > node(Kind::Range, length));
constexpr auto extent_def = node(Kind::Extent, symbol("[") > movingScope > *option > symbol("]")) >>
                            -refused("WITH POLICY", keyword("WITH") >> keyword("POLICY"));
constexpr auto stream_def = (described("a stream", iri | leaf(Kind::Name, scanWord, "a name")) |
                             refused("a variable in place of a stream", variable)) > extent;

// Patterns

constexpr auto cell = described("a value", constant | keyword("UNDEF").as(Kind::Undefined));
constexpr auto values_def =
    node(Kind::Values,
         keyword("VALUES") > ((node(Kind::Row, variable) > symbol("{") > *node(Kind::Row, cell)) |
                              (node(Kind::Row, open > *variable > close) > symbol("{") >
                               *node(Kind::Row, open > *cell > close))) > symbol("}"));
constexpr auto binding = expression > keyword("AS") > variable;
constexpr auto pattern_def =
    described("a pattern", node(Kind::Filter, keyword("FILTER") > condition) |
                               node(Kind::Optional, keyword("OPTIONAL") > group) |
                               chain(Kind::Union, group >> *(keyword("UNION") > group)) |
                               node(Kind::Minus, keyword("MINUS") > group) |
                               node(Kind::Bind, keyword("BIND") > open > binding > close) | values |
                               node(Kind::Graph, keyword("GRAPH") > (variable | iri) > group) |
                               node(Kind::InWindow, keyword("WINDOW") > (variable | iri) > group) |
                               node(Kind::InStream, keyword("STREAM") > stream > group) |
                               refused("SERVICE", keyword("SERVICE")));
constexpr auto where = -keyword("WHERE") >> group;
constexpr auto subquery = node(Kind::Query, unnamed(select) > where > modifiers);
constexpr auto group_def =
    node(Kind::Group,
         symbol("{") > nested(subquery | (block > *(pattern > -dot > block))) > symbol("}"));

// Queries

constexpr auto condition_def = bracketed | call;
constexpr auto groupKey = node(
    Kind::SelectItem, variable | (open > expression > -(keyword("AS") > variable) > close) | call);
constexpr auto orderKey = variable | (keyword("ASC") > bracketed) |
                          node(Kind::Descending, keyword("DESC") > bracketed) | condition;
constexpr auto limit = node(Kind::Limit, keyword("LIMIT") > integer);
constexpr auto offset = node(Kind::Offset, keyword("OFFSET") > integer);
constexpr auto modifiers_def = -node(Kind::GroupBy, keyword("GROUP") > keyword("BY") > +groupKey) >>
                               -node(Kind::GroupFilter, keyword("HAVING") > +condition) >>
                               -node(Kind::OrderBy, keyword("ORDER") > keyword("BY") > +orderKey) >>
                               -((limit >> -offset) | reversed(offset >> -limit)) >> -values;

constexpr auto select_def =
    node(Kind::Select, keyword("SELECT") > (keyword("REDUCED") | distinct) >
                           (star | +node(Kind::SelectItem, variable | (open > binding > close))));
constexpr auto source_def =
    node(Kind::NamedWindow, (keyword("FROM") >> keyword("NAMED") >> keyword("WINDOW")) > iri >
                                keyword("ON") > -(keyword("STREAM") >> !symbol("[")) > stream) |
    node(Kind::Source, (keyword("FROM") >> -keyword("NAMED") >> keyword("STREAM")) > stream) |
    node(Kind::FromNamed, (keyword("FROM") >> keyword("NAMED")) > iri) |
    node(Kind::From, keyword("FROM") > iri);
constexpr auto graphTemplate =
    node(Kind::Triples, symbol("{") > block > -refused("GRAPH in a CONSTRUCT template",
                                                       keyword("GRAPH")) > symbol("}"));
constexpr auto form_def =
    ((select | node(Kind::Construct, keyword("CONSTRUCT") >> graphTemplate) |
      node(Kind::Ask, keyword("ASK"))) > *source > where) |
    (node(Kind::Construct, keyword("CONSTRUCT")) > *source > keyword("WHERE") > group) |
    (node(Kind::Describe, keyword("DESCRIBE") > (star | +(variable | iri))) > *source > -where);
constexpr auto update =
    refused("SPARQL Update", leaf(Kind::Keyword, scanUpdateKeyword, "an update") |
                                 (keyword("CREATE") >> -keyword("SILENT") >> keyword("GRAPH")));

constexpr auto prologue = *(node(Kind::Base, keyword("BASE") > fullIri) | prefix);
constexpr auto registration = node(
    Kind::Register,
    keyword("REGISTER") > oneOf(Kind::Keyword, "RSTREAM", "ISTREAM", "DSTREAM", "QUERY", "STREAM") >
        (iri | leaf(Kind::Name, scanNameCharacters, "a name")) >
        -refused("COMPUTED EVERY", keyword("COMPUTED") >> keyword("EVERY")) > keyword("AS"));
constexpr auto script = node(Kind::Script, prologue >> -(registration >> prologue) >>
                                               (node(Kind::Query, form > modifiers) | update));

BOOST_SPIRIT_DEFINE(iri, constant, term, compound, pathPrimary, pathStep, path, predicate,
                    predicates, block, bracketed, aggregate, call, unary, sum, relation, expression,
                    length, scope, option, extent, stream, values, pattern, group, condition,
                    modifiers, select, source, form)

// NOLINTEND(readability-identifier-naming)

}  // namespace

Tree parseSparql(std::string_view text, Dialect dialect) {
    Tree tree = parseWhole(text, script);
    locatingErrors(text, [&] { checkRestrictions(tree, dialect); });
    return tree;
}

std::string registeredName(const Tree& script) {
    const Tree* registration = script.find(Kind::Register);
    return registration != nullptr ? std::string(localName((*registration)[1].text)) : "";
}

}  // namespace starql::syntax
