#include "engine/lars_case.hpp"

#include <iterator>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>

namespace starql::test::lars {

std::string textOf(const Constant& constant) {
    const double* number = std::get_if<double>(&constant);
    // Adding zero takes the sign from a negative zero.
    return number != nullptr ? fmt::format("{}", *number + 0.0) : std::get<std::string>(constant);
}

std::string insertionsOf(const std::vector<Row>& rows) {
    std::string sql;
    for (const Row& row : rows) {
        sql += fmt::format("INSERT INTO {} VALUES (to_timestamp({}), {}", row.table,
                           static_cast<double>(row.time) / oneSecond,
                           row.order ? std::to_string(*row.order) : "NULL");
        for (const std::optional<Constant>& value : row.values) {
            sql += value ? fmt::format(", '{}'", textOf(*value)) : ", NULL";
        }
        sql += ");\n";
    }
    return sql;
}

std::string atomText(const std::string& predicate, const std::vector<std::string>& arguments,
                     Point at) {
    return arguments.empty() ? fmt::format("{}@{}", predicate, at)
                             : fmt::format("{}({})@{}", predicate, fmt::join(arguments, ","), at);
}

std::string answerText(std::vector<std::string> atoms) {
    std::ranges::sort(atoms);
    return fmt::format("{}", fmt::join(atoms, " "));
}

Outcome outcomeOf(const std::vector<std::string>& lines) {
    std::map<Instant, std::map<std::size_t, std::vector<std::string>>> atoms;
    for (const std::string& line : lines) {
        std::istringstream stream(line);
        std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
        std::erase(words, "-");
        auto& answer = atoms[std::stoll(words.at(0)) * oneSecond][std::stoul(words.at(1))];
        if (words.size() > 2) {
            const Point at = std::stoll(words.at(3));
            answer.push_back(atomText(words[2], {words.begin() + 4, words.end()}, at));
        }
    }
    Outcome outcome;
    for (const auto& [time, answers] : atoms) {
        std::vector<std::string>& texts = outcome[time];
        if (answers.size() == 1 && answers.contains(0)) {
            continue;
        }
        for (const auto& [number, answer] : answers) {
            texts.push_back(answerText(answer));
            if (number != texts.size()) {
                throw std::runtime_error(fmt::format("answer {} is out of sequence", number));
            }
        }
        std::ranges::sort(texts);
    }
    return outcome;
}

}  // namespace starql::test::lars
