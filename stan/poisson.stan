// Each player's count in a game is Poisson, and the players' means are pooled.
data {
  int<lower=1> P;              // players
  vector<lower=1>[P] games;    // games played
  vector<lower=0>[P] total;    // count over those games
  int<lower=0, upper=1> pool;  // 0 if there are too few players to pool
  int<lower=0, upper=1> alike; // 1 if the games can hardly tell them apart
}
parameters {
  real<lower=0> theta;         // centre of the league's means
  real<lower=0> sigma;         // their spread
  // The log of a player's mean. The rescaling aids the sampler and changes no result.
  vector<offset=(alike ? log(theta + sigma) : 0),
         multiplier=(alike ? sigma / (theta + sigma) : 1)>[P] log_mu;
}
model {
  vector[P] mu = exp(log_mu);
  target += sum(log_mu);       // the Jacobian, since the prior is on mu

  theta ~ normal(0, 25);
  sigma ~ cauchy(0, 5);
  mu ~ normal(pool ? theta : 0, pool ? sigma : 25);

  // y ~ poisson(mu[player]) for every game, summed.
  target += dot_product(total, log_mu) - dot_product(games, mu);
}
