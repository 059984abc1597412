#include "perfctl/commands.hpp"
#include "perfctl/project.hpp"
#include "perfctl/verdict.hpp"

namespace perfd::cli {

Exit gate(const CompareOptions& options) {
  Project project;
  const Revision head = project.resolve(options.head);
  const Revision base =
      options.base.empty()
          ? project.repository().merge_base_with_default_branch(head.value_or("HEAD"))
          : project.resolve(options.base);
  return compare_revisions(project, base, head, options);
}

}  // namespace perfd::cli
