#include "algebra/starql/macro_library.hpp"

namespace starql::algebra {

// Aggregates count the bindings of an EXISTS. So the macros that describe a whole window say
// NOT FORALL in its place and count once, while those that find events count each event.
std::string_view macroLibrary() {
    return R"(CREATE AGGREGATE OPERATOR neverFalls(seq, f(*)) AS
FORALL i < j IN seq ?early, ?late (
  IF GRAPH i { f(?early) } AND GRAPH j { f(?late) } THEN ?early <= ?late )

CREATE AGGREGATE OPERATOR neverRises(seq, f(*)) AS
FORALL i < j IN seq ?early, ?late (
  IF GRAPH i { f(?early) } AND GRAPH j { f(?late) } THEN ?early >= ?late )

CREATE AGGREGATE OPERATOR rising(seq, f(*)) AS
neverFalls(seq, f) AND NOT neverRises(seq, f)

CREATE AGGREGATE OPERATOR falling(seq, f(*)) AS
neverRises(seq, f) AND NOT neverFalls(seq, f)

CREATE AGGREGATE OPERATOR stuck(seq, f(*)) AS
FORALL i < j IN seq ?early, ?late (
  IF GRAPH i { f(?early) } AND GRAPH j { f(?late) } THEN ?early = ?late )
AND NOT FORALL i <= j IN seq ( IF GRAPH i { f(?one) } AND GRAPH j { f(?other) } THEN i = j )

CREATE AGGREGATE OPERATOR silent(seq, f(*)) AS
NOT EXISTS i IN seq ( GRAPH i { f(?value) } )

CREATE AGGREGATE OPERATOR noneBetween(seq, f(*), i, j) AS
NOT EXISTS k IN seq ( i < k AND k < j AND GRAPH k { f(?value) } )

CREATE AGGREGATE OPERATOR successive(seq, f(*), ?early, ?late) AS
EXISTS i < j IN seq (
  GRAPH i { f(?early) } AND GRAPH j { f(?late) } AND noneBetween(seq, f, i, j) )

CREATE AGGREGATE OPERATOR jump(seq, f(*), ?size) AS
EXISTS ?early, ?late ( successive(seq, f, ?early, ?late) AND ABS(?late - ?early) > ?size )

CREATE AGGREGATE OPERATOR crossedAbove(seq, f(*), ?limit) AS
EXISTS ?early, ?late ( successive(seq, f, ?early, ?late) AND ?early <= ?limit < ?late )

CREATE AGGREGATE OPERATOR crossedBelow(seq, f(*), ?limit) AS
EXISTS ?early, ?late ( successive(seq, f, ?early, ?late) AND ?early >= ?limit > ?late )

CREATE AGGREGATE OPERATOR peak(seq, f(*), ?top) AS
EXISTS i < j < k IN seq ?before, ?after (
  GRAPH i { f(?before) } AND GRAPH j { f(?top) } AND GRAPH k { f(?after) }
  AND noneBetween(seq, f, i, j) AND noneBetween(seq, f, j, k)
  AND ?before < ?top AND ?top > ?after )

CREATE AGGREGATE OPERATOR followedBy(seq, first(*), second(*)) AS
EXISTS i < j IN seq ( GRAPH i { first(?one) } AND GRAPH j { second(?other) } ))";
}

LoweringContext withMacroLibrary(LoweringContext context) {
    if (context.macroLibrary.empty()) {
        context.macroLibrary = macroLibrary();
    }
    return context;
}

}  // namespace starql::algebra
