#include "algebra/planning/step_graph.hpp"

#include "algebra/library.hpp"
#include "algebra/step_kinds.hpp"
#include "base/indexes.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra {
namespace {

Expression isAmong(const Series& series) {
    const Expression number = valueOf(series.variable);
    return call(Function::And, {call(Function::LessOrEqual, {series.first, number}),
                                call(Function::LessOrEqual, {number, series.last}),
                                call(LibraryFunction::IsInteger, {series.first}),
                                call(LibraryFunction::IsInteger, {series.last}),
                                call(LibraryFunction::IsInteger, {number})});
}

bool passesRowsOn(const StepKind& step) {
    const auto* join = std::get_if<JoinStep>(&step);
    return join != nullptr ? join->mode != JoinMode::Symmetric
                           : std::holds_alternative<FilterStep>(step) ||
                                 std::holds_alternative<ExtendStep>(step);
}

}  // namespace

StepGraph::StepGraph(const Query& query)
    : query_(&query), variables_(query.variables), states_(statesIn(query.root)) {
    shareScans(query.root);
}

/// Scans of the same rows become one step with the outputs of all, before anything reads it.
void StepGraph::shareScans(const Node& node) {
    if (const auto* scan = node.as<Scan>()) {
        Step& step = steps_[scanStepOf(*scan)];
        auto& outputs = std::get<ScanStep>(step.kind).outputs;
        for (const ScanOutput& output : scan->outputs) {
            if (indexOf(outputs, output.term) == outputs.size()) {
                outputs.push_back(output.term);
                step.columns.push_back(nameOf(output.variable));
            }
        }
    }
    for (const Node& input : node.inputs) {
        shareScans(input);
    }
}

std::size_t StepGraph::scanStepOf(const Scan& scan) {
    checkInterrupt();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const auto* step = std::get_if<ScanStep>(&steps_[i].kind);
        if (step != nullptr && step->source == scan.source && step->read == scan.read &&
            step->present == scan.present && step->truths == scan.truths) {
            return i;
        }
    }
    steps_.push_back({.kind = ScanStep{scan.source, scan.read, scan.present, scan.truths},
                      .columns = std::vector<std::string>(scan.source ? 1 : 0, "state")});
    return steps_.size() - 1;
}

Relation StepGraph::scan(const Scan& scan) {
    Relation relation{
        .step = scanStepOf(scan), .constant = !scan.source, .distinct = scan.distinct};
    const auto& outputs = std::get<ScanStep>(steps_[relation.step].kind).outputs;
    for (const ScanOutput& output : scan.outputs) {
        relation.columns[output.variable] = (scan.source ? 1 : 0) + indexOf(outputs, output.term);
    }
    if (scan.source) {
        relation.window = windowOf(query_->sources, *scan.source);
        relation.ordered = true;
    }
    if (scan.state) {
        relation.columns[*scan.state] = 0;
        relation.clocks = {*scan.state};
        const bool numbered = scan.source && query_->sources[*scan.source].window.numbered();
        relation.state = query_->timing.buckets || numbered ? std::nullopt : scan.state;
    }
    return relation;
}

Relation StepGraph::values(const Values& values) {
    Relation relation = add(ValuesStep{values.rows}, {}, values.variables);
    relation.constant = true;
    relation.distinct = values.rows.size() <= 1;
    return relation;
}

Relation StepGraph::pulse(const Pulse& pulse) {
    Relation relation = add(PulseStep{}, {}, {pulse.variable});
    relation.distinct = true;
    relation.single = true;
    return relation;
}

Relation StepGraph::lifetime(const Lifetime& lifetime) {
    Relation relation = add(LifetimeStep{}, {}, {lifetime.first, lifetime.last});
    relation.constant = true;
    relation.distinct = true;
    relation.single = true;
    return relation;
}

Relation StepGraph::filter(Relation input, const Expression& condition) {
    input.step = intern({.kind = FilterStep{overColumns(condition, input.columns)},
                         .inputs = {input.step},
                         .columns = steps_[input.step].columns});
    return input;
}

Relation StepGraph::extend(Relation input, Variable variable, const Expression& value) {
    if (input.columns.contains(variable)) {
        return filter(std::move(input), call(Function::SameTerm, {valueOf(variable), value}));
    }
    if (value.function == Function::Variable) {
        const std::size_t column = input.columns.at(value.variable);
        input.columns[variable] = column;
        return input;
    }
    if (isPointOf(value, input)) {
        input.point = variable;
        input.clocks.insert(variable);
    }
    ExtendStep step{overColumns(value, input.columns)};
    return widen(std::move(step), std::move(input), variable);
}

/// On a timeline, the facts of one point have one time.
bool StepGraph::isPointOf(const Expression& value, const Relation& facts) const {
    return query_->timing.timeline && facts.state && states_.contains(*facts.state) &&
           value.function == Function::Library && value.library == LibraryFunction::PointOf &&
           value.operands.front() == valueOf(*facts.state) &&
           value.operands.back().constant.text == std::to_string(query_->timing.pulses.step);
}

Relation StepGraph::series(Relation input, const Series& series) {
    if (input.columns.contains(series.variable)) {
        return filter(std::move(input), isAmong(series));
    }
    SeriesStep step{overColumns(series.first, input.columns),
                    overColumns(series.last, input.columns)};
    input.single = false;
    input.pinned = false;
    return widen(std::move(step), std::move(input), series.variable);
}

Relation StepGraph::widen(StepKind kind, Relation input, Variable variable) {
    Step step{
        .kind = std::move(kind), .inputs = {input.step}, .columns = steps_[input.step].columns};
    input.columns[variable] = step.columns.size();
    step.columns.push_back(nameOf(variable));
    input.step = intern(std::move(step));
    return input;
}

Relation StepGraph::unite(const std::vector<Relation>& inputs, const VariableSet& wanted) {
    const Relation& first = inputs.front();
    if (inputs.size() == 1) {
        return project(first, wanted);
    }
    std::vector<Variable> variables(wanted.begin(), wanted.end());
    std::ranges::sort(variables, {}, [&](Variable variable) { return first.columns.at(variable); });
    const bool ordered = std::ranges::all_of(inputs, &Relation::holdsOrderedFacts);
    UnionStep step{.mergesByTime = ordered};
    std::vector<std::size_t> steps;
    for (const Relation& input : inputs) {
        steps.push_back(input.step);
        Columns& columns = step.columns.emplace_back();
        for (const Variable variable : variables) {
            columns.push_back(input.columns.at(variable));
        }
    }
    Relation result = add(std::move(step), std::move(steps), variables);
    result.window = first.window;
    result.ordered = ordered;
    result.constant = std::ranges::all_of(inputs, &Relation::constant);
    if (std::ranges::all_of(inputs, [&](const Relation& in) { return in.state == first.state; })) {
        result.state = first.state;
        result.clocks = first.state ? VariableSet{*first.state} : VariableSet();
    }
    return project(std::move(result), wanted);
}

Relation StepGraph::bag(Relation input) {
    if (!input.window) {
        return input;
    }
    const Columns columns = input.columnsOf(input.variables());
    Relation result = select(WindowStep{*input.window, columns}, input, columns);
    result.ordered = true;
    return result;
}

Relation StepGraph::set(Relation input) {
    if (input.distinct) {
        return input;
    }
    const Columns columns = input.columnsOf(input.variables());
    // Facts that name their own time can repeat only within it, and so need no lasting index.
    StepKind kind = DistinctStep{columns};
    if (input.window && input.ordered && input.state) {
        kind = WindowStep{*input.window, columns, input.columns.at(*input.state)};
    } else if (input.window) {
        kind = PresenceStep{*input.window, columns};
    }
    Relation result = select(kind, input, columns);
    result.ordered = std::holds_alternative<WindowStep>(kind);
    result.constant = input.constant;
    result.pinned = input.pinned;
    result.distinct = true;
    return result;
}

Relation StepGraph::rank(const Relation& input, Variable state, Variable position) {
    Relation result = add(RankStep{input.columns.at(state)}, {input.step}, {state, position});
    result.distinct = true;
    return result;
}

Relation StepGraph::ordinal(const Relation& input, Variable state, Variable number) {
    Relation result = add(OrdinalStep{}, {input.step}, {state, number});
    result.window = input.window;
    result.state = state;
    result.clocks = {state, number};
    result.ordered = true;
    return result;
}

/// One step in place of both, if the group counts the points that each key has in a window.
std::optional<TallyStep> StepGraph::tallyOf(const GroupStep& group, const Step& input) const {
    const auto* window = std::get_if<WindowStep>(&input.kind);
    if (!query_->timing.timeline || window == nullptr || !window->state || group.keepsEmpty ||
        group.aggregates != std::vector<Aggregate>(1)) {
        return std::nullopt;
    }
    TallyStep tally{.source = window->source, .tick = query_->timing.pulses.step};
    Columns counted = window->columns;
    for (const std::size_t key : group.keys) {
        tally.keys.push_back(window->columns[key]);
        std::erase(counted, tally.keys.back());
    }
    return counted == Columns{*window->state} ? std::optional(tally) : std::nullopt;
}

Relation StepGraph::group(const Relation& input, const Group& group) {
    GroupStep step{.keepsEmpty = group.keepsEmpty, .fifo = input.ordered};
    std::vector<Variable> variables = group.keys;
    for (const Variable key : group.keys) {
        step.keys.push_back(input.columns.at(key));
    }
    for (const GroupOutput& output : group.outputs) {
        variables.push_back(output.variable);
        for (Expression& argument : step.aggregates.emplace_back(output.aggregate).arguments) {
            argument = overColumns(std::move(argument), input.columns);
        }
    }
    const std::optional<TallyStep> tally = tallyOf(step, steps_[input.step]);
    Relation result = tally ? add(*tally, steps_[input.step].inputs, variables)
                            : add(std::move(step), {input.step}, variables);
    result.single = group.keys.empty();
    result.constant = input.constant;
    result.distinct = true;
    return result;
}

Relation StepGraph::slice(const Relation& input, const Slice& slice) {
    if (slice.distinct && !within(variablesOf(slice.order), setOf(slice.variables))) {
        Slice rest = slice;
        rest.distinct = false;
        const Slice firstOfEach{.variables = slice.variables,
                                .order = slice.order,
                                .limit = 1,
                                .partition = slice.variables};
        return this->slice(this->slice(input, firstOfEach), rest);
    }
    const Columns columns = input.columnsOf(input.variables());
    const Relation output{.columns = renumbered(input.columns, columns, 0)};
    SliceStep step{
        .columns = columns,
        .partition = output.columnsOf(setOf(slice.partition)),
        .offset = slice.offset,
        .limit = slice.limit,
        .constant = input.constant || !dependsOn(input,
                                                 [&](const StepKind& each) {
                                                     return mayRetract(each, query_->sources);
                                                 }),
        .takesAny = query_->timing.once && slice.order.empty() && slice.partition.empty()};
    for (SortKey key : totalOrderOf(slice)) {
        key.variable = static_cast<Variable>(output.columns.at(key.variable));
        step.order.push_back(key);
    }
    Relation result = select(std::move(step), input, columns);
    result.constant = input.constant;
    result.distinct = input.distinct;
    return result;
}

Relation StepGraph::threshold(ThresholdStep step, const Relation& rows, const Relation& bounds) {
    const Columns kept = step.rows.kept;
    Relation result = select(std::move(step), rows, kept, bounds.step);
    result.distinct = rows.distinct;
    result.pinned = rows.pinned;
    return result;
}

bool StepGraph::narrows(const Relation& part, const Relation& whole) const {
    std::size_t step = part.step;
    while (step != whole.step && passesRowsOn(steps_[step].kind)) {
        step = steps_[step].inputs.front();
    }
    return step == whole.step;
}

Relation StepGraph::add(StepKind kind, std::vector<std::size_t> inputs,
                        const std::vector<Variable>& variables) {
    Step step{.kind = std::move(kind), .inputs = std::move(inputs)};
    Relation result;
    for (const Variable variable : variables) {
        result.columns[variable] = step.columns.size();
        step.columns.push_back(nameOf(variable));
    }
    result.step = intern(std::move(step));
    return result;
}

Relation StepGraph::select(StepKind kind, const Relation& input, const Columns& columns,
                           std::optional<std::size_t> secondInput) {
    Step step{.kind = std::move(kind), .inputs = {input.step}};
    if (secondInput) {
        step.inputs.push_back(*secondInput);
    }
    appendNames(step.columns, steps_[input.step], columns);
    return {.step = intern(std::move(step)), .columns = renumbered(input.columns, columns, 0)};
}

std::size_t StepGraph::intern(Step step) {
    checkInterrupt();
    const auto equal = std::ranges::find_if(steps_, [&](const Step& other) {
        return other.inputs == step.inputs && other.columns.size() == step.columns.size() &&
               other.kind == step.kind &&
               !loopingSeeds_.contains(static_cast<std::size_t>(&other - steps_.data()));
    });
    const auto index = static_cast<std::size_t>(equal - steps_.begin());
    if (equal == steps_.end()) {
        steps_.push_back(std::move(step));
    }
    return index;
}

/// For each step through `last`: whether that depends on it, or is it.
std::vector<bool> StepGraph::stepsBehind(std::size_t last) const {
    std::vector<bool> used(last + 1);
    used[last] = true;
    for (std::size_t i = used.size(); i-- > 0;) {
        for (const std::size_t input : steps_[i].inputs) {
            used[input] = used[input] || used[i];
        }
    }
    return used;
}

bool StepGraph::dependsOn(const Relation& relation,
                          const std::function<bool(const StepKind&)>& test) const {
    const std::vector<bool> used = stepsBehind(relation.step);
    return std::ranges::any_of(indexesBelow(used.size()), [&](std::size_t step) {
        return used[step] && test(steps_[step].kind);
    });
}

std::vector<Step> StepGraph::finish(const Relation& result) && {
    const std::vector<bool> used = stepsBehind(result.step);
    std::vector<Step> kept;
    std::vector<std::size_t> newIndex(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (used[i]) {
            newIndex[i] = kept.size();
            for (std::size_t& input : kept.emplace_back(std::move(steps_[i])).inputs) {
                input = newIndex[input];
            }
        }
    }
    return kept;
}

std::string StepGraph::nameOf(Variable variable) const {
    return '?' + variables_[variable];
}

}  // namespace starql::algebra
