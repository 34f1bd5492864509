#include "engine/memory_database.hpp"

#include <array>
#include <map>

#include "algebra/cascade.hpp"
#include "base/indexes.hpp"

namespace starql::test {
namespace {

using algebra::Node;

/// Subject, object and rank.
constexpr std::size_t rankedWidth = 3;

struct Property {
    std::string_view name;
    std::string_view stream;
};

constexpr std::array<Property, 5> properties{
    {{"a", "s"}, {"b", "s"}, {"c", "t"}, {"limit", ""}, {"type", ""}}};

rdf::Term named(std::string_view local) {
    return rdf::iri(fmt::format("{}{}", exampleNamespace, local));
}

std::string_view streamOf(const Reading& reading) {
    return std::ranges::find(properties, reading.property, &Property::name)->stream;
}

/// Stands in for unfolding: a scan of (subject, object) rows for each triple. The SQL of a read is
/// the name of its property, or nothing for the elements of a stream.
class Unfolding {
public:
    Unfolding(algebra::Query& query, std::vector<algebra::Read>& reads)
        : query_(query), reads_(reads) {
        for (algebra::Source& source : query.sources) {
            if (!source.query && source.window.watchesElements()) {
                source.elements = share(reads_, {.stream = source.name});
            }
        }
    }

    void apply(Node& node) {
        for (Node& input : node.inputs) {
            apply(input);
        }
        if (const auto* states = node.as<algebra::States>()) {
            node.inputs.push_back(anyFact(states->state));
        } else if (const auto* pattern = node.as<algebra::Pattern>()) {
            Node join{.operation = algebra::Join{}};
            for (const rdf::TriplePattern& triple : pattern->triples) {
                addTriple(join, triple, *pattern);
            }
            algebra::Distinct outputs{pattern->outputs};
            if (pattern->state) {
                outputs.variables.push_back(*pattern->state);
            }
            node = algebra::over(std::move(outputs), std::move(join));
        }
    }

private:
    /// Another query takes the place of `t`.
    std::vector<algebra::Scan> scansOf(const Property& property, const algebra::Pattern& pattern) {
        algebra::Read read{.sql = std::string(property.name),
                           .columns = {sql::ColumnType::Text, sql::ColumnType::Other},
                           .stream = std::string(property.stream)};
        std::vector<algebra::Scan> scans;
        if (property.stream.empty() && !(pattern.graph && pattern.graph->names)) {
            scans.push_back({.read = share(reads_, read)});
        }
        for (const std::size_t index :
             pattern.graph ? pattern.graph->sources : indexesBelow(query_.sources.size())) {
            const algebra::Source& source = query_.sources[index];
            read.columns.resize(source.window.numbered() ? rankedWidth : rankedWidth - 1);
            if (property.stream == (source.query ? "t" : source.name)) {
                scans.push_back(
                    {.source = index,
                     .read = source.query ? std::nullopt : std::optional(share(reads_, read)),
                     .state = pattern.state});
            }
        }
        return scans;
    }

    Node anyFact(rdf::Variable state) {
        Node all{.operation = algebra::Union{}};
        for (const Property& property : properties) {
            for (const algebra::Scan& scan : scansOf(property, {.state = state})) {
                if (scan.source) {
                    all.inputs.push_back({.operation = scan});
                }
            }
        }
        return all;
    }

    /// A variable as predicate matches any property, and is not bound.
    void addTriple(Node& join, const rdf::TriplePattern& triple, const algebra::Pattern& pattern) {
        std::vector<Node> filters;
        const auto variableFor = [&](const rdf::Argument& argument) {
            const auto* given = std::get_if<rdf::Variable>(&argument);
            const rdf::Variable variable = given != nullptr ? *given : query_.variables.add("term");
            if (given == nullptr) {
                filters.push_back({.operation = algebra::Filter{algebra::call(
                                       algebra::Function::SameTerm,
                                       {algebra::valueOf(variable),
                                        algebra::valueOf(std::get<rdf::Term>(argument))})}});
            }
            return variable;
        };
        const rdf::Variable subject = variableFor(triple.subject);
        const rdf::Variable object = variableFor(triple.object);
        const auto* predicate = std::get_if<rdf::Term>(&triple.predicate);
        Node any{.operation = algebra::Union{}};
        for (const Property& property : properties) {
            if (predicate != nullptr && !predicate->text.ends_with(property.name)) {
                continue;
            }
            for (algebra::Scan& scan : scansOf(property, pattern)) {
                scan.outputs = {{subject, {.fixed = {"", ""}, .columns = {0}}},
                                {object, {.fixed = {"", ""}, .columns = {scan.read ? 1U : 2U}}}};
                any.inputs.push_back({.operation = std::move(scan)});
            }
        }
        join.inputs.push_back(any.inputs.size() == 1 ? any.inputs.front() : any);
        join.inputs.insert(join.inputs.end(), filters.begin(), filters.end());
    }

    algebra::Query& query_;
    std::vector<algebra::Read>& reads_;
};

rdf::Term integer(std::int64_t number) {
    return rdf::literal(std::to_string(number), rdf::xsd::integer);
}

class ReadingScenario final : public Scenario {
public:
    ReadingScenario(std::string text, std::vector<Reading> readings)
        : text_(std::move(text)), readings_(std::move(readings)) {
        for (const auto& [subject, limit] : {std::pair(0, 1), {0, 3}, {1, 2}}) {
            readings_.push_back({0, "limit", subject, integer(limit)});
            readings_.push_back({0, "type", subject, named("Probe")});
        }
    }

    [[nodiscard]] algebra::Script lower() const override {
        algebra::Model model{.prefixes = rdf::standardPrefixes(),
                             .streams = {{.name = "s"}, {.name = "t"}}};
        model.prefixes[""] = exampleNamespace;
        const Statements statements = statementsOf(text_);
        if (!statements.derived.empty()) {
            model.queries.push_back({.name = "derived", .text = statements.derived});
        }
        Warnings warnings;
        return algebra::lowerScript(statements.last, {.model = model}, warnings);
    }

    void unfold(algebra::Query& query, std::vector<algebra::Read>& reads) const override {
        Unfolding(query, reads).apply(query.root);
    }

    [[nodiscard]] std::vector<StoredRow> rowsOf(const algebra::Read& read,
                                                TimeRange range) const override {
        std::vector<StoredRow> rows;
        std::map<Instant, std::int64_t> counts;
        for (const Reading& reading : readings_) {
            const Instant time = reading.second * oneSecond;
            if (range.first <= time && time <= range.last && streamOf(reading) == read.stream) {
                ++counts[time];
                if (read.sql.empty() || read.sql == reading.property) {
                    rows.push_back({time,
                                    {named(fmt::format("k{}", reading.subject)), reading.value,
                                     integer(counts[time])}});
                }
            }
        }
        return rows;
    }

    [[nodiscard]] std::vector<Arrival> arrivals() const override {
        std::vector<Arrival> all;
        for (const Reading& reading : readings_) {
            if (!streamOf(reading).empty()) {
                all.push_back({streamOf(reading), reading.second * oneSecond});
            }
        }
        return all;
    }

private:
    std::string text_;
    std::vector<Reading> readings_;
};

}  // namespace

algebra::Plan planOf(const std::string& query) {
    return planOf(ReadingScenario(query, {}));
}

std::vector<std::string> run(const std::string& query, const std::vector<Reading>& readings,
                             const RunOptions& options) {
    return run(ReadingScenario(query, readings), options);
}

LiveResult runLive(const std::string& query, const std::vector<Reading>& readings, Instant since,
                   const std::vector<Cycle>& cycles, std::size_t batchRows) {
    return runLive(ReadingScenario(query, readings), since, cycles, batchRows);
}

}  // namespace starql::test
