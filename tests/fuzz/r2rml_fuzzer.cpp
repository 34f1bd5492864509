#include <string>

#include "mapping/r2rml.hpp"
#include "reading.hpp"

namespace {

void translate(std::string_view text) {
    using namespace starql;
    const auto document = syntax::r2rml::parse(std::string(text), rdf::formatOf("auto", text), "");
    mapping::translate(document, [](const std::string& query) {
        return mapping::Outline{.subquery = query, .columns = {"id", "ID", "Name", R"(a "b"\)"}};
    });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    starql::fuzz::tryReading(data, size, translate);
    return 0;
}
