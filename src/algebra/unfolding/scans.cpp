#include "algebra/unfolding/scans.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "algebra/unfolding/early_distinct.hpp"
#include "algebra/unfolding/elements.hpp"
#include "algebra/unfolding/uniqueness.hpp"
#include "base/interrupt.hpp"
#include "base/overloaded.hpp"

namespace starql::algebra::unfolding {
namespace {

class ScanBuilder {
public:
    ScanBuilder(const Branch& branch, const Interface& interface, ScanContext& context)
        : branch_(&branch),
          interface_(&interface),
          context_(&context),
          names_(interface.names),
          components_(partition(branch, context.streams)),
          columnsBySlot_(branch.columnsBySlot()),
          given_(components_.size()) {}

    Fragment build() && {
        for (const Component& component : components_) {
            const Stamp* stamp = stampOf(*branch_, component);
            scans_.push_back(stamp == nullptr ? Scan{} : timedScan(stamp->source));
            selections_.push_back(selectionOf(*branch_, component));
            selections_.back().prefilters = prefiltersOf(*branch_, component, context_->filters);
            if (stamp != nullptr && context_->sources[stamp->source].window.numbered()) {
                selections_.back().rows.ranking = rankingOf(*branch_, component, *stamp);
            }
        }
        std::set<Slot> joined;
        for (const Equation& equation : branch_->equations) {
            addEquation(equation, joined);
        }
        for (const ValueTest& test : branch_->valueTests) {
            addValueTest(test);
        }
        for (Slot slot = 0; slot < branch_->slotCount; ++slot) {
            if (!joined.contains(slot)) {
                joinOnValue(slot);
            }
        }
        std::vector<Fragment> inputs;
        for (std::size_t i = 0; i < scans_.size(); ++i) {
            if (!scans_[i].source) {
                scans_[i].distinct = identifiesRows(*branch_, components_[i], std::move(given_[i]));
                selections_[i].repeats = !scans_[i].distinct && !context_->stopsEarly;
            }
            scans_[i].read = context_->selections.size();
            context_->selections.push_back(std::move(selections_[i]));
            inputs.push_back(fragmentOf(std::move(scans_[i])));
        }
        for (const auto& facts : branch_->facts) {
            inputs.push_back(match(*facts, [&](const auto& each) { return fragmentOf(each); }));
        }
        if (!branch_->constants.empty()) {
            inputs.push_back(fragmentOf(constants()));
        }
        for (Expression& filter : filters_) {
            inputs.push_back({{.operation = Filter{std::move(filter)}}});
        }
        return joinOf(std::move(inputs), *interface_, hides_);
    }

private:
    [[nodiscard]] Scan timedScan(std::size_t source) const {
        return {.source = source, .state = interface_->state};
    }

    Variable hidden(std::string name) {
        hides_ = true;
        return context_->variables->add(std::move(name));
    }

    const std::vector<Variable>& namesOf(Variable variable) {
        std::vector<Variable>& names = names_[variable];
        if (names.empty()) {
            names.push_back(hidden((*context_->variables)[variable]));
        }
        return names;
    }

    void requireSame(Scan& scan, const mapping::TermMap& term, Expression other) {
        const Variable value = hidden("term");
        scan.outputs.push_back({value, term});
        filters_.push_back(call(Function::SameTerm, {valueOf(value), std::move(other)}));
    }

    void requireValue(Scan& scan, const mapping::TermMap& term, const ontology::DataRange& range) {
        const Variable value = hidden("value");
        scan.outputs.push_back({value, term});
        filters_.push_back(inDatatypes(value, range));
    }

    /// Makes the scan give only the rows whose term is the argument.
    void bind(Scan& scan, const rdf::Argument& argument, const mapping::TermMap& term,
              bool identifiesRow = false) {
        if (const auto* constant = std::get_if<rdf::Term>(&argument)) {
            requireSame(scan, term, valueOf(*constant));
            return;
        }
        const std::vector<Variable>& names = namesOf(std::get<Variable>(argument));
        if (std::ranges::count(scan.outputs, names.front(), &ScanOutput::variable) > 0) {
            requireSame(scan, term, valueOf(names.front()));
            return;
        }
        for (const Variable name : names) {
            scan.outputs.push_back({name, term, identifiesRow});
        }
    }

    [[nodiscard]] std::size_t componentOf(std::size_t alias) const {
        const auto component = std::ranges::find_if(components_, [&](const Component& each) {
            return std::ranges::count(each, alias) > 0;
        });
        return static_cast<std::size_t>(component - components_.begin());
    }

    /// A column of the slot in each component that has one.
    [[nodiscard]] std::map<std::size_t, Operand> spreadOf(Slot slot) const {
        std::map<std::size_t, Operand> spread;
        for (const sql::ColumnRef column : columnsBySlot_[slot]) {
            spread.try_emplace(componentOf(column.table),
                               Operand{plainColumn(column), branch_->columnAt(column).type});
        }
        return spread;
    }

    std::size_t addField(std::size_t component, const Operand& operand) {
        std::vector<Field>& fields = selections_[component].fields;
        fields.push_back(fieldOf(*branch_, components_[component], operand));
        return fields.size() - 1;
    }

    [[nodiscard]] bool coversKey(const Component& component,
                                 std::span<const Operand> operands) const {
        const std::size_t alias = component.front();
        const auto covered = [&](std::size_t column) {
            return std::ranges::count(operands, sql::ColumnRef{alias, column}, &Operand::column) >
                   0;
        };
        return component.size() == 1 &&
               std::ranges::any_of(branch_->aliases[alias].table->keys, [&](const sql::Key& key) {
                   return std::ranges::all_of(key, covered);
               });
    }

    void addTerm(std::size_t component, const Equation& equation,
                 std::span<const Operand> operands) {
        std::vector<std::size_t> fields;
        for (const Operand& operand : operands) {
            fields.push_back(addField(component, operand));
            if (const auto column = operand.column(); column && equation.shape->injective()) {
                given_[component].insert(branch_->slotOf(*column));
            }
        }
        bind(scans_[component], equation.argument, equation.shape->over(std::move(fields)),
             equation.shape->injective() && coversKey(components_[component], operands));
    }

    /// A term made from one join column alone is made on every side of the join and stands in for
    /// that column, which spares a variable and shows the optimiser what the join is on.
    void addEquation(const Equation& equation, std::set<Slot>& joined) {
        const auto column = equation.operands.front().column();
        const bool standsIn = column && equation.operands.size() == 1 &&
                              std::holds_alternative<Variable>(equation.argument) &&
                              equation.shape->injective() && equation.shape->total();
        if (!standsIn) {
            addTerm(componentOf(equation.operands.front().aliases().front()), equation,
                    equation.operands);
            return;
        }
        joined.insert(branch_->slotOf(*column));
        for (const auto& [component, operand] : spreadOf(branch_->slotOf(*column))) {
            addTerm(component, equation, {&operand, 1});
        }
    }

    void addValueTest(const ValueTest& test) {
        const std::size_t component = componentOf(test.operands.front().aliases().front());
        std::vector<std::size_t> fields;
        fields.reserve(test.operands.size());
        for (const Operand& operand : test.operands) {
            fields.push_back(addField(component, operand));
        }
        requireValue(scans_[component], test.shape->over(std::move(fields)), test.range);
    }

    void joinOnValue(Slot slot) {
        if (columnsBySlot_[slot].size() < 2 || branch_->fixed.contains(slot)) {
            return;
        }
        const std::map<std::size_t, Operand> spread = spreadOf(slot);
        if (spread.size() > 1) {
            const sql::ColumnRef first = spread.begin()->second.expression.columns.front();
            const Variable key = hidden(branch_->columnAt(first).name);
            for (const auto& [component, operand] : spread) {
                scans_[component].outputs.push_back(
                    {key, mapping::ownTerm(addField(component, operand))});
                given_[component].insert(slot);
            }
        }
    }

    [[nodiscard]] Values constants() const {
        Values values{.rows = {{}}};
        for (const auto& [variable, constant] : branch_->constants) {
            values.variables.push_back(variable);
            values.rows.front().push_back(constant);
        }
        return values;
    }

    static Fragment fragmentOf(Scan scan) {
        const bool bindsState = scan.state.has_value();
        return {{.operation = std::move(scan)}, bindsState};
    }

    Fragment fragmentOf(const Values& values) {
        Values named{.rows = std::vector<std::vector<rdf::Term>>(values.rows.size())};
        for (std::size_t column = 0; column < values.variables.size(); ++column) {
            for (const Variable name : namesOf(values.variables[column])) {
                named.variables.push_back(name);
                for (std::size_t row = 0; row < values.rows.size(); ++row) {
                    checkInterrupt();
                    named.rows[row].push_back(values.rows[row][column]);
                }
            }
        }
        return {{.operation = std::move(named)}};
    }

    Fragment fragmentOf(const Constructed& constructed) {
        Scan scan = timedScan(constructed.source);
        for (const auto& [place, argument] : constructed.places) {
            bind(scan, argument, mapping::ownTerm(place));
        }
        if (!constructed.datatypes.empty()) {
            requireValue(scan, mapping::ownTerm(mapping::objectPlace), constructed.datatypes);
        }
        if (constructed.objectIsIndividual) {
            const Variable object = hidden("object");
            scan.outputs.push_back({object, mapping::ownTerm(mapping::objectPlace)});
            filters_.push_back(call(Function::Not, {call(Function::IsLiteral, {valueOf(object)})}));
        }
        return fragmentOf(std::move(scan));
    }

    const Branch* branch_;
    const Interface* interface_;
    ScanContext* context_;
    std::map<Variable, std::vector<Variable>> names_;
    std::vector<Component> components_;
    std::vector<std::vector<sql::ColumnRef>> columnsBySlot_;
    std::vector<std::set<Slot>> given_;  ///< For each component: those that its scan's terms tell.
    std::vector<Scan> scans_;            ///< One for each component.
    std::vector<Selection> selections_;  ///< Likewise.
    std::vector<Expression> filters_;
    bool hides_ = false;
};

}  // namespace

Fragment scansOf(Branch branch, const Interface& interface, ScanContext& context) {
    checkInterrupt();
    if (contradicts(branch, context.filters)) {
        return {{.operation = Union{}}};
    }
    inlineLookups(branch);
    std::deque<sql::Table> subqueries;
    distinguishEarly(branch, context.streams, subqueries);
    return ScanBuilder(branch, interface, context).build();
}

Fragment joinOf(std::vector<Fragment> inputs, const Interface& interface, bool hides) {
    Fragment join{{.operation = Join{}}};
    for (Fragment& input : inputs) {
        join.bindsState |= input.bindsState;
        if (input.node.as<Join>() != nullptr) {
            std::ranges::move(input.node.inputs, std::back_inserter(join.node.inputs));
        } else {
            join.node.inputs.push_back(std::move(input.node));
        }
    }
    if (join.node.inputs.size() == 1) {
        join.node = Node(std::move(join.node.inputs.front()));
    }
    if (hides) {
        Distinct visible;
        if (join.bindsState && interface.state) {
            visible.variables.push_back(*interface.state);
        }
        for (const auto& [variable, names] : interface.names) {
            visible.variables.insert(visible.variables.end(), names.begin(), names.end());
        }
        join.node = over(std::move(visible), std::move(join.node));
    }
    return join;
}

}  // namespace starql::algebra::unfolding
