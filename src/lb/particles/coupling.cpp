#include "lb/particles/coupling.hpp"

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"

namespace lamina::lb::detail {
namespace {

template <class Real, class Space>
Stencil stencil_of(const FluidStorage<Real, Space>& storage) {
  return {storage.geometry, storage.state.offset};
}

}  // namespace

template <class Real, class Space>
void Coupling<Real, Space>::sample_nodes(const Space& exec, const Storage& storage,
                                         const PointReader& points,
                                         std::span<const Letter<Real>> letters,
                                         const Outbox<Real>& outbox, Sample<Real>* samples,
                                         bool skips_own) const {
  with_observer(storage, 0, [&]<class Observer>(const Observer& observer) {
    for_each<Tuning<Space>::team_size, Tuning<Space>::sampling_teams>(
        "lamina::lb::sample_nodes", exec, points.count * corners + std::ssize(letters),
        SampleNodes<Real, Observer>{observer, stencil_of(storage), points, letters.data(), outbox,
                                    static_cast<Real>(storage.mass_unit), samples, skips_own});
  });
}

template <class Real, class Space>
void Coupling<Real, Space>::sample_block(const Space& exec, const Storage& storage) {
  using Lanes = LanesOf<Real, Space>;
  const Point& size = storage.geometry.extent;
  block_samples_.reserve("lamina::lb::samples", exec, storage.geometry.slots());
  with_observer(storage, 0, [&]<class Observer>(const Observer& observer) {
    sweep<Lanes, Tuning<Space>::sampling_teams>(
        "lamina::lb::sample_block", exec, size, whole<Lanes>(size), Order::forward,
        SampleBlock<Real, Observer>{observer, static_cast<Real>(storage.mass_unit),
                                    block_samples_.data()});
  });
}

template <class Real, class Space>
auto Coupling<Real, Space>::sample(std::string_view function, const Space& exec, Storage& storage,
                                   const PointReader& given) -> Sampled {
  const Communicator& ranks = storage.geometry.ranks.communicator();
  const bool is_alone = ranks.size() == 1;
  const bool is_dense =
      given.count * Tuning<Space>::dense_nodes_per_point > storage.geometry.slots();
  storage.exchange(exec);
  PointReader points;
  ByRank<Letter<Real>> asked;
  agree(ranks, function, [&] {
    points = sorter_.arrange(exec, given, stencil_of(storage), storage.geometry.slots());
    if (is_dense) sample_block(exec, storage);
    if (is_dense && is_alone) return;
    samples_.reserve_with_slack("lamina::lb::samples", exec, points.count * corners);
    sample_nodes(exec, storage, points, {},
                 is_alone ? Outbox<Real>{} : post_.open(exec, points.count * corners),
                 samples_.data(), is_dense);
    if (!is_alone) asked = post_.collect(exec, storage.geometry);
  });
  if (!is_alone) trade_samples(function, exec, storage, asked);
  return {points,
          {stencil_of(storage), samples_.data(), is_dense ? block_samples_.data() : nullptr,
           storage.motion.velocity}};
}

template <class Real, class Space>
void Coupling<Real, Space>::trade_samples(std::string_view function, const Space& exec,
                                          const Storage& storage,
                                          const ByRank<Letter<Real>>& asked) {
  const Communicator& ranks = storage.geometry.ranks.communicator();
  const ByRank<Letter<Real>> questions = all_to_all(ranks, asked);
  ByRank<Reply<Real>> answers(ranks.size());
  agree(ranks, function, [&] {
    const auto letters = post_.deliver(exec, questions);
    std::vector<Sample<Real>> found(letters.size());
    samples_for_others_.reserve_with_slack("lamina::lb::samples", exec, std::ssize(found));
    sample_nodes(exec, storage, {}, letters, {}, samples_for_others_.data());
    samples_for_others_.copy_to_host(exec, found.data(), std::ssize(found));
    exec.fence("lamina::lb::letters");
    auto next = found.begin();
    for (int rank = 0; rank < ranks.size(); ++rank) {
      for (const Letter<Real>& letter : questions[rank])
        answers[rank].push_back({*next++, letter.corner});
    }
  });
  std::vector<Reply<Real>> replies;
  for (const auto& from_rank : all_to_all(ranks, std::move(answers)))
    replies.insert(replies.end(), from_rank.begin(), from_rank.end());
  agree(ranks, function, [&] {
    replies_.reserve_with_slack("lamina::lb::samples", exec, std::ssize(replies));
    replies_.assign(exec, replies);
    for_each("lamina::lb::file_replies", exec, std::ssize(replies),
             FileReplies<Real>{replies_.data(), samples_.data()});
  });
}

template <class Real, class Space>
Depositor<Real> Coupling<Real, Space>::make_room(std::string_view function, const Space& exec,
                                                 Storage& storage, Index shares) {
  const Geometry& geometry = storage.geometry;
  PointForces<Real, Space>& forces = storage.points;
  const Index first = forces.are_waiting ? forces.count : 0;
  require(first + shares <= forces.most_shares, function, "the points of one step",
          (first + shares) / corners, "must be fewer than 2^28 on a rank");
  if (forces.heads.reserve("lamina::lb::point_forces", exec, geometry.slots()))
    forces.heads.set_zero(exec);
  const auto earlier = forces.shares;
  forces.shares.reserve_with_slack("lamina::lb::point_forces", exec, first + shares);
  if (first > 0 && forces.shares.data() != earlier.data()) forces.shares.copy_from(exec, earlier);

  const CrowdWatch crowds(exec, geometry, crowd_cells_, rounds_);

  if (shares > 0) {
    forces.count = first + shares;
    forces.are_waiting = true;
  }
  return {stencil_of(storage),
          storage.walls.map(),
          forces.heads.data(),
          forces.shares.data(),
          first,
          {},
          crowds,
          faults.note(),
          storage.mass_unit,
          FixedForces(storage.state.density).largest};
}

template <class Real, class Space>
template <class Launch>
void Coupling<Real, Space>::deposit(std::string_view function, const Space& exec, Storage& storage,
                                    Index points, const Launch& launch) {
  const Communicator& ranks = storage.geometry.ranks.communicator();
  ++rounds_;
  ByRank<Letter<Real>> sent;
  agree(ranks, function, [&] {
    const Outbox<Real> outbox =
        ranks.size() > 1 ? post_.open(exec, points * corners) : Outbox<Real>{};
    Depositor<Real> depositor = make_room(function, exec, storage, points * corners);
    depositor.outbox = outbox;
    launch(depositor);
    if (ranks.size() > 1) sent = post_.collect(exec, storage.geometry);
  });
  if (ranks.size() == 1) return;
  const ByRank<Letter<Real>> received = all_to_all(ranks, std::move(sent));
  agree(ranks, function, [&] {
    const auto letters = post_.deliver(exec, received);
    for_each("lamina::lb::spread_letters", exec, std::ssize(letters),
             SpreadLetters<Real>{letters.data(),
                                 make_room(function, exec, storage, std::ssize(letters))});
    exec.fence("lamina::lb::letters");
  });
}

template <class Real, class Space>
void Coupling<Real, Space>::interpolate(std::string_view function, const Space& exec,
                                        Storage& storage, const AnyArray<2>& velocities,
                                        const PointReader& points) {
  const Sampled sampled = sample(function, exec, storage, points);
  for_each("lamina::lb::velocity_at", exec, points.count,
           VelocityAtPoints<Real>{sampled.points, sampled.fluid, velocities, faults.note()});
}

template <class Real, class Space>
void Coupling<Real, Space>::spread(std::string_view function, const Space& exec, Storage& storage,
                                   const PointReader& points) {
  deposit(function, exec, storage, points.count, [&](const Depositor<Real>& depositor) {
    for_each<Tuning<Space>::point_team_size>("lamina::lb::spread_forces", exec, points.count,
                                             SpreadPoints<Real>{points, depositor});
  });
}

template <class Real, class Space>
void Coupling<Real, Space>::drag(std::string_view function, const Space& exec, Storage& storage,
                                 const AnyArray<2>& drags, const PointReader& particles) {
  const Sampled sampled = sample(function, exec, storage, particles);
  deposit(function, exec, storage, particles.count, [&](const Depositor<Real>& depositor) {
    const State& state = storage.state;
    for_each<Tuning<Space>::point_team_size>(
        "lamina::lb::drag", exec, particles.count,
        DragParticles<Real>{sampled.points, sampled.fluid, depositor, drags, storage.parameters.kT,
                            state.density, state.seed, static_cast<std::uint64_t>(state.step)});
  });
}

template <class Real, class Space>
Index Coupling<Real, Space>::bytes() const {
  return sorter_.bytes() + post_.bytes() + samples_.bytes() + block_samples_.bytes() +
         samples_for_others_.bytes() + replies_.bytes() + crowd_cells_.bytes();
}

LAMINA_CLASS_OF_REALS(Coupling);

}  // namespace lamina::lb::detail
