#include "algebra/lower_sparql.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "algebra/locating.hpp"
#include "algebra/lowering/operators.hpp"
#include "algebra/sparql/reader.hpp"
#include "algebra/sparql/solutions.hpp"
#include "syntax/sparql_parser.hpp"

namespace starql::algebra {
namespace lowering {
namespace {

constexpr std::size_t maxColumns = 1000;

class SparqlLowering {
public:
    SparqlLowering(const Tree& script, const LoweringContext& context, Warnings& warnings)
        : model_(&context.model), reader_(script, context, query_.variables, warnings) {}

    Query run(const Tree& tree) && {
        const Tree& head = tree[0];
        const Pattern pattern = reader_.pattern(tree[1]);
        for (const Tree& part : tree[1].children) {
            if (part.kind == Kind::Filter) {
                conjuncts_.push_back({.operation = Filter{read(part[0]), part.span}});
            }
        }
        readSelection(head);
        reader_.checkParameters();

        const bool selectsDistinct = head.find(Kind::Keyword) != nullptr;
        query_.distinct = selectsDistinct || head.kind == Kind::Ask;
        query_.root = {.operation = Join{}};
        for (Pattern& part : connectedParts(pattern)) {
            query_.root.inputs.push_back(solutionsOf(std::move(part), selectsDistinct));
        }
        std::ranges::move(conjuncts_, std::back_inserter(query_.root.inputs));
        if (head.kind == Kind::Ask) {
            ask();
        }
        if (query_.distinct) {
            Distinct answer;
            std::ranges::transform(query_.columns, std::back_inserter(answer.variables),
                                   &ResultColumn::variable);
            query_.root = over(std::move(answer), std::move(query_.root));
        }
        return std::move(query_);
    }

private:
    Expression read(const Tree& tree) {
        Expression value = reader_.expression(tree);
        used_ = std::move(used_) | algebra::variablesOf(value);
        return value;
    }

    void readSelection(const Tree& head) {
        for (const Tree& item : head.children) {
            if (item.kind == Kind::Star) {
                for (const Tree* name : reader_.visible()) {
                    select(*name);
                }
            } else if (item.kind == Kind::SelectItem && item.children.size() == 1) {
                select(item[0]);
            } else if (item.kind == Kind::SelectItem) {
                Expression value = read(item[0]);
                addColumn(item[1], bind(reader_.declare(item[1]), std::move(value)));
            }
        }
    }

    void select(const Tree& name) {
        Expression value = read(name);
        if (value.function == Function::Variable) {
            addColumn(name, value.variable);
        } else {
            addColumn(name, bind(query_.variables.add(name.text), std::move(value)));
        }
    }

    Variable bind(Variable variable, Expression value) {
        conjuncts_.push_back({.operation = Bind{variable, std::move(value)}});
        return variable;
    }

    void addColumn(const Tree& name, Variable variable) {
        if (query_.columns.size() == maxColumns) {
            throw Error(ErrorCode::LimitExceeded, "query has more than {} columns", maxColumns)
                .at(name.span);
        }
        if (std::ranges::count(query_.columns, name.text, &ResultColumn::name) == 0) {
            query_.columns.push_back({name.text, variable});
        }
    }

    Node solutionsOf(Pattern pattern, bool selectsDistinct) {
        if (!query_.distinct) {
            const VariableSet blankNodes = reader_.blankNodes() & variablesOf(pattern.triples);
            return countedSolutions(std::move(pattern), blankNodes, *model_, query_.variables);
        }
        for (const Variable variable : variablesOf(pattern.triples)) {
            if (used_.contains(variable)) {
                pattern.outputs.push_back(variable);
            } else if (selectsDistinct || reader_.blankNodes().contains(variable)) {
                pattern.unnamed.push_back(variable);
            }
        }
        return {.operation = std::move(pattern)};
    }

    void ask() {
        const Variable count = query_.variables.add("count");
        const Variable answer = query_.variables.add("ask");
        query_.root =
            over(Join{}, over(Group{.outputs = {{count, Aggregate{}}}, .keepsEmpty = true},
                              over(Distinct{}, std::move(query_.root))));
        query_.root.inputs.push_back(
            {.operation = Bind{answer, binary(Function::Greater, valueOf(count), integer("0"))}});
        query_.columns = {{"ask", answer}};
    }

    const Model* model_;
    Query query_{.timing = {.once = true}};
    SparqlReader reader_;
    std::vector<Node> conjuncts_;  ///< What follows the pattern.
    VariableSet used_;             ///< By those, and by the columns.
};

}  // namespace
}  // namespace lowering

Script lowerSparql(std::string_view text, const LoweringContext& context, Warnings& warnings) {
    return locatingDiagnostics(text, warnings, [&] {
        const syntax::Tree tree = syntax::parseSparql(text);
        Script script;
        script.queries.push_back(
            lowering::SparqlLowering(tree, context, warnings).run(tree.children.back()));
        return script;
    });
}

}  // namespace starql::algebra
