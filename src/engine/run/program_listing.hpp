// The pipeline's step "list": from a build's programs to confirmed nodes.
#pragma once

#include <span>

#include "engine/run/project_job.hpp"

namespace assay {

/// Offers a program to each framework in turn, and asks what the one that takes it wants asked.
Task<> open_and_list(ProjectJob& job, OpenProgram& program, TestRegistry* registry);
Task<> list_again(ProjectJob& job, OpenProgram& program);

/// Puts their listings in the tree, and gives each program its node.
void confirm_listings(ProjectJob& job, std::span<OpenProgram> programs);

}  // namespace assay
