#pragma once

#include <string>
#include <vector>

#include <lamina/lb/node.hpp>

#include "core/launch.hpp"

namespace lamina::lb::detail {

template <class Job>
struct NumberedJob {
  Job job;
  Index first_item;
};

template <class Job, class Body>
struct OnJobs {
  const NumberedJob<Job>* jobs;
  int count;
  Body body;

  KOKKOS_FUNCTION void operator()(Index item) const {
    int found = 0;
    for (int end = count; end - found > 1;) {
      const int middle = (found + end) / 2;
      if (jobs[middle].first_item <= item) {
        found = middle;
      } else {
        end = middle;
      }
    }
    body(jobs[found].job, static_cast<int>(item - jobs[found].first_item));
  }
};

/// Many small jobs, such as the patches of a message, that run in one launch.
template <class Job, class Space>
class WorkList {
 public:
  WorkList(const std::string& label, const Space& exec, Index most_jobs)
      : label_(label), on_device_(label, exec, most_jobs) {}

  /// After a fence, since the last list may still be on its way to the device. A job has items()
  /// work items.
  void assign(const Space& exec, const std::vector<Job>& jobs) {
    require(std::ssize(jobs) <= on_device_.size(), label_, "jobs", jobs.size(), "exceed the room");
    on_host_.clear();
    items_ = 0;
    for (const Job& job : jobs) {
      on_host_.push_back({job, items_});
      items_ += job.items();
    }
    on_device_.copy_from_host(exec, on_host_.data(), std::ssize(on_host_));
  }

  /// Calls body(job, item) for each item of each job.
  template <class Body>
  void launch(const Space& exec, const Body& body) const {
    for_each(label_, exec, items_,
             OnJobs<Job, Body>{on_device_.data(), static_cast<int>(on_host_.size()), body});
  }

  Index bytes() const { return on_device_.bytes(); }

 private:
  std::string label_;
  DeviceArray<NumberedJob<Job>, Space> on_device_;
  std::vector<NumberedJob<Job>> on_host_;
  Index items_ = 0;
};

}  // namespace lamina::lb::detail
