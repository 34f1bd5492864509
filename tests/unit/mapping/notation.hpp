// A terse notation for tables, mappings and patterns. Words are separated by single spaces.
#pragma once

#include <algorithm>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "mapping/mapping.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::notation {

using TablePointer = std::shared_ptr<sql::Table>;

inline sql::Column integer(std::string name, bool notNull = true) {
    return {std::move(name), sql::ColumnType::Integer, notNull, "integer"};
}

inline sql::Column text(std::string name, bool notNull = true) {
    return {std::move(name), sql::ColumnType::Text, notNull, "text"};
}

inline TablePointer table(std::string name, std::vector<sql::Column> columns,
                          std::vector<sql::Key> keys = {}) {
    return std::make_shared<sql::Table>(sql::Table{.relation = {"public", std::move(name)},
                                                   .columns = std::move(columns),
                                                   .keys = std::move(keys)});
}

inline std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream input(text);
    for (std::string part; std::getline(input, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

/// `a`, an IRI such as `e:x`, an integer, or else a string.
inline rdf::Term term(const std::string& word) {
    if (word == "a" || word.find(':') != std::string::npos) {
        return rdf::iri(word == "a" ? rdf::type : word);
    }
    const bool number = word.find_first_not_of("0123456789") == std::string::npos;
    return rdf::literal(word, number ? rdf::xsd::integer : rdf::xsd::string);
}

inline rdf::Triple triple(const std::string& words) {
    const std::vector<std::string> parts = split(words, ' ');
    return {term(parts.at(0)), term(parts.at(1)), term(parts.at(2))};
}

/// Text with names in braces.
struct Pieces {
    std::vector<std::string> fixed{""};
    std::vector<std::string> names;

    explicit Pieces(const std::string& text) {
        for (const char byte : text) {
            if (byte == '{') {
                names.emplace_back();
            } else if (byte == '}') {
                fixed.emplace_back();
            } else {
                (names.size() == fixed.size() ? names : fixed).back() += byte;
            }
        }
    }
};

/// Its outputs are all columns, named `column` or, from the second table on, `table.column`.
class Source {
public:
    explicit Source(const std::vector<TablePointer>& tables) {
        for (const TablePointer& each : tables) {
            for (std::size_t i = 0; i < each->columns.size(); ++i) {
                sql::Column column = each->columns[i];
                column.name.insert(0, select_.tables.empty() ? "" : each->relation.name + '.');
                select_.outputs.push_back({column, sql::plainColumn({select_.tables.size(), i})});
            }
            select_.tables.push_back(each);
        }
    }

    Source& on(const std::string& left, const std::string& right) {
        select_.equalities.emplace_back(column(left), column(right));
        return *this;
    }

    Source& where(const std::string& condition) {
        select_.conditions.push_back(expression(condition));
        return *this;
    }

    Source& computing(sql::Column column, const std::string& value) {
        select_.outputs.push_back({std::move(column), expression(value)});
        return *this;
    }

    Source& unique(const std::string& name) {
        select_.declaredKeys.push_back({output(name)});
        return *this;
    }

    /// The mapping is temporal if its first table has a column `ts`.
    [[nodiscard]] mapping::Mapping yields(const std::string& words) const {
        const std::vector<std::string> parts = split(words, ' ');
        mapping::Mapping result{
            .name = words,
            .document = "mappings",
            .triples = {{termMap(parts.at(0)), termMap(parts.at(1)), termMap(parts.at(2))}},
            .source = select_};
        const sql::Table& first = *select_.tables.front();
        if (std::ranges::count(first.columns, "ts", &sql::Column::name) > 0) {
            result.time = {first.relation.name, output("ts")};
        }
        return result;
    }

private:
    [[nodiscard]] std::size_t output(const std::string& name) const {
        for (std::size_t i = 0; i < select_.outputs.size(); ++i) {
            if (select_.outputs[i].column.name == name) {
                return i;
            }
        }
        throw std::invalid_argument("no output " + name);
    }

    [[nodiscard]] sql::ColumnRef column(const std::string& name) const {
        return select_.outputs[output(name)].value.columns.front();
    }

    [[nodiscard]] sql::Expression expression(const std::string& text) const {
        const Pieces pieces(text);
        sql::Expression result{pieces.fixed};
        for (const std::string& name : pieces.names) {
            result.columns.push_back(column(name));
        }
        return result;
    }

    [[nodiscard]] mapping::TermMap termMap(const std::string& word) const {
        const Pieces pieces(word);
        const rdf::Term constant = term(word);
        if (pieces.names.empty()) {
            return {.kind = constant.kind, .fixed = {constant.text}, .datatype = constant.datatype};
        }
        mapping::TermMap map{.kind = constant.kind,
                             .fixed = pieces.fixed,
                             .encoded = constant.kind == rdf::TermKind::Iri};
        for (const std::string& name : pieces.names) {
            map.columns.push_back(output(name));
        }
        return map;
    }

    sql::Select select_;
};

}  // namespace starql::notation
