#include "algebra/sparql/selection.hpp"

#include <limits>
#include <utility>

#include "algebra/lowering/functions.hpp"
#include "algebra/lowering/result.hpp"
#include "algebra/sparql/expressions.hpp"
#include "algebra/sparql/groups.hpp"
#include "algebra/sparql/values.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

/// Whether the tree gives each solution a term of its own, or takes all its variables.
bool usesWholeSolution(const Tree& tree, bool inTemplate) {
    checkInterrupt();
    if (tree.kind == Kind::Call && tree[0].kind == Kind::Name && dependsOnSolution(tree[0].text)) {
        return true;
    }
    if (inTemplate && (tree.kind == Kind::BlankNode || tree.kind == Kind::BlankLabel ||
                       tree.kind == Kind::Collection)) {
        return true;
    }
    return std::ranges::any_of(tree.children, [&](const Tree& child) {
        return usesWholeSolution(child, inTemplate || tree.kind == Kind::Construct);
    });
}

void countVariables(const Tree& tree, std::map<std::string, std::size_t>& occurrences) {
    checkInterrupt();
    if (tree.kind == Kind::Variable) {
        ++occurrences[tree.text];
    }
    for (const Tree& child : tree.children) {
        countVariables(child, occurrences);
    }
}

/// A number beyond the range is as good as the greatest.
std::optional<std::int64_t> numberOf(const Tree* clause) {
    if (clause == nullptr) {
        return std::nullopt;
    }
    return rdf::parseInteger((*clause)[0].text).value_or(std::numeric_limits<std::int64_t>::max());
}

class Selector {
public:
    Selector(const Tree& query, Lowering& lowering, std::optional<Graph> graph, bool asSet)
        : query_(query),
          head_(query[0]),
          selects_(head_.kind == Kind::Select),
          distinct_(selects_ && head_.find(Kind::Keyword) != nullptr),
          asSet_(asSet),
          grouped_(query.find(Kind::GroupBy) != nullptr ||
                   query.find(Kind::GroupFilter) != nullptr || hasAggregate(query)),
          sliced_(query.find(Kind::Limit) != nullptr || query.find(Kind::Offset) != nullptr),
          environment_{.lowering = &lowering, .demand = &demand_, .graph = std::move(graph)} {
        environment_.counted =
            grouped_ || !(distinct_ || (asSet && !sliced_)) || usesWholeSolution(query, false);
        demand_.unnamed = distinct_ && !environment_.counted;
        const bool takesAll = head_.find(Kind::Star) != nullptr ||
                              (head_.kind == Kind::Construct && head_.children.empty());
        if (!takesAll) {
            countVariables(query, demand_.occurrences.emplace());
        }
    }

    Selection select() && {
        Solutions& solutions = selection_.solutions;
        Lowering& lowering = *environment_.lowering;
        const Tree* values = query_.find(Kind::Values);
        // They go first where that makes no difference, for paths to start there.
        if (values != nullptr && !grouped_) {
            solutions = lowerValues(*values, lowering);
        }
        if (const Tree* group = query_.find(Kind::Group)) {
            join(solutions, lowerGroup(*group, environment_.after(solutions.bindings)),
                 lowering.names());
        }
        if (grouped_) {
            startGrouping();
        }
        if (values != nullptr && grouped_) {
            join(solutions, lowerValues(*values, lowering), lowering.names());
        }
        const Bindings selected = selects_ ? readColumns() : solutions.bindings;
        readOrder();
        if (grouping_) {
            solutions.conjuncts.front() =
                over(std::move(grouping_->group), grouping_->input.release());
        }
        solutions.bindings = selected;
        modify();
        return std::move(selection_);
    }

private:
    Expressions expressions(bool samples) {
        if (grouping_) {
            grouping_->samples = samples;
        }
        return {environment_, selection_.solutions, grouping_ ? &*grouping_ : nullptr};
    }

    /// The first conjunct stands in for the group until all aggregates have been read.
    void startGrouping() {
        Solutions& groups = selection_.solutions;
        Grouping& grouping = grouping_.emplace(Grouping{.input = std::exchange(groups, {})});
        Expressions keys(environment_, grouping.input);
        for (const Tree& item : clauseOf(Kind::GroupBy)) {
            const Tree& name = item.children.back();
            if (item.children.size() == 2) {
                keys.bind(name, item[0]);
            }
            const Binding key = keys.hold(name);
            if (std::ranges::count(grouping.group.keys, key.variable) == 0) {
                grouping.group.keys.push_back(key.variable);
            }
            if (name.kind == Kind::Variable) {
                groups.bindings[name.text] = key;
            }
        }
        grouping.group.keepsEmpty = grouping.group.keys.empty();
        groups.conjuncts.push_back({.operation = grouping.group});
        for (const Tree& condition : clauseOf(Kind::GroupFilter)) {
            expressions(true).require(condition, condition.span);
        }
    }

    Bindings readColumns() {
        Bindings selected;
        const auto add = [&](const std::string& name, const Binding& binding, Span span) {
            if (selected.emplace(name, binding).second) {
                checkRoom(selection_.columns.size(), "columns", span);
                selection_.columns.push_back({name, binding.variable});
            }
        };
        for (const Tree& item : head_.children) {
            if (item.kind == Kind::Star) {
                for (const auto& [name, binding] : everything(item)) {
                    add(name, binding, item.span);
                }
            } else if (item.kind == Kind::SelectItem) {
                const Tree& name = item.children.back();
                if (item.children.size() == 2) {
                    checkUnused(name, selected);
                    expressions(false).bind(name, item[0]);
                }
                add(name.text, expressions(false).hold(name), item.span);
            }
        }
        return selected;
    }

    void checkUnused(const Tree& name, const Bindings& selected) const {
        if (selected.contains(name.text)) {
            throw Error(ErrorCode::Syntax, "variable ?{} is selected twice", name.text)
                .at(name.span);
        }
    }

    /// In the order of the text.
    [[nodiscard]] std::vector<std::pair<std::string, Binding>> everything(const Tree& star) const {
        if (grouped_) {
            throw Error(ErrorCode::Syntax, "SELECT * cannot be used with groups").at(star.span);
        }
        const Bindings& bindings = selection_.solutions.bindings;
        std::vector<std::pair<std::string, Binding>> all(bindings.begin(), bindings.end());
        std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.second.position; });
        return all;
    }

    void readOrder() {
        for (const Tree& key : clauseOf(Kind::OrderBy)) {
            const bool descending = key.kind == Kind::Descending;
            selection_.order.push_back(
                {expressions(true).hold(descending ? key[0] : key).variable, descending});
        }
    }

    void modify() {
        Solutions& solutions = selection_.solutions;
        const std::vector<Variable> kept =
            selects_ ? variablesIn(selection_.columns)
                     : listOf(solutions.identity() | setOf(solutions.variables()));
        Node node = solutions.release();
        if (sliced_) {
            node = over(Slice{.variables = kept,
                              .order = selection_.order,
                              .distinct = distinct_,
                              .offset = numberOf(query_.find(Kind::Offset)).value_or(0),
                              .limit = numberOf(query_.find(Kind::Limit))},
                        std::move(node));
        }
        selection_.distinct = distinct_ || (selects_ && asSet_);
        if (selection_.distinct && !(sliced_ && distinct_)) {
            node = within(variablesOf(selection_.order), setOf(kept))
                       ? over(Distinct{kept}, std::move(node))
                       : over(Slice{.variables = kept, .order = selection_.order, .distinct = true},
                              std::move(node));
        }
        solutions.conjuncts.push_back(std::move(node));
    }

    [[nodiscard]] std::span<const Tree> clauseOf(Kind kind) const {
        const Tree* clause = query_.find(kind);
        return clause != nullptr ? std::span(clause->children) : std::span<const Tree>();
    }

    const Tree& query_;
    const Tree& head_;
    bool selects_;
    bool distinct_;
    bool asSet_;
    bool grouped_;
    bool sliced_;
    Demand demand_;
    Environment environment_;
    std::optional<Grouping> grouping_;
    Selection selection_;
};

}  // namespace

Selection lowerSelection(const Tree& query, Lowering& lowering, std::optional<Graph> graph,
                         bool asSet) {
    return Selector(query, lowering, std::move(graph), asSet).select();
}

Solutions lowerSubquery(const Tree& query, const Environment& environment) {
    Solutions solutions =
        lowerSelection(query, *environment.lowering, environment.graph, false).solutions;
    Node projection = over(Project{solutions.variables()}, solutions.release());
    solutions.conjuncts.push_back(std::move(projection));
    return solutions;
}

}  // namespace starql::algebra::lowering::sparql
