// A negative binomial with variance linear in the mean, and pooled dispersion.
// A game has mean rate * exposure and variance mean * (1 + excess).
// The exposure is 1 for a per-game model, and minutes / 36 for a per-36 model.
data {
  int<lower=1> P;               // players
  vector<lower=0>[P] exposure;  // summed over a player's games
  vector<lower=0>[P] total;     // his count over those games
  int<lower=0, upper=1> pool;   // 0 if there are too few players to pool
  int<lower=0, upper=1> learn_tau;  // 0 if there are too few players, or games each, to learn tau
  int<lower=1> R, V;
  matrix[P, R] role;            // a polynomial in log minutes a game
  matrix[P, V] volume;          // a polynomial in the log of his rough rate
  vector[P] own, worth;         // the level that his games alone suggest, and their weight
  vector[P] own_z, worth_z;     // the same for his log excess

  // A game with count y adds a term k / exposure for each k < y.
  int<lower=0> C;
  array[C] int<lower=1, upper=P> player;
  vector<lower=0>[C] term;
  vector<lower=0>[C] weight;
}
parameters {
  vector[R] beta;               // what role says about the level
  real<lower=0> sigma;          // spread of levels within a role
  vector[V] trend;              // what volume says about the log excess
  real tau;                     // its size is the spread of players about that trend
  // A player's level is the log of his rate.
  // Rescaling it by a normal guess at its posterior aids the sampler, and changes no result.
  vector<offset=own + (role * beta - own)
                      ./ (1 + square(pool ? sigma : 2) * inv_logit(-trend[1]) * worth),
         multiplier=inv_sqrt(inv_square(pool ? sigma : 2) + inv_logit(-trend[1]) * worth)>[P] level;
  // His distance from the trend, in units of tau, rescaled in the same way.
  vector<offset=abs(tau) * (worth_z .* (own_z - volume * trend)) ./ (1 + square(tau) * worth_z),
         multiplier=inv_sqrt(1 + square(tau) * worth_z)>[P] z;
}
model {
  beta ~ normal(0, 3);
  sigma ~ lognormal(-1, 0.6);
  trend ~ normal(0, 1);
  tau ~ normal(0, 0.5);
  level ~ normal(role * beta, pool ? sigma : 2);
  z ~ std_normal();

  vector[P] log_excess = volume * trend + (learn_tau ? abs(tau) : 0.5) * z;
  vector[P] shape = exp(level - log_excess);

  // y ~ neg_binomial(shape * exposure, 1 / excess) for every game, summed.
  target += dot_product(weight, log(shape[player] + term)) + dot_product(total, log_excess)
            - dot_product(total + shape .* exposure, log1p(exp(log_excess)));
}
