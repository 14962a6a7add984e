// The baseline: the model in stan/classic.stan, with one sampling statement for each game.
data {
  int<lower=1> N;                         // games
  int<lower=1> P;                         // players
  array[N] int<lower=1, upper=P> player;  // who played
  array[N] int<lower=0> y;                // his count
}
parameters {
  real<lower=0> theta;
  real<lower=0> sigma;
  vector<lower=0>[P] mu;
  vector<lower=0>[P] phi;
}
model {
  theta ~ normal(0, 25);
  sigma ~ cauchy(0, 5);
  mu ~ normal(theta, sigma);
  phi ~ gamma(2, 2);
  for (n in 1:N) {
    y[n] ~ neg_binomial_2(mu[player[n]], phi[player[n]]);
  }
}
