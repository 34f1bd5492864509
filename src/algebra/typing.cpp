#include "algebra/typing.hpp"

#include <numeric>
#include <optional>
#include <utility>

#include "algebra/library.hpp"
#include "algebra/variables.hpp"
#include "base/interrupt.hpp"
#include "base/overloaded.hpp"
#include "mapping/inference.hpp"
#include "mapping/term_shape.hpp"
#include "rdf/vocabulary.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra {
namespace {

using namespace kind;

Kinds when(Kinds condition, Kinds result) {
    return condition == 0 ? 0 : result;
}

Kinds kindsOfDatatype(std::string_view datatypeIri, bool fitsBigint) {
    const rdf::Datatype datatype = rdf::datatypeOf(datatypeIri);
    switch (datatype) {
    case rdf::Datatype::Boolean: return boolean;
    case rdf::Datatype::DateTime:
    case rdf::Datatype::DateTimeStamp: return dateTime;
    case rdf::Datatype::Date: return date;
    case rdf::Datatype::Duration:
    case rdf::Datatype::DayTimeDuration:
    case rdf::Datatype::YearMonthDuration: return duration;
    case rdf::Datatype::Double:
    case rdf::Datatype::Float: return floating;
    case rdf::Datatype::Decimal: return decimal;
    case rdf::Datatype::Integer:
    case rdf::Datatype::NonNegativeInteger:
    case rdf::Datatype::PositiveInteger:
    case rdf::Datatype::NonPositiveInteger:
    case rdf::Datatype::NegativeInteger:
    case rdf::Datatype::UnsignedLong: return fitsBigint ? bigint : bigint | wideInteger;
    default: return isInteger(datatype) ? bigint : otherText;
    }
}

Kinds kindsOfTerm(const rdf::Term& term) {
    return kindsOfDatatype(term.datatype, rdf::parseInteger(term.text).has_value());
}

Kinds kindsOfOutput(const mapping::TermMap& term, const Read& read) {
    std::vector<sql::ColumnType> types;
    types.reserve(term.columns.size());
    for (const std::size_t column : term.columns) {
        types.push_back(read.columns[column]);
    }
    const bool integerColumn = types == std::vector{sql::ColumnType::Integer} &&
                               term.fixed.front().empty() && term.fixed.back().empty();
    const mapping::TermShape shape(term, std::move(types));
    if (shape.isSpelled()) {
        return shape.mayMake(rdf::TermKind::Literal) ? ~Kinds{0} : otherText;
    }
    const auto constant = shape.constant();
    return constant ? kindsOfTerm(*constant) : kindsOfDatatype(shape.datatype(), integerColumn);
}

/// The result of arithmetic, in which integers may outgrow `bigint`.
Kinds promoted(Kinds left, Kinds right) {
    const auto eitherWay = [&](Kinds one, Kinds other, Kinds result) {
        return when(left & one, when(right & other, result)) |
               when(right & one, when(left & other, result));
    };
    return eitherWay(exact, exact, exact) | eitherWay(floating, exact | floating, floating);
}

/// Every type of number holds the 0 that SUM and AVG give of no values.
Kinds orZero(Kinds kinds) {
    return kinds == floating ? kinds : kinds | bigint;
}

/// `first` are the kinds of the first operand.
Kinds kindsOfCall(const Expression& call, Kinds first) {
    if (call.library >= LibraryFunction::RuleConstant &&
        call.library <= LibraryFunction::RulePower) {
        return bigint | decimal | (call.library == LibraryFunction::RuleConstant ? otherText : 0);
    }
    switch (prototypeOf(call.library).yield) {
    case Yield::Boolean: return boolean;
    case Yield::Text: return otherText;
    case Yield::Bigint: return bigint;
    case Yield::Decimal: return decimal;
    case Yield::Double: return floating;
    case Yield::Duration: return duration;
    case Yield::Number: return first & (exact | floating);
    case Yield::Named: break;
    }
    const Expression& datatype = call.operands.back();
    if (datatype.function != Function::Constant) {
        return ~Kinds{0};
    }
    const bool fitsBigint = (first & ~(bigint | boolean)) == 0;
    const Kinds illTyped = call.library == LibraryFunction::StrDt ? otherText : 0;
    return kindsOfDatatype(datatype.constant.text, fitsBigint) | illTyped;
}

Kinds kindsOfAggregate(const Aggregate& aggregate, const KindsByVariable& bindings) {
    const Kinds argument =
        aggregate.arguments.empty() ? 0 : kindsOf(aggregate.arguments.front(), bindings);
    switch (aggregate.function) {
    case AggregateFunction::Count: return bigint;
    case AggregateFunction::Sum: return orZero(promoted(argument, argument));
    case AggregateFunction::Avg:
    case AggregateFunction::Median: return promoted(argument, argument);
    case AggregateFunction::Min:
    case AggregateFunction::Max: return argument;
    case AggregateFunction::Concat: return otherText;
    case AggregateFunction::Variance:
    case AggregateFunction::StdDev:
    case AggregateFunction::Corr:
    case AggregateFunction::Slope: break;
    }
    return floating;
}

/// The constant that a join's filters demand of the predicate of a scan of a query.
const rdf::Term* predicateOf(const Scan& scan, const Node& join) {
    for (const ScanOutput& output : scan.outputs) {
        for (const Node& input : join.inputs) {
            const auto* filter = input.as<Filter>();
            if (output.term.columns == std::vector{mapping::predicatePlace} && filter != nullptr &&
                filter->condition.function == Function::SameTerm &&
                filter->condition.operands.front() == valueOf(output.variable) &&
                filter->condition.operands.back().function == Function::Constant) {
                return &filter->condition.operands.back().constant;
            }
        }
    }
    return nullptr;
}

class Typing {
public:
    Typing(const Script& script, const FilterVisitor& visit) : script_(&script), visit_(&visit) {
        for (const Query& query : script.queries) {
            KindsByVariable bindings;
            add(query.root, query.root, bindings);
            queries_.push_back(std::move(bindings));
        }
    }

    [[nodiscard]] const KindsByVariable& last() const { return queries_.back(); }

private:
    /// A variable that is bound twice has a value that both bindings can give.
    static void bind(Variable variable, Kinds kinds, KindsByVariable& bindings) {
        bindings.try_emplace(variable, kinds).first->second &= kinds;
    }

    /// Variables are never reused, so those that a node hides may as well stay.
    void add(const Node& node, const Node& parent, KindsByVariable& bindings) {
        checkInterrupt();
        if (node.as<Union>() != nullptr) {
            addUnion(node, bindings);
        } else if (node.as<Absent>() != nullptr) {
            KindsByVariable inside = bindings;
            add(node.inputs.front(), node, inside);
        } else if (const auto* optional = node.as<Optional>()) {
            KindsByVariable inside = bindings;
            add(node.inputs.front(), node, inside);
            for (const Variable variable : optional->added) {
                bind(variable, kindsOf(variable, inside), bindings);
            }
        } else if (const auto* fixpoint = node.as<Fixpoint>()) {
            addFixpoint(node, *fixpoint, bindings);
        } else if (const auto* with = node.as<With>()) {
            addDefinitions(node, *with);
            add(node.inputs.back(), node, bindings);
        } else {
            for (const Node& input : node.inputs) {
                add(input, node, bindings);
            }
        }
        match(
            node.operation, [&](const Scan& scan) { addScan(scan, parent, bindings); },
            [&](const Values& values) { addValues(values, bindings); },
            [&](const States& states) {
                if (states.position) {
                    bind(*states.position, bigint, bindings);
                }
            },
            [&](const Filter& filter) {
                if (*visit_) {
                    (*visit_)(filter, bindings);
                }
            },
            [&](const Bind& each) { bind(each.variable, kindsOf(each.value, bindings), bindings); },
            [&](const Pulse& pulse) { bind(pulse.variable, dateTime, bindings); },
            [&](const Series& series) { bind(series.variable, bigint, bindings); },
            [&](const Lifetime& lifetime) {
                bindAll({lifetime.first, lifetime.last}, {dateTime, dateTime}, bindings);
            },
            [&](const Use& use) { bindAll(use.variables, defined_[use.definition], bindings); },
            [&](const Recursion& recursion) {
                bindAll(recursion.variables, *recursive_, bindings);
            },
            [&](const Group& group) {
                for (const GroupOutput& output : group.outputs) {
                    bind(output.variable, kindsOfAggregate(output.aggregate, bindings), bindings);
                }
            },
            [](const auto&) {});
    }

    void addUnion(const Node& node, KindsByVariable& bindings) {
        KindsByVariable any;
        for (const Node& input : node.inputs) {
            KindsByVariable own = bindings;
            add(input, node, own);
            for (const auto& [variable, kinds] : own) {
                any[variable] |= kinds;
            }
        }
        if (!node.inputs.empty()) {
            bindings = std::move(any);
        }
    }

    static void bindAll(const std::vector<Variable>& variables, const std::vector<Kinds>& kinds,
                        KindsByVariable& bindings) {
        for (std::size_t column = 0; column < variables.size(); ++column) {
            bind(variables[column], kinds[column], bindings);
        }
    }

    void addDefinitions(const Node& node, const With& with) {
        defined_.clear();
        for (const std::vector<Variable>& variables : with.definitions) {
            KindsByVariable inside;
            add(node.inputs[defined_.size()], node, inside);
            std::ranges::transform(variables, std::back_inserter(defined_.emplace_back()),
                                   [&](Variable variable) { return kindsOf(variable, inside); });
        }
    }

    /// The kinds of the columns grow until the second input adds no more.
    void addFixpoint(const Node& node, const Fixpoint& fixpoint, KindsByVariable& bindings) {
        const std::vector<Variable> columns = columnsOf(fixpoint);
        std::vector<Kinds> kinds(columns.size());
        const auto grows = [&](const Node& input, KindsByVariable inside) {
            add(input, node, inside);
            const std::vector<Kinds> before = kinds;
            for (std::size_t column = 0; column < columns.size(); ++column) {
                kinds[column] |= kindsOf(columns[column], inside);
            }
            return kinds != before;
        };
        grows(node.inputs.front(), bindings);
        const std::vector<Kinds>* outer = std::exchange(recursive_, &kinds);
        while (grows(node.inputs.back(), {})) {
        }
        recursive_ = outer;
        bindAll(columns, kinds, bindings);
    }

    static void addValues(const Values& values, KindsByVariable& bindings) {
        for (std::size_t column = 0; column < values.variables.size(); ++column) {
            Kinds kinds = 0;
            for (const std::vector<rdf::Term>& row : values.rows) {
                checkInterrupt();
                kinds |= kindsOfTerm(row[column]);
            }
            bind(values.variables[column], kinds, bindings);
        }
    }

    void addScan(const Scan& scan, const Node& parent, KindsByVariable& bindings) const {
        const Query& query = script_->queries[queries_.size()];
        const Source* source = scan.source ? &query.sources[*scan.source] : nullptr;
        for (const auto& [variable, term, identifiesRow] : scan.outputs) {
            if (scan.read) {
                bind(variable, kindsOfOutput(term, script_->reads[*scan.read]), bindings);
            } else if (query.timing.timeline) {
                bind(variable, bigint | decimal | otherText, bindings);
            } else if (source != nullptr && source->query) {
                bind(variable,
                     constructed(*source->query, term.columns.front(), predicateOf(scan, parent)),
                     bindings);
            }
        }
    }

    /// What a query's template can put in one place of the triples with a predicate, or with any.
    [[nodiscard]] Kinds constructed(std::size_t producer, std::size_t place,
                                    const rdf::Term* predicate) const {
        const Query& query = script_->queries[producer];
        const KindsByVariable& bindings = queries_[producer];
        const mapping::Premise premise{predicate == nullptr ? std::nullopt
                                                            : std::optional(*predicate)};
        Kinds kinds = 0;
        for (const rdf::TriplePattern& triple : query.constructed) {
            if (premise.mayHoldOf(triple)) {
                kinds |= match(
                    *mapping::placesOf(triple).at(place),
                    [](const rdf::Term& term) { return kindsOfTerm(term); },
                    [&](Variable variable) {
                        return kindsOf(
                            bindings.contains(variable) ? variable : query.columns[place].variable,
                            bindings);
                    });
            }
        }
        return kinds;
    }

    const Script* script_;
    const FilterVisitor* visit_;
    std::vector<KindsByVariable> queries_;           ///< Of those before the one at hand.
    std::vector<std::vector<Kinds>> defined_;        ///< By definition, then by column.
    const std::vector<Kinds>* recursive_ = nullptr;  ///< Of the nearest fixpoint.
};

}  // namespace

Kinds kindsOf(Variable variable, const KindsByVariable& bindings) {
    const auto found = bindings.find(variable);
    return found == bindings.end() ? 0 : found->second;
}

Kinds kindsOf(const Expression& expression, const KindsByVariable& bindings) {
    checkInterrupt();
    std::vector<Kinds> operands;
    operands.reserve(expression.operands.size());
    for (const Expression& operand : expression.operands) {
        operands.push_back(kindsOf(operand, bindings));
    }
    switch (expression.function) {
    case Function::Variable: return kindsOf(expression.variable, bindings);
    case Function::Constant: return kindsOfTerm(expression.constant);
    case Function::Unbound: return 0;
    case Function::Add:
    case Function::Multiply:
    case Function::Divide:
    case Function::Abs: return promoted(operands.front(), operands.back());
    case Function::Subtract:
        return promoted(operands.front(), operands.back()) |
               when(operands.front() & operands.back() & (dateTime | date), decimal);
    case Function::If:
        return expression.operands[2] == valueOf(rdf::literal("0", rdf::xsd::integer))
                   ? orZero(operands[1])
                   : operands[1] | operands[2];
    case Function::Coalesce:
        return std::accumulate(operands.begin(), operands.end(), Kinds{0}, std::bit_or());
    case Function::Library: return kindsOfCall(expression, operands.empty() ? 0 : operands.front());
    case Function::TimeOf: return dateTime;
    case Function::DataValue:
    case Function::ScaleOf:
    case Function::EqualityKey: return operands.front() | floating | bigint;
    case Function::Equal:
    case Function::NotEqual:
    case Function::Less:
    case Function::LessOrEqual:
    case Function::Greater:
    case Function::GreaterOrEqual:
    case Function::And:
    case Function::Or:
    case Function::Not:
    case Function::SameTerm:
    case Function::Compatible:
    case Function::Bound:
    case Function::InDatatypes:
    case Function::IsLiteral: break;
    }
    return boolean;
}

KindsByVariable inferKinds(const Script& script, const FilterVisitor& visit) {
    return Typing(script, visit).last();
}

}  // namespace starql::algebra
