#include "engine/quad_writer.hpp"

#include <algorithm>
#include <locale>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/indexes.hpp"
#include "engine/term_builder.hpp"
#include "mapping/target.hpp"
#include "rdf/iri.hpp"
#include "sql/print.hpp"
#include "syntax/r2rml.hpp"

namespace starql::engine {
namespace {

/// A mapping's label is any text. All but ASCII letters and digits become `_` and two hex digits.
void appendLabel(std::string& line, std::string_view label) {
    line += label.empty() ? "_:_" : "_:";
    for (const char byte : label) {
        if (std::isalnum(byte, std::locale::classic())) {
            line += byte;
        } else {
            line += fmt::format("_{:02X}", static_cast<unsigned char>(byte));
        }
    }
}

void appendTerm(std::string& line, const rdf::Term& term) {
    if (term.kind == rdf::TermKind::Blank) {
        appendLabel(line, term.text);
    } else {
        line += rdf::toString(term);
    }
    line += ' ';
}

algebra::Read readOf(const mapping::Mapping& mapping, std::span<const std::size_t> outputs) {
    const sql::Select& source = mapping.source;
    sql::Statement statement;
    std::vector<const sql::Table*> from;
    for (const auto& table : source.tables) {
        statement.from.push_back(sql::fromItem(*table, from.size()));
        from.push_back(table.get());
    }
    for (const auto& [left, right] : source.equalities) {
        statement.where.push_back(
            sql::equals(toString(plainColumn(left), from), toString(plainColumn(right), from)));
    }
    for (const sql::Expression& condition : source.conditions) {
        statement.where.push_back(toString(condition, from));
    }
    algebra::Read read{.mappings = {mapping.name}};
    for (const std::size_t output : outputs) {
        statement.columns.push_back(toString(source.outputs[output].value, from));
        read.columns.push_back(source.outputs[output].column.type);
    }
    statement.firstRowOnly = outputs.empty();
    read.sql = toString(statement);
    return read;
}

/// Makes the quads of a row, each of their terms once.
class QuadBuilder {
public:
    struct Quad {
        std::vector<std::size_t> terms;    ///< Three, or four with a graph.
        std::vector<std::size_t> columns;  ///< Those that must not be null.
    };

    QuadBuilder(const mapping::Mapping& mapping, TermPool& pool) : pool_(&pool) {
        for (const mapping::TripleMap& triple : mapping.triples) {
            checkInterrupt();
            Quad& quad = quads_.emplace_back();
            mapping::forEachTerm(triple, [&](const mapping::TermMap& term) { add(term, quad); });
        }
    }

    /// The outputs of the source that make up a row.
    [[nodiscard]] std::span<const std::size_t> outputs() const { return outputs_; }

    template <typename Visit>
    void visit(Row row, Visit visitor) {
        terms_.assign(builders_.size(), std::nullopt);
        for (const Quad& quad : quads_) {
            if (std::ranges::all_of(quad.columns,
                                    [&](std::size_t at) { return row[at].bound(); })) {
                const auto term = [&](std::size_t place) { return &build(quad.terms[place], row); };
                visitor({term(0), term(1), term(2)}, quad.terms.size() > 3 ? term(3) : nullptr);
            }
        }
    }

private:
    void add(mapping::TermMap term, Quad& quad) {
        for (std::size_t& column : term.columns) {
            const std::size_t output = column;
            column = indexOf(outputs_, output);
            if (column == outputs_.size()) {
                outputs_.push_back(output);
            }
            quad.columns.push_back(column);
        }
        const auto [entry, isNew] = indexes_.try_emplace(term, builders_.size());
        if (isNew) {
            builders_.emplace_back(term, *pool_);
        }
        quad.terms.push_back(entry->second);
    }

    const rdf::Term& build(std::size_t index, Row row) {
        std::optional<rdf::Term>& term = terms_[index];
        if (!term) {
            term = pool_->toTerm(builders_[index].build(row.data()));
        }
        return *term;
    }

    TermPool* pool_;
    std::vector<Quad> quads_;
    std::vector<std::size_t> outputs_;
    std::map<mapping::TermMap, std::size_t> indexes_;
    std::vector<TermBuilder> builders_;
    std::vector<std::optional<rdf::Term>> terms_;  ///< Those of the current row.
};

void refuseRelativeIris(const rdf::TripleView& triple, std::string_view origin) {
    for (const rdf::Term* term : triple) {
        if (const std::string* iri = rdf::relativeIriOf(*term)) {
            throw Error(ErrorCode::InvalidData, "{} has the relative IRI <{}>", origin, *iri)
                .hint("Load it again with a base.");
        }
    }
}

}  // namespace

QuadWriter::QuadWriter(const ontology::TBox& tbox, Sink sink)
    : consequences_(tbox), sink_(std::move(sink)) {}

void QuadWriter::write(const mapping::Mapping& mapping, Database& database, Workspace& workspace) {
    if (mapping.failure) {
        throw Error(*mapping.failure);
    }
    QuadBuilder builder(mapping, workspace.terms());
    const auto cursor = database.open(readOf(mapping, builder.outputs()), {});
    const auto writeQuad = [this](const rdf::TripleView& triple, const rdf::Term* graph) {
        write(triple, graph);
    };
    drain(*cursor, Rows(builder.outputs().size(), &workspace.account("export")),
          workspace.batchRows(), [&](const Rows& rows) {
              for (std::size_t row = 0; row < rows.size(); ++row) {
                  builder.visit(rows[row], writeQuad);
              }
          });
}

void QuadWriter::write(const rdf::TripleStore& triples, std::string_view origin) {
    for (const rdf::TripleView& triple : triples.find()) {
        refuseRelativeIris(triple, origin);
        write(triple, nullptr);
    }
}

void QuadWriter::write(const rdf::TripleView& triple, const rdf::Term* graph) {
    consequences_.visit(triple, [&](const rdf::TripleView& consequence) {
        line_.clear();
        for (const rdf::Term* term : consequence) {
            appendTerm(line_, *term);
        }
        if (graph != nullptr && graph->text != syntax::r2rml::defaultGraph) {
            appendTerm(line_, *graph);
        }
        sink_(line_ += '.');
    });
}

}  // namespace starql::engine
