#pragma once

#include <functional>

#include "perfd/formats/json.hpp"
#include "perfd/git/repository.hpp"
#include "perfd/model/case.hpp"
#include "perfd/store/branches.hpp"

namespace perfd {

/// Given how many results there are, says which cases are wanted.
using CaseChooser = std::function<CaseFilter(std::size_t)>;

/// Which commits and scopes have changed each case's mean frame time since a commit of the branch,
/// as `GET ledger` gives it. Throws an Error if the history cannot say.
Json ledger_document(const Connection& db, const Repository& clone, const Branch& branch,
                     const std::string& since, const CaseChooser& choose);

}  // namespace perfd
