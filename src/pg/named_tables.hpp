// The tables that the text of a query names, as that of a LARS program does.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "pg/describing/dependencies.hpp"
#include "sql/select.hpp"

namespace starql::pg {

/// Finds them with the caller's rights, and leaves them locked until the transaction ends.
class NamedTables {
public:
    /// Without a path, it takes the session's.
    explicit NamedTables(std::optional<std::string> searchPath)
        : searchPath_(std::move(searchPath)) {}

    /// As `LoweringContext::findTable`.
    std::shared_ptr<const sql::Table> find(const sql::RelationName& name);

    /// The path on which it has looked; none if it was never asked.
    [[nodiscard]] std::optional<std::string> pathInUse() const {
        return found_.empty() ? std::nullopt : searchPath_;
    }
    [[nodiscard]] const Dependencies& dependencies() const { return dependencies_; }

private:
    std::shared_ptr<const sql::Table> lookUp(const sql::RelationName& name);

    std::optional<std::string> searchPath_;
    std::map<sql::RelationName, std::shared_ptr<const sql::Table>> found_;
    Dependencies dependencies_{.topics = {}};
};

}  // namespace starql::pg
