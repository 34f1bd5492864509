#include "syntax/sparql_parser.hpp"

#include <map>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "syntax/faults.hpp"

namespace starql::syntax {
namespace {

using testing::HasSubstr;
using Outlines = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// A leaf is its text, and a node its kind with its children in brackets.
std::string outline(const Tree& tree) {
    static const std::map<Kind, std::string> nodes{{Kind::Script, "Script"},
                                                   {Kind::Prefix, "Prefix"},
                                                   {Kind::Base, "Base"},
                                                   {Kind::Register, "Register"},
                                                   {Kind::Query, "Query"},
                                                   {Kind::Select, "Select"},
                                                   {Kind::SelectItem, "SelectItem"},
                                                   {Kind::Construct, "Construct"},
                                                   {Kind::Ask, "Ask"},
                                                   {Kind::Describe, "Describe"},
                                                   {Kind::From, "From"},
                                                   {Kind::FromNamed, "FromNamed"},
                                                   {Kind::NamedWindow, "NamedWindow"},
                                                   {Kind::Source, "Source"},
                                                   {Kind::Group, "Group"},
                                                   {Kind::GroupBy, "GroupBy"},
                                                   {Kind::GroupFilter, "GroupFilter"},
                                                   {Kind::OrderBy, "OrderBy"},
                                                   {Kind::Descending, "Descending"},
                                                   {Kind::Limit, "Limit"},
                                                   {Kind::Offset, "Offset"},
                                                   {Kind::Values, "Values"},
                                                   {Kind::Row, "Row"},
                                                   {Kind::Filter, "Filter"},
                                                   {Kind::Bind, "Bind"},
                                                   {Kind::Union, "Union"},
                                                   {Kind::Optional, "Optional"},
                                                   {Kind::Minus, "Minus"},
                                                   {Kind::Graph, "Graph"},
                                                   {Kind::InWindow, "InWindow"},
                                                   {Kind::InStream, "InStream"},
                                                   {Kind::Triples, "Triples"},
                                                   {Kind::Subject, "Subject"},
                                                   {Kind::Predicate, "Predicate"},
                                                   {Kind::BlankNode, "BlankNode"},
                                                   {Kind::Collection, "Collection"},
                                                   {Kind::Inverse, "Inverse"},
                                                   {Kind::PathAlternative, "PathAlternative"},
                                                   {Kind::PathSequence, "PathSequence"},
                                                   {Kind::PathRepetition, "PathRepetition"},
                                                   {Kind::PathNegation, "PathNegation"},
                                                   {Kind::Or, "Or"},
                                                   {Kind::And, "And"},
                                                   {Kind::Not, "Not"},
                                                   {Kind::Exists, "Exists"},
                                                   {Kind::Comparison, "Comparison"},
                                                   {Kind::Arithmetic, "Arithmetic"},
                                                   {Kind::Negative, "Negative"},
                                                   {Kind::Positive, "Positive"},
                                                   {Kind::Call, "Call"},
                                                   {Kind::Separator, "Separator"},
                                                   {Kind::Literal, "Literal"},
                                                   {Kind::Extent, "Extent"},
                                                   {Kind::Range, "Range"},
                                                   {Kind::Elements, "Elements"},
                                                   {Kind::Now, "Now"},
                                                   {Kind::Slide, "Slide"},
                                                   {Kind::Start, "Start"},
                                                   {Kind::Report, "Report"},
                                                   {Kind::Tick, "Tick"},
                                                   {Kind::Amount, "Amount"}};
    const auto node = nodes.find(tree.kind);
    if (node == nodes.end()) {
        return tree.text;
    }
    std::string children;
    for (const Tree& child : tree.children) {
        children += (children.empty() ? "" : " ") + outline(child);
    }
    return node->second + '(' + children + ')';
}

/// Puts each text in the place of the `%` in `query`, and each outline in the place of that in
/// `tree`.
void expectOutlines(std::string_view query, std::string_view tree, Outlines cases) {
    const auto filled = [](std::string_view frame, std::string_view part) {
        return std::string(frame).replace(frame.find('%'), 1, part);
    };
    for (const auto& [text, expected] : cases) {
        EXPECT_EQ(outline(parseSparql(filled(query, text))), filled(tree, expected)) << text;
    }
}

Diagnostic faultOf(std::string_view text, Dialect dialect = Dialect::Auto) {
    return faultIn([=] { parseSparql(text, dialect); });
}

TEST(SparqlParser, ReadsQueryForms) {
    expectOutlines(
        "%", "Script(Query(%))",
        {
            {"select reduced * {}", "Select(*) Group()"},
            {"SELECT DISTINCT ?a (1 as $b) FROM <g> FROM NAMED :h WHERE {}",
             "Select(DISTINCT SelectItem(a) SelectItem(1 b)) From(g) FromNamed(:h) Group()"},
            {"CONSTRUCT {} {}", "Construct(Triples()) Group()"},
            {"CONSTRUCT FROM <g> WHERE { ?s a ?o }",
             "Construct() From(g) Group(Subject(s Predicate(a o)))"},
            {"DESCRIBE <x> ?y", "Describe(x y)"},
            {"DESCRIBE * {}", "Describe(*) Group()"},
        });
}

TEST(SparqlParser, ReadsModifiers) {
    expectOutlines(
        "ASK {} %", "Script(Query(Ask() Group() %))",
        {
            {"GROUP BY ?a (?b) (?c AS ?d) STR(?e) HAVING (?f) :g(?h) VALUES (?i) {}",
             "GroupBy(SelectItem(a) SelectItem(b) SelectItem(c d) SelectItem(Call(STR e))) "
             "GroupFilter(f Call(:g h)) Values(Row(i))"},
            {"ORDER BY ?a ASC(?b) desc(?c) (?d) LIMIT 1", "OrderBy(a b Descending(c) d) Limit(1)"},
            {"OFFSET 2 LIMIT 1", "Limit(1) Offset(2)"},
            {"OFFSET 2 VALUES ?a { 1 UNDEF }", "Offset(2) Values(Row(a) Row(1) Row(UNDEF))"},
            {"VALUES () { () }", "Values(Row() Row())"},
        });
}

TEST(SparqlParser, ReadsPatterns) {
    expectOutlines(
        "ASK { % }", "Script(Query(Ask() Group(%)))",
        {
            {"?s :p 1, 'a'@en ;; a _:b ; .",
             "Subject(s Predicate(:p 1 Literal(a en)) Predicate(a b))"},
            {"[ :p [] ] . (1 ()) . () :p 1.",
             "Subject(BlankNode(Predicate(:p BlankNode()))) Subject(Collection(1 Collection())) "
             "Subject(Collection() Predicate(:p 1))"},
            {"{} UNION {} UNION {} . {} OPTIONAL {} MINUS {} GRAPH ?g {}",
             "Union(Group() Group() Group()) Group() Optional(Group()) Minus(Group()) Graph(g "
             "Group())"},
            {"BIND (1 AS ?a) FILTER NOT EXISTS {}", "Bind(1 a) Filter(Not(Exists(Group())))"},
            {"SELECT * {} LIMIT 1", "Query(Select(*) Group() Limit(1))"},
            {"WINDOW ?w {} STREAM s [NOW] {}",
             "InWindow(w Group()) InStream(s Extent(Now()) Group())"},
            {"stream:range ex:correspondsToStep ?range . window: filter:a <\\u0078>",
             "Subject(stream:range Predicate(ex:correspondsToStep range)) "
             "Subject(window: Predicate(filter:a x))"},
        });
}

TEST(SparqlParser, ReadsPaths) {
    expectOutlines(
        "ASK { ?s % }", "Script(Query(Ask() Group(Subject(s Predicate(%)))))",
        {
            {":a/:b|^:c* ?o",
             "PathAlternative(PathSequence(:a :b) Inverse(PathRepetition(:c *))) o"},
            {"((a|:b))+ 1", "PathRepetition(PathAlternative(a :b) +) 1"},
            {"!(a|^:b)/!:c/!() ?o",
             "PathSequence(PathNegation(a Inverse(:b)) PathNegation(:c) PathNegation()) o"},
            {":p?o", ":p o"},
            {":p??o", "PathRepetition(:p ?) o"},
            {":p+1", ":p +1"},
        });
}

TEST(SparqlParser, ReadsExpressions) {
    expectOutlines(
        "ASK { FILTER (%) }", "Script(Query(Ask() Group(Filter(%))))",
        {
            {"?a || !?b && ?c + ?d * -?e = +?f",
             "Or(a And(Not(b) Comparison(Arithmetic(c + Arithmetic(d * Negative(e))) = "
             "Positive(f))))"},
            {"?lat2-?lat1", "Arithmetic(lat2 - lat1)"},
            {"?a -1*-2", "Arithmetic(a - Arithmetic(1 * -2))"},
            {"?value1>?value", "Comparison(value1 > value)"},
            {"?a<?b && ?c>?d", "And(Comparison(a < b) Comparison(c > d))"},
            {"?a NOT IN (1, 2)", "Comparison(a NOT IN 1 2)"},
            {"?a IN ()", "Comparison(a IN)"},
            {"count(DISTINCT *)", "Call(count DISTINCT *)"},
            {"GROUP_CONCAT(?a; separator='|')", "Call(GROUP_CONCAT a Separator(|))"},
            {"IF(BOUND(?a), NOW(), <f>(<g>))", "Call(IF Call(BOUND a) Call(NOW) Call(f g))"},
        });
}

TEST(SparqlParser, ReadsWindows) {
    expectOutlines(
        "ASK FROM STREAM s [%] {}", "Script(Query(Ask() Source(s Extent(%)) Group()))",
        {
            {"RANGE PT1.5S STEP P1D", "Range(PT1.5S) Slide(P1D)"},
            {"range 3000ms slide 1 s", "Range(Amount(3000 ms)) Slide(Amount(1 s))"},
            {"RANGE 10 STEP 2", "Range(Amount(10)) Slide(Amount(2))"},
            {"SLIDING 10", "Range(Amount(10))"},
            {"RANGE 5m TUMBLING", "Range(Amount(5 m)) TUMBLING"},
            {"TUMBLING 5", "Range(Amount(5)) TUMBLING"},
            {"NOW - 10 S SLIDE 10 S", "Range(Amount(10 S)) Slide(Amount(10 S))"},
            {"NOW-10 TO NOW", "Range(Amount(10))"},
            {"RANGE TRIPLES 7", "Elements(7)"},
            {"TRIPLES 7", "Elements(7)"},
            {"ELEMENTS 7 STEP 2", "Elements(7) Slide(Amount(2))"},
            {"ALL", "ALL"},
            {"RANGE 2 STEP 1 START '2024-03-01' REPORT PERIODIC NON_EMPTY_CONTENT TICK TIME_DRIVEN",
             "Range(Amount(2)) Slide(Amount(1)) Start(Literal(2024-03-01)) "
             "Report(PERIODIC NON_EMPTY_CONTENT) Tick(TIME_DRIVEN)"},
        });
}

TEST(SparqlParser, ReadsSourcesAndRegistrations) {
    expectOutlines("ASK FROM % [ALL] {}", "Script(Query(Ask() % Extent(ALL)) Group()))",
                   {
                       {"NAMED STREAM stream:s", "Source(stream:s"},
                       {"NAMED WINDOW <w> ON <s>", "NamedWindow(w s"},
                       {"NAMED WINDOW :w ON STREAM :s", "NamedWindow(:w :s"},
                       {"NAMED WINDOW :w ON stream", "NamedWindow(:w stream"},
                   });
    expectOutlines(
        "% ASK {}", "Script(% Query(Ask() Group()))",
        {
            {"BASE <b> REGISTER RStream <q> AS", "Base(b) Register(RStream q)"},
            {"register query 10_5 as # c\n PREFIX p: <i>", "Register(query 10_5) Prefix(p i)"},
        });
}

TEST(SparqlParser, SaysWhatIsWrongAndWhere) {
    const struct {
        std::string_view text;
        std::size_t column;
        std::string_view message;
    } cases[] = {
        {"SELECT {}", 8, R"(expected REDUCED, DISTINCT, "*", a variable or "(")"},
        {"ASK { ?s :p }", 13, "expected a term"},
        {"ASK { ?s :p/ ?o }", 14, "expected a predicate"},
        {"ASK { . }", 7, R"(expected a triple, a pattern or "}")"},
        {"ASK { [] }", 10, "expected a predicate"},
        {"ASK { FILTER (?a<?b&&?c>?d) }", 17, "expected an operator"},
        {"ASK { FILTER (1 < 2 < 3) }", 21, "expected an operator"},
        {"ASK { FILTER BOUND(1) }", 20, "expected a variable"},
        {"ASK { FILTER STR(DISTINCT ?a) }", 27, R"(expected "(")"},
        {"ASK { FILTER SUM(*) }", 18, "a value"},
        {"ASK { {} SELECT * {} }", 10, "a pattern"},
        {"ASK {} LIMIT -1", 14, "expected an integer"},
        {"ASK FROM STREAM s [RANGE] {}", 25, "a duration"},
        {"ASK FROM STREAM s [ALL TICK NEVER] {}", 29, "TUPLE_DRIVEN"},
        {"REGISTER QUERY a AS REGISTER QUERY b AS ASK {}", 21, "SELECT"},
        {"CONSTRUCT { ?s :p [ ^:q ?o ] } {}", 21, "cannot have a property path"},
        {"CONSTRUCT WHERE { FILTER (true) }", 19, "can have only triples"},
    };
    for (const auto& [text, column, message] : cases) {
        const Diagnostic fault = faultOf(text);
        ASSERT_EQ(fault.code, ErrorCode::Syntax) << text;
        EXPECT_THAT(fault.message, HasSubstr(message)) << text;
        EXPECT_EQ(fault.position.value_or(Position{}).column, column) << text;
        EXPECT_EQ(dialectOf(text, Dialect::Auto) == Dialect::Starql, text == "SELECT {}") << text;
    }
}

TEST(SparqlParser, RefusesByName) {
    for (const auto& [text, construct] : Outlines{
             {"ASK { SERVICE SILENT <s> {} }", "SERVICE"},
             {"PREFIX : <p> insert data { :a :b :c }", "SPARQL Update"},
             {"CREATE GRAPH <g>", "SPARQL Update"},
             {"CONSTRUCT { GRAPH <g> {} } {}", "GRAPH in a CONSTRUCT template"},
             {"ASK FROM NAMED WINDOW :w ON ?s [ALL] {}", "a variable in place of a stream"},
             {"ASK FROM NAMED WINDOW :w ON :s [ALL] WITH POLICY steal {}", "WITH POLICY"},
             {"ASK FROM STREAM s [NOW - 5 S TO NOW - 1 S] {}", "a window that ends before NOW"},
             {"REGISTER QUERY q COMPUTED EVERY 5m AS ASK {}", "COMPUTED EVERY"},
         }) {
        const Diagnostic fault = faultOf(text);
        EXPECT_EQ(fault.code, ErrorCode::Unsupported) << text;
        EXPECT_EQ(fault.message, fmt::format("{} is not supported", construct));
        EXPECT_EQ(dialectOf(text, Dialect::Auto), Dialect::Sparql) << text;
    }
}

TEST(SparqlParser, KeepsANamedDialectToItsOwnWindows) {
    const std::pair<Dialect, std::string_view> cases[] = {
        {Dialect::Rspql, "ASK FROM NAMED WINDOW :w ON s [RANGE 1s] {}"},
        {Dialect::Rspql, "ASK { OPTIONAL { WINDOW :w {} } }"},
        {Dialect::Csparql, "ASK FROM STREAM s [RANGE PT1S] {}"},
        {Dialect::Cqels, "ASK { STREAM s [NOW] {} }"},
    };
    for (const Dialect given :
         {Dialect::Sparql, Dialect::Rspql, Dialect::Csparql, Dialect::Cqels}) {
        for (const auto& [owner, text] : cases) {
            EXPECT_THAT(faultOf(text, given).message,
                        HasSubstr(given == owner ? "accepted" : "has no"));
        }
        EXPECT_EQ(faultOf("REGISTER QUERY q AS ASK {}", given).code == ErrorCode::Syntax,
                  given == Dialect::Sparql);
    }
}

TEST(SparqlParser, LimitsNestingAndFailsInLinearTime) {
    for (const auto& [start, opening] : Outlines{{"", "{"},
                                                 {"", "{ SELECT * "},
                                                 {"", "FILTER EXISTS {"},
                                                 {"", "("},
                                                 {"", "[ :p "},
                                                 {"?s ", "("},
                                                 {"?s :p ", "( [ :p "},
                                                 {"FILTER ", "("},
                                                 {"FILTER (", "!"},
                                                 {"FILTER ", ":f("}}) {
        const std::string query = fmt::format("ASK {{ {}", start);
        EXPECT_EQ(faultOf(query + repeat(opening, 30'000)).code, ErrorCode::LimitExceeded)
            << opening;
        EXPECT_EQ(faultOf(query + repeat(opening, 45) + "@").code, ErrorCode::Syntax) << opening;
    }
}

TEST(Dialects, AreToldApartByTheText) {
    for (const std::string_view text : {
             "SELECT ?x WHERE { ?x a :Pump }",
             "SELECT ?x # FROM s [NOW, NOW]\n { ?x :p '[NOW, NOW]', <a[NOW,NOW]> }",
             "SELECT ?x FROM STREAM s [NOW - 10 S SLIDE 1 S] WHERE { ?x :p 1, 2 }",
             "SELECT ?x FROM STREAM s [RANGE 5s STEP] WHERE { ?x a :Pump }",
             "CONSTRUCT { ?x a :Pump } WHERE { STREAM s [NOW] { ?x :p ?y } }",
             "PREFIX : <p> REGISTER",
             "SELECT ?x WHERE { ?x :city Bolzano }",
             "SELECT ?x WHERE { ?x :city }",
         }) {
        EXPECT_EQ(dialectOf(text, Dialect::Auto), Dialect::Sparql) << text;
    }
    for (const std::string_view text : {
             "SELECT ?x FROM STREAM s [NOW - 5m, NOW] -> 1m",
             "SELECT (MAX(?x) AS ?top) FROM STREAM s [ now - '5'^^:t, NOW]",
             "SELECT ?x FROM STREAM s [NOW - 5m # range\n, NOW]",
             "CREATE STREAM t AS SELECT { ?x } FROM STREAM s [RANGE 5m]",
             "SELECT x WHERE Pump(x)",
             "SELECT { ?x } WHERE { ?x a :Pump }",
             "",
         }) {
        EXPECT_EQ(dialectOf(text, Dialect::Auto), Dialect::Starql) << text;
    }
    EXPECT_EQ(dialectOf("ASK {}", Dialect::Cqels), Dialect::Cqels);
}

}  // namespace
}  // namespace starql::syntax
