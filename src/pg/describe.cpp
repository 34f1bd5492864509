#include "pg/describe.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "mapping/target.hpp"
#include "pg/convert.hpp"
#include "pg/describing/analysis.hpp"
#include "pg/describing/select.hpp"
#include "pg/describing/streams.hpp"
#include "pg/scope.hpp"

#include "pg/describing/tree.hpp"

extern "C" {
#include "utils/lsyscache.h"
#include "utils/memutils.h"
}

namespace starql::pg {
namespace {

/// Frees the parse trees of one source.
class ScratchMemory {
public:
    ScratchMemory()
        : scratch_(server([] {
              return AllocSetContextCreateInternal(CurrentMemoryContext, "starql mapping source",
                                                   ALLOCSET_DEFAULT_SIZES);
          })),
          outer_(MemoryContextSwitchTo(scratch_)) {}
    ~ScratchMemory() {
        MemoryContextSwitchTo(outer_);
        restore([&] { MemoryContextDelete(scratch_); });
    }
    ScratchMemory(const ScratchMemory&) = delete;
    ScratchMemory& operator=(const ScratchMemory&) = delete;

private:
    MemoryContext scratch_;
    MemoryContext outer_;
};

bool canHoldTime(sql::ColumnType type) {
    using enum sql::ColumnType;
    return type == TimestampTz || type == Timestamp || type == Date || type == Integer ||
           type == Numeric || type == Double || type == Real;
}

/// Describes one analysed source.
class SourceReader {
public:
    SourceReader(const MappingDefinition& definition, Query& query, const StreamRelations& streams)
        : definition_(&definition),
          query_(&query),
          streams_(&streams),
          use_(streams.useIn(query)),
          outputs_(outputNamesOf(query)) {}

    Description describe(Relations& relations) {
        Description result{
            .mapping = {.name = definition_->name, .document = definition_->document}};
        mapping::Mapping& mapping = result.mapping;
        mapping.triples = mapping::resolveTarget(definition_->target, outputs_, definition_->base);
        mapping.time = definition_->isJoint ? jointTimestamping() : timestamping();
        mapping.source = describeSelect(*query_, relations);
        mapping::signFallibleTerms(mapping);
        if (mapping.time) {
            checkTime(mapping.source.outputs.at(mapping.time->output).column);
        } else if (!definition_->isStatic) {
            result.warning = staticWarning();
        }
        if (const auto key = declaredKey(mapping.time)) {
            mapping.source.declaredKeys.push_back(*key);
        }
        for (const mapping::Stream* stream : use_.read) {
            result.streamsRead.push_back(stream->name);
        }
        return result;
    }

private:
    [[nodiscard]] bool namesTime() const {
        return definition_->timeColumn || definition_->target.time;
    }

    /// May append an output to the query.
    std::optional<mapping::Timestamping> timestamping() {
        if (namesTime()) {
            const std::size_t output = namedTime();
            if (use_.read.empty()) {
                return std::nullopt;
            }
            const mapping::Stream& stream = streamTimedBy(output);
            return mapping::Timestamping{stream.name, output, !isTimeOf(stream, output)};
        }
        if (definition_->isStatic || !use_.carrier) {
            return std::nullopt;
        }
        const mapping::Stream& stream = *use_.named.front();
        const auto output = selectColumn(*query_, *use_.carrier, stream.timeColumn);
        if (!output) {
            throw Error(ErrorCode::UndefinedColumn,
                        R"(time column "{}" of stream "{}" does not exist)", stream.timeColumn,
                        stream.name);
        }
        return mapping::Timestamping{stream.name, *output};
    }

    /// The time of the child's rows, and failing that the parent's.
    std::optional<mapping::Timestamping> jointTimestamping() {
        const int sides = namesTime() ? 1 : 2;
        for (int side = 1; side <= sides; ++side) {
            Query& subquery = *rangeEntry(*query_, side).subquery;
            if (auto time = SourceReader(*definition_, subquery, *streams_).timestamping()) {
                time->output = selectFromSubquery(*query_, side, time->output);
                return time;
            }
        }
        return std::nullopt;
    }

    std::size_t namedTime() {
        const syntax::Target& target = definition_->target;
        if (definition_->isStatic) {
            throw Error(ErrorCode::InvalidValue, "a static mapping cannot name a time column");
        }
        if (!target.time) {
            return timeOutput({.name = *definition_->timeColumn, .quoted = true});
        }
        const std::size_t output =
            target.passage.locating([&] { return timeOutput(*target.time); });
        if (definition_->timeColumn &&
            timeOutput({.name = *definition_->timeColumn, .quoted = true}) != output) {
            throw Error(ErrorCode::InvalidValue, "time_column and GRAPH name different columns");
        }
        return output;
    }

    /// A source that belongs to a stream may name a column of its relation without selecting it.
    std::size_t timeOutput(const syntax::Placeholder& name) {
        if (use_.carrier && !mapping::findOutput(name, outputs_)) {
            if (const auto output = selectColumn(*query_, *use_.carrier, name.name)) {
                return *output;
            }
        }
        return mapping::requireOutput(name, outputs_);
    }

    /// Of several streams, the one whose relation supplies the time.
    [[nodiscard]] const mapping::Stream& streamTimedBy(std::size_t output) const {
        const auto& candidates = use_.named.empty() ? use_.read : use_.named;
        if (std::ranges::count(candidates, candidates.front()) == std::ssize(candidates)) {
            return *candidates.front();
        }
        if (const auto* stream = streams_->streamOf(outputsOf(*query_).at(output)->resorigtbl)) {
            return *stream;
        }
        throw Error(ErrorCode::InvalidValue,
                    "the source reads several streams, and its time is a column of none")
            .hint("Take the time from one of them, or declare a stream on a view of the source.");
    }

    [[nodiscard]] bool isTimeOf(const mapping::Stream& stream, std::size_t output) const {
        const TargetEntry& entry = *outputsOf(*query_).at(output);
        const std::string column = toServer(stream.timeColumn);
        return streams_->streamOf(entry.resorigtbl) == &stream &&
               server([&] { return get_attnum(entry.resorigtbl, column.c_str()); }) ==
                   entry.resorigcol;
    }

    static void checkTime(const sql::Column& column) {
        if (!canHoldTime(column.type)) {
            throw Error(ErrorCode::DatatypeMismatch,
                        "time column \"{}\" is not a timestamp, a date or a number", column.name);
        }
    }

    /// A key may have the stream's time column without the source selecting it. That says nothing
    /// about the rows while they have no such time, as before the stream is declared.
    [[nodiscard]] std::optional<sql::Key> declaredKey(
        const std::optional<mapping::Timestamping>& time) const {
        sql::Key key;
        for (const std::string& name : definition_->uniqueKey) {
            const bool selected = std::ranges::count(outputs_, name) > 0;
            if (!selected && time && !time->retimed && name == timeColumnOf(time->stream)) {
                key.push_back(time->output);
            } else if (selected || time || !readsTimeColumn(*query_, name)) {
                key.push_back(mapping::requireOutput({.name = name, .quoted = true}, outputs_));
            }
        }
        const bool complete = !key.empty() && key.size() == definition_->uniqueKey.size();
        return complete ? std::optional(key) : std::nullopt;
    }

    [[nodiscard]] std::string timeColumnOf(const std::string& stream) const {
        const auto found = std::ranges::find(use_.read, stream, &mapping::Stream::name);
        return found != use_.read.end() ? (*found)->timeColumn : "";
    }

    [[nodiscard]] std::optional<Diagnostic> staticWarning() const {
        if (!use_.read.empty()) {
            return Error(ErrorCode::InvalidValue, R"(mapping "{}" reads stream "{}" but is static)",
                         definition_->name, use_.read.front()->name)
                .detail(use_.named.empty()
                            ? "Its source reaches the stream only through a view."
                            : "To take the time of its rows, a source must name one stream, once, "
                              "in its top FROM, on no nullable side of a join, and have no "
                              "DISTINCT, grouping, window function, LIMIT or set operation.")
                .hint(
                    "Name its time with time_column or GRAPH {column} { ... }, or pass static => "
                    "true if its facts hold for all time.")
                .diagnostic();
        }
        if (namesTime()) {
            return Error(ErrorCode::InvalidValue,
                         "mapping \"{}\" names a time column but reads no stream",
                         definition_->name)
                .hint("It is static until starql_create_stream declares a relation that it reads.")
                .diagnostic();
        }
        return std::nullopt;
    }

    const MappingDefinition* definition_;
    Query* query_;
    const StreamRelations* streams_;
    StreamUse use_;
    std::vector<std::string> outputs_;  ///< The source's own, without an appended time.
};

/// Keeps the triples, which tell the queries that need the mapping from those that do not.
mapping::Mapping failedMapping(const MappingDefinition& definition, Diagnostic reason) {
    const std::vector<std::string> names = mapping::assumedOutputs(definition.target);
    mapping::Mapping result{
        .name = definition.name,
        .document = definition.document,
        .triples = mapping::resolveTarget(definition.target, names, definition.base),
        .failure = std::move(reason)};
    sql::Table standIn;
    for (const std::string& name : names) {
        const sql::ColumnRef column{.table = 0, .column = standIn.columns.size()};
        standIn.columns.push_back({.name = name});
        result.source.outputs.push_back({standIn.columns.back(), sql::plainColumn(column)});
    }
    result.source.tables.push_back(std::make_shared<const sql::Table>(std::move(standIn)));
    return result;
}

/// Like `attempt`, with the span of the error in `sql`, and for a column that the server misses a
/// list of those there are.
std::optional<Diagnostic> attemptOn(const std::string& sql, const std::string& searchPath,
                                    const std::function<void(Query&)>& body) {
    const ScratchMemory memory;
    std::optional<Span> fault;
    std::optional<Diagnostic> failure =
        attempt([&] { body(analyseSource(sql, searchPath, fault)); });
    if (failure && fault) {
        failure->span = fault;
    }
    if (failure && failure->hostState == sqlstate(ErrorCode::UndefinedColumn)) {
        attempt([&] {
            for (const std::string& sentence : columnsInFrom(sql, searchPath)) {
                failure->hint += (failure->hint.empty() ? "" : " ") + sentence;
            }
        });
    }
    return failure;
}

Description describeOne(const MappingDefinition& definition, const StreamRelations& streams,
                        Relations& relations, OnFailure onFailure) {
    Description description;
    auto failure = attemptOn(definition.source.text(), definition.searchPath, [&](Query& query) {
        description = SourceReader(definition, query, streams).describe(relations);
        description.dependencies =
            dependenciesOf(query, definition.source.text(), definition.searchPath);
    });
    if (!failure) {
        return description;
    }
    // The rollback has released the locks under which some of them were described.
    relations = {};
    Diagnostic reason = std::move(*failure);
    reason.context = fmt::format("mapping \"{}\"", definition.name);
    if (onFailure == OnFailure::Raise) {
        if (!reason.span && definition.source.isPartOfDocument()) {
            reason.span.emplace();
        }
        definition.source.locate(reason);
        throw Error(std::move(reason));
    }
    // The place that matters later is the pattern, in the query, that needs the mapping.
    reason.span.reset();
    reason.position.reset();
    return {.mapping = failedMapping(definition, std::move(reason))};
}

}  // namespace

std::vector<Description> describe(std::span<const MappingDefinition> definitions,
                                  std::span<const mapping::Stream> streams, OnFailure onFailure) {
    const SettingsScope settings;
    const StreamRelations streamRelations(streams);
    Relations relations;
    std::vector<Description> descriptions;
    descriptions.reserve(definitions.size());
    for (const MappingDefinition& definition : definitions) {
        checkInterrupt();
        descriptions.push_back(describeOne(definition, streamRelations, relations, onFailure));
    }
    return descriptions;
}

mapping::Outline outlineOf(const std::string& sql, const std::string& searchPath) {
    mapping::Outline outline;
    const auto failure = attemptOn(sql, searchPath, [&](const Query& query) {
        outline = {.subquery = asSubquery(sql), .columns = outputNamesOf(query)};
    });
    if (failure) {
        throw Error(*failure);
    }
    return outline;
}

}  // namespace starql::pg
