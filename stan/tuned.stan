// A double Poisson with pooled dispersion, and lumps for counts that come in twos:
//   log p(y) = base(y) + lump(y) + tilt * y + precision * (y - y log y) - log(normaliser).
// With precision 1 and no lumps it is the Poisson. The variance is near mean / precision.
data {
  int<lower=1> P;                 // players
  vector<lower=1>[P] games;       // games played
  matrix[P, 2] sums;              // y and y - y log y, summed over those games
  int<lower=0, upper=1> pool;     // 0 if there are too few players to pool
  int<lower=0, upper=1> learn_tau;  // 0 if there are too few players, or games each, to learn tau
  int<lower=1> R, V;
  matrix[P, R] role;              // a polynomial in log minutes a game
  matrix[P, V] volume;            // a polynomial in the log of his rough average
  vector[P] own, worth;           // the level that his games alone suggest, and their weight
  vector[P] own_z, worth_z;       // the same for his log width

  int<lower=1> K;                 // values of y that the normaliser sums over
  matrix[2, K] values;            // y and y - y log y at each
  vector[K] base;                 // log(y^y exp(-y) / y!) at each
  int<lower=0> L;                 // lumps
  matrix[K, L] lump_at;           // 1 where a lump applies to a value
  vector<lower=0>[L] lump_games;  // the league's games on each lump
}
parameters {
  vector[R] beta;                 // what role says about the level
  real<lower=0> sigma;            // spread of levels within a role
  vector[V] trend;                // what volume says about the log width
  real tau;                       // its size is the spread of players about that trend
  vector[L] lump;                 // log of how much commoner a value is than a smooth curve says
  // A player's level is close to the log of his mean.
  // Rescaling it by a normal guess at its posterior aids the sampler, and changes no result.
  vector<offset=own + (role * beta - own)
                      ./ (1 + square(pool ? sigma : 2) * exp(-2 * trend[1]) * worth),
         multiplier=inv_sqrt(inv_square(pool ? sigma : 2) + exp(-2 * trend[1]) * worth)>[P] level;
  // His distance from the trend, in units of tau, rescaled in the same way.
  vector<offset=abs(tau) * (worth_z .* (own_z - volume * trend)) ./ (1 + square(tau) * worth_z),
         multiplier=inv_sqrt(1 + square(tau) * worth_z)>[P] z;
}
model {
  beta ~ normal(0, 3);
  sigma ~ lognormal(-1, 0.6);
  trend ~ normal(learn_tau ? 0 : 0.35, learn_tau ? 0.5 : 0.2);
  tau ~ normal(0, 0.2);
  lump ~ normal(0, 1);
  level ~ normal(role * beta, pool ? sigma : 2);
  z ~ std_normal();

  vector[P] log_width = volume * trend + (learn_tau ? abs(tau) : 0.2) * z;
  vector[P] precision = exp(-2 * log_width);
  // This tilt holds the mean near exp(level), whatever the precision.
  vector[P] tilt = level - (1 - precision) .* log(exp(level) + 0.4);

  matrix[P, 2] natural = tilt * [1, 0] + precision * [0, 1];
  vector[P] normaliser = exp(natural * values) * exp(base + lump_at * lump);
  target += sum(natural .* sums) + dot_product(lump_games, lump)
            - dot_product(games, log(normaliser));
}
