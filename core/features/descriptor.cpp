#include "core/features/descriptor.hpp"

#include <nlohmann/json.hpp>

namespace lbpw {

nlohmann::json Descriptor::save() const { return nullptr; }

}  // namespace lbpw
