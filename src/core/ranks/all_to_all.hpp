#pragma once

#include <span>
#include <vector>

#include "core/ranks/transport.hpp"

namespace lamina::detail {

/// One list for each rank.
template <class T>
using ByRank = std::vector<std::vector<T>>;

/// Sends each of several ranks its list of plain data, and returns those that they sent here. Only
/// lists that are not empty cost a message.
template <class T>
ByRank<T> all_to_all(const Communicator& ranks, ByRank<T> outgoing) {
  Transport& transport = Transport::of(ranks);
  std::vector<std::int64_t> sent;
  for (const std::vector<T>& list : outgoing) sent.push_back(std::ssize(list));
  std::vector<std::int64_t> expected(ranks.size());
  transport.trade(expected, sent);

  ByRank<T> incoming(ranks.size());
  const auto messages = transport.messages();
  for (int peer = 0; peer < ranks.size(); ++peer) {
    incoming[peer].resize(expected[peer]);
    if (expected[peer] > 0)
      messages->receive({peer, 0, std::as_writable_bytes(std::span(incoming[peer]))});
    if (sent[peer] > 0)
      messages->send({peer, 0, std::as_writable_bytes(std::span(outgoing[peer]))});
  }
  messages->wait();
  return incoming;
}

}  // namespace lamina::detail
