#include "perfd/process/sampling/function_name.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace perfd::sampling {
namespace {

TEST(FunctionName, IsWhatTheProgrammerWrote) {
  const std::pair<const char*, const char*> names[]{
      {"find_pair", "find_pair"},
      {"f", "f"},
      {"find_pair.constprop.0", "find_pair"},
      {"memcpy@GLIBC_2.14", "memcpy"},
      {"_ZN7physics4Grid6insertEif.cold", "physics::Grid::insert"},
      {"_ZN12_GLOBAL__N_14stepEv", "step"},
      {"_ZNK4GridIfE4sizeEv", "Grid::size"},
      {"_Z3maxIiET_S0_S0_", "max"},
      {"_ZN4GridD2Ev", "Grid::~Grid"},
      {"_ZNK3VecltERKS_", "Vec::operator<"},
      {"_ZN3VecixEm", "Vec::operator[]"},
      {"_ZN6ShaderclEv", "Shader::operator()"},
      {"_Znam", "operator new[]"},
      {"_ZN5World4nameB5cxx11Ev", "World::name"},
      {"_ZZN5World4tickEvENKUliE_clEi", "World::tick"},
      {"for_each<World::tick()::<lambda(int)> >", "for_each"},
      {"operator<< <char>", "operator<<"},
      {"operator bool", "operator bool"}};
  for (const auto& [symbol, name] : names) EXPECT_EQ(function_name(symbol), name) << symbol;
}

RC_GTEST_PROP(FunctionName, GivesAnySymbolAName, ()) {
  const auto pieces = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("operator", "<", ">", "(", ")", " ", "::", "a", "[]", "_Z")));
  std::string symbol;
  for (const std::string& piece : pieces) symbol += piece;
  RC_ASSERT(!function_name(symbol).empty());
}

}  // namespace
}  // namespace perfd::sampling
