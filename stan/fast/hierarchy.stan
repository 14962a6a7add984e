// The posteriors of ../tuned.stan, ../pooled.stan and ../per36.stan, from sums in place of games.
data {
  int<lower=1> P;                 // players
  vector<lower=1>[P] games;       // games played
  vector<lower=0>[P] exposure;    // the same, or minutes / 36
  vector<lower=0>[P] total;       // count over those games
  int<lower=1> R, V;
  matrix[P, R] role;
  matrix[P, V] volume;
  real beta_mean, sigma_log_mean, trend_mean;
  real<lower=0> beta_sd, sigma_log_sd, sigma_games;
  real<lower=0> trend_sd, tau_mean, tau_sd, tau_games, lump_sd;

  // The double Poisson's part. Q is 0 for a negative binomial.
  int<lower=0> Q;                 // quadrature nodes, at which the normaliser is summed
  matrix[Q > 0 ? P : 0, 2] sums;  // y and y - y log y, summed over a player's games
  matrix[2, Q] at_nodes;          // the same two at each node
  vector[Q] base;                 // log(y^y exp(-y) / y!) there, plus the log of its weight
  int<lower=0> L;
  matrix[Q, L] lump_at_nodes;
  vector<lower=0>[L] lump_games;  // the league's games on each lump

  // The negative binomial's part: its lgamma terms sum to weight * log(shape + term).
  int<lower=0> C;
  array[C] int<lower=1, upper=P> owner;
  vector<lower=0>[C] term, weight;

  // What a player's games alone suggest, and how precisely. These change no result.
  vector[P] own_level, own_dispersion;
  vector<lower=0>[P] level_precision, dispersion_precision;
}
transformed data {
  vector[P] level_spread = sqrt(1 + sigma_games ./ games);
  vector[P] z_spread = sqrt(1 + tau_games ./ games);
  vector[P] level_pull = level_precision .* level_spread;
  vector[P] z_pull = dispersion_precision .* z_spread;
  vector[P] level_weight = level_pull .* level_spread;
  vector[P] z_weight = z_pull .* z_spread;
}
parameters {
  vector[R] beta;
  real<lower=0> sigma;
  vector[V] trend;
  real tau;                       // unbounded: the plain program has abs(tau), and z times its sign
  vector[L] lump;
  // Each is standardised by a normal approximation to its posterior, given the parameters above.
  // Written out, since Stan would compute an offset and a multiplier twice for each gradient.
  vector[P] level_raw, z_raw;
}
model {
  beta ~ normal(beta_mean, beta_sd);
  sigma ~ lognormal(sigma_log_mean, sigma_log_sd);
  trend ~ normal(trend_mean, trend_sd);
  target += normal_lupdf(abs(tau) | tau_mean, tau_sd);
  lump ~ normal(0, lump_sd);

  vector[P] centre = role * beta;
  vector[P] typical = volume * trend;
  real pull = sigma * (Q ? exp(-2 * trend[1]) : inv_logit(-trend[1]));
  // With rep_vector, --O1 keeps each result as one autodiff vector and not P scalars.
  vector[P] level_sd = inv_sqrt(1 + rep_vector(sigma * pull, P) .* level_weight);
  vector[P] z_sd = inv_sqrt(1 + rep_vector(square(tau), P) .* z_weight);
  vector[P] level_z = level_sd .* (level_raw + level_sd .* (pull * (level_pull .* (own_level - centre))));
  vector[P] z = z_sd .* (z_raw + z_sd .* (tau * (z_pull .* (own_dispersion - typical))));
  target += sum(log(level_sd .* z_sd)) - 0.5 * (dot_self(level_z) + dot_self(z));
  vector[P] level = centre + sigma * (level_spread .* level_z);
  vector[P] gap = tau * (z_spread .* z);

  if (Q) {
    // exp(-2 * (typical + tanh(gap))), by exp, which is vectorised where tanh is not.
    vector[P] power = exp(4 * inv(1 + exp(2 * gap)) - 2 * typical - 2);
    vector[P] tilt = level - (1 - power) .* log(exp(level) + 0.4);
    matrix[P, 2] natural = tilt * [1, 0] + power * [0, 1];
    vector[P] normaliser = exp(natural * at_nodes) * exp(base + lump_at_nodes * lump);
    target += sum(natural .* sums) + dot_product(lump_games, lump)
              - dot_product(games, log(normaliser));
  } else {
    vector[P] log_excess = typical + gap;
    vector[P] shape = exp(level - log_excess);
    target += dot_product(weight, log(shape[owner] + term)) + dot_product(total, log_excess)
              - dot_product(total + shape .* exposure, log1p(exp(log_excess)));
  }
}
