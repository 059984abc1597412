// The fields are a public interface: add to them, and never rename or remove one.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/model/profile.hpp"

namespace perfd {

void to_json(Json& json, const FunctionChange& change);
void from_json(const Json& json, FunctionChange& change);
void to_json(Json& json, const Profile& profile);
void from_json(const Json& json, Profile& profile);

}  // namespace perfd
