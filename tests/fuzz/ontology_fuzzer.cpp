#include "ontology/ontology.hpp"
#include "reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const std::string_view format : {"auto", "owlxml", "functional"}) {
        starql::fuzz::tryReading(data, size, [format](std::string_view text) {
            starql::ontology::readOntology(text, format, "http://example.org/base/", "fuzz");
        });
    }
    return 0;
}
