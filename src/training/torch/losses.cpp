#include "training/torch/losses.hpp"

#include "modalities/trunk_sizes.hpp"
#include "signal/time_warping.hpp"

namespace ipse::training {
namespace {

constexpr double logit_scale = 16;
constexpr double margin_radians = 0.2;
constexpr double contrastive_cosine = 0.3;  // Others are pushed below this.
constexpr double alignment_sharpness = 6;
constexpr double alignment_margin = 0.25;  // A logarithm of a ratio of distances.

at::Tensor unit(const at::Tensor& features) {
  return features * at::rsqrt(features.square().sum(1, true) + 1e-8);
}

/// For each genuine sample of a batch, a row: its cosines to all, and which of those are whose.
struct Cosines {
  Cosines(const at::Tensor& embeddings, const TraitRecipe& recipe) {
    const std::int64_t each = recipe.samples + recipe.forgeries;
    const at::Tensor index = at::arange(embeddings.size(0), embeddings.device());
    const at::Tensor genuine = index.remainder(each) < recipe.samples;
    const at::Tensor person = at::where(genuine, index.floor_divide(each), -1);
    const at::Tensor rows = genuine.nonzero().squeeze(1);
    values = embeddings.index_select(0, rows).mm(embeddings.t());
    others = person.index_select(0, rows).unsqueeze(1) != person;
    own = others.logical_not() & (rows.unsqueeze(1) != index);
  }

  at::Tensor values;
  at::Tensor own;
  at::Tensor others;
};

/// ArcFace (Deng and others, 2019), with a person's other samples in place of a class's centre.
at::Tensor angular_margin(const Cosines& cosines) {
  const at::Tensor rivals = (logit_scale * cosines.values)
                                .masked_fill(cosines.others.logical_not(), -1e4)
                                .logsumexp(1, true);
  const at::Tensor handicapped =
      at::cos(at::acos(cosines.values.clamp(-0.95, 0.999)) + margin_radians);
  return at::softplus(rivals - logit_scale * handicapped).masked_select(cosines.own).mean();
}

/// Hadsell, Chopra and LeCun (2006), against each sample's nearest rival.
at::Tensor contrastive(const Cosines& cosines) {
  const at::Tensor nearest = cosines.values.masked_fill(cosines.others.logical_not(), -1).amax(1);
  return (1 - cosines.values).masked_select(cosines.own).mean() +
         at::relu(nearest - contrastive_cosine).mean();
}

/// Each place of either picture against the likest near it in the other.
at::Tensor elastic_distances(const at::Tensor& a, const at::Tensor& b) {
  const std::int64_t columns = a.size(3);
  const at::Tensor cell = at::arange(a.size(2) * columns, a.options());
  const auto apart = [](const at::Tensor& place) { return (place - place.unsqueeze(1)).square(); };
  const at::Tensor likeness =
      a.flatten(2).transpose(1, 2).bmm(b.flatten(2)) -
      displacement_cost * (apart(cell.floor_divide(columns)) + apart(cell.remainder(columns)));
  return 1 - (std::get<0>(likeness.max(1)).mean(1) + std::get<0>(likeness.max(2)).mean(1)) / 2;
}

/// Along the path that time warping takes. The path itself has no gradient.
at::Tensor warped_distances(const at::Tensor& a, const at::Tensor& b) {
  const std::int64_t steps = a.size(2);
  const at::Tensor plain_a = a.detach().cpu().contiguous();
  const at::Tensor plain_b = b.detach().cpu().contiguous();
  const at::Tensor paths = at::zeros({a.size(0), steps, steps});
  auto path = paths.accessor<float, 3>();
  for (std::int64_t pair = 0; pair < a.size(0); ++pair) {
    const auto rows = [&](const at::Tensor& all) {
      return RowMatrix::Map(all[pair].const_data_ptr<float>(), a.size(1), steps);
    };
    for (const auto [i, j] :
         warp(rows(plain_a), rows(plain_b), learned_hold_penalty, learned_band).path) {
      path[pair][i][j] = 1;
    }
  }
  return ((1 - a.transpose(1, 2).bmm(b)) * paths.to(a.device())).sum({1, 2}) / steps;
}

/// Local features must bring a person's samples closer together than a forgery or a stranger can
/// come to them: for that person and, more weakly, for anyone in the batch.
at::Tensor alignment(const at::Tensor& local, const TraitRecipe& recipe) {
  const std::int64_t each = recipe.samples + recipe.forgeries;
  const std::int64_t people = local.size(0) / each;
  std::vector<std::int64_t> from;
  std::vector<std::int64_t> to;
  for (std::int64_t first = 0; first < local.size(0); first += each) {
    for (std::int64_t anchor = first; anchor < first + recipe.samples; ++anchor) {
      for (std::int64_t other = first; other < first + each; ++other) {
        from.push_back(anchor);
        to.push_back(other == anchor ? (anchor + each) % local.size(0) : other);
      }
    }
  }
  const auto chosen = [&](const std::vector<std::int64_t>& indices) {
    return local.index_select(0, at::tensor(indices).to(local.device()));
  };
  const at::Tensor distances =
      (local.dim() == 4 ? elastic_distances : warped_distances)(chosen(from), chosen(to));
  const at::Tensor logs = at::log(distances.clamp_min(0) + 0.02).view({people, -1});

  const at::Tensor slot = at::arange(each, local.device());
  const at::Tensor is_own =
      ((slot < recipe.samples) & (slot != slot.slice(0, 0, recipe.samples).unsqueeze(1))).flatten();
  const at::Tensor own = logs.index({at::indexing::Slice(), is_own});
  const at::Tensor others = logs.index({at::indexing::Slice(), is_own.logical_not()});
  const auto disorder = [](const at::Tensor& near, const at::Tensor& far) {
    const at::Tensor excess = near.unsqueeze(-1) - far.unsqueeze(-2) + alignment_margin;
    return at::softplus(alignment_sharpness * excess).mean();
  };
  return disorder(own, others) + 0.5 * disorder(own.flatten(), others.flatten());
}

}  // namespace

at::Tensor head_loss(const std::vector<at::Tensor>& outputs, const Answers& answers,
                     const TraitRecipe& recipe) {
  const auto& [targets, labels, classes] = answers;
  const Loss& weights = recipe.loss;
  const at::Tensor embeddings = unit(outputs[0].to(at::kFloat));
  at::Tensor loss = at::zeros({}, embeddings.options());
  if (weights.angular_margin > 0) {
    loss = loss + weights.angular_margin * angular_margin({embeddings, recipe});
  }
  if (weights.contrastive > 0) {
    loss = loss + weights.contrastive * contrastive({embeddings, recipe});
  }
  if (weights.softmax > 0) {
    const at::Tensor logits = logit_scale * at::linear(embeddings, classes);
    loss = loss + weights.softmax * at::cross_entropy_loss(logits, labels);
  }
  if (weights.distillation > 0) {
    loss = loss + weights.distillation * ((targets - embeddings) * targets).sum(1).mean();
  }
  if (weights.alignment > 0) {
    loss = loss + weights.alignment * alignment(unit(outputs.at(3).to(at::kFloat)), recipe);
  }
  return loss;
}

at::Tensor finder_loss(const at::Tensor& output, const at::Tensor& targets,
                       const at::Tensor& weights) {
  constexpr double placing_weight = 12;
  const at::Tensor said = output.to(at::kFloat);
  const at::Tensor whether = at::binary_cross_entropy_with_logits(
      said.select(1, 0), targets.select(1, 0), weights.select(1, 0), {}, at::Reduction::Sum);
  const at::Tensor misplaced =
      at::smooth_l1_loss(said.slice(1, 1), targets.slice(1, 1), at::Reduction::None, /*beta=*/0.02);
  const at::Tensor where = (misplaced.mean(1) * weights.select(1, 1)).sum();
  return (whether + placing_weight * where) / (weights.select(1, 1).sum() + 1);
}

}  // namespace ipse::training
