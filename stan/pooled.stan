// A negative binomial with variance linear in the mean, and pooled dispersion.
// A game has mean rate * exposure and variance mean * (1 + excess).
// The exposure is 1 for a per-game model, and minutes / 36 for a per-36 model.
data {
  int<lower=1> P;               // players
  vector<lower=0>[P] exposure;  // summed over a player's games
  vector<lower=0>[P] total;     // his count over those games
  int<lower=0, upper=1> pool;   // 0 if there are too few players to pool
  int<lower=1> J;
  matrix[P, J] role;            // a constant, and terms in minutes a game
  real centre;                  // a typical log rate

  // A game with count y adds a term k / exposure for each k < y.
  int<lower=0> C;
  array[C] int<lower=1, upper=P> player;
  vector<lower=0>[C] term;
  vector<lower=0>[C] weight;
}
parameters {
  vector[J] beta;               // what role says about the log rate
  real<lower=0> sigma;          // spread of log rates within a role
  vector[3] trend;              // typical log excess: a quadratic in the log rate
  real<lower=0> tau;            // spread of players about that trend
  vector[P] level;              // a player's log rate
  vector[P] z;                  // his distance from the trend, in units of tau
}
model {
  beta ~ normal(0, 2);
  sigma ~ normal(0, 1);
  trend ~ normal(0, [1, 0.5, 0.25]');
  tau ~ normal(0, 0.5);
  level ~ normal(role * beta + centre, pool ? sigma : 2);
  z ~ std_normal();

  vector[P] x = level - centre;
  vector[P] log_excess = trend[1] + x .* (trend[2] + trend[3] * x) + (pool ? tau : 0.5) * z;
  vector[P] shape = exp(level - log_excess);

  // y ~ neg_binomial(shape * exposure, 1 / excess) for every game, summed.
  target += dot_product(weight, log(shape[player] + term)) + dot_product(total, log_excess)
            - dot_product(total + shape .* exposure, log1p_exp(log_excess));
}
