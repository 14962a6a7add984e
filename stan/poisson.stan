// Each player's count in a game is Poisson, and the players' means are pooled.
data {
  int<lower=1> P;              // players
  vector<lower=1>[P] games;    // games played
  vector<lower=0>[P] total;    // count over those games
  int<lower=0, upper=1> pool;  // 0 if there are too few players to pool
}
parameters {
  real<lower=0> theta;         // centre of the league's means
  real<lower=0> sigma;         // their spread
  vector<lower=0>[P] mu;       // a player's mean
}
model {
  theta ~ normal(0, 25);
  sigma ~ cauchy(0, 5);
  mu ~ normal(pool ? theta : 0, pool ? sigma : 25);

  // y ~ poisson(mu[player]) for every game, summed.
  target += dot_product(total, log(mu)) - dot_product(games, mu);
}
