// The cart-pole of Barto, Sutton and Anderson (1983): one thread advances one cart by 20 ms.
// MAX_X and MAX_ANGLE are defined by Balance.java.

struct Cart {
  float x, angle, velocity, spin;  // spin is the pole's angular velocity
};

struct Score {
  float steps, fitness;
};

constexpr float kGravity = 9.8f, kForce = 10, kSeconds = 0.02f;
constexpr float kPoleMass = 0.1f, kTotalMass = 1.1f, kHalfLength = 0.5f;

// Pushes each cart at full force, in the direction of its action's sign. A cart beyond either limit no longer moves.
__global__ void advance(Cart* carts, const float* actions, Score* scores, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) {
    return;
  }
  const auto [x, angle, velocity, spin] = carts[i];
  const float offset = fabsf(x) / MAX_X, tilt = fabsf(angle) / MAX_ANGLE;
  if (offset > 1 || tilt > 1) {
    return;
  }

  const float sine = sinf(angle), cosine = cosf(angle);
  const float force = actions[i] > 0 ? kForce : -kForce;
  const float push = (force + kPoleMass * kHalfLength * spin * spin * sine) / kTotalMass;
  const float turn =
      (kGravity * sine - cosine * push) / (kHalfLength * (4.0f / 3 - kPoleMass * cosine * cosine / kTotalMass));
  const float acceleration = push - kPoleMass * kHalfLength * turn * cosine / kTotalMass;
  carts[i] = {x + kSeconds * velocity, angle + kSeconds * spin, velocity + kSeconds * acceleration,
              spin + kSeconds * turn};

  // Among networks that never fall, the one that stays central and upright is the fitter.
  scores[i].steps += 1;
  scores[i].fitness += 1 - (offset + tilt) / 4;
}
