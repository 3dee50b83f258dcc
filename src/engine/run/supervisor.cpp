#include "engine/run/supervisor.hpp"

#include <algorithm>

namespace assay {

Result<std::shared_ptr<Process>> Supervisor::start(const Command& command, OutputSinks sinks,
                                                   bool cleans_up) {
  if (is_stopping(cleans_up)) {
    return fail("the run was stopped");
  }
  auto process = Process::start(command, std::move(sinks));
  if (!process) {
    return fail(process.error());
  }
  m_children.emplace(process->get(), cleans_up);
  return std::shared_ptr<Process>(process->release(), [this](Process* child) {
    m_children.erase(child);
    delete child;
  });
}

void Supervisor::stop(Stop how) {
  m_stop = std::max(m_stop, how);
  for (const auto& [child, cleans_up] : m_children) {
    if (is_stopping(cleans_up)) {
      child->stop();
    }
  }
}

}  // namespace assay
