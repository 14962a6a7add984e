// The post's negative binomial: pooled means, and a precision for each player that is not pooled.
data {
  int<lower=1> P;              // players
  vector<lower=1>[P] games;    // games played
  vector<lower=0>[P] total;    // count over those games
  int<lower=0, upper=1> pool;  // 0 if there are too few players to pool
  int<lower=0, upper=1> alike; // 1 if the games can hardly tell them apart

  // The histograms: player[c] went above k[c] in above[c] of his games.
  int<lower=0> C;
  array[C] int<lower=1, upper=P> player;
  vector<lower=0>[C] k;
  vector<lower=0>[C] above;
}
parameters {
  real<lower=0> theta;         // centre of the league's means
  // Their spread is the size of sigma. One that may be near 0 samples better with no bound.
  real<lower=(alike ? negative_infinity() : 0)> sigma;
  // The log of a player's mean. The rescaling aids the sampler and changes no result.
  vector<offset=(alike ? log(theta + abs(sigma)) : 0),
         multiplier=(alike ? abs(sigma) / (theta + abs(sigma)) : 1)>[P] log_mu;
  vector<lower=0>[P] phi;      // his precision: the variance is mu + mu^2 / phi
}
model {
  vector[P] mu = exp(log_mu);
  target += sum(log_mu);       // the Jacobian, since the prior is on mu

  theta ~ normal(0, 25);
  sigma ~ cauchy(0, 5);
  mu ~ normal(pool ? theta : 0, pool ? abs(sigma) : 25);
  phi ~ gamma(2, 2);

  // y ~ neg_binomial_2(mu[player], phi[player]) for every game, summed,
  // using lgamma(y + phi) - lgamma(phi) = the sum of log(phi + k) over k < y.
  vector[P] shape = games .* phi;
  target += dot_product(above, log(phi[player] + k));
  target += dot_product(total, log_mu) + dot_product(shape, log(phi))
            - dot_product(total + shape, log(mu + phi));
}
